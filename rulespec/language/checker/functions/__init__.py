"""The language's own functions, and all else that is called with brackets to give a value."""

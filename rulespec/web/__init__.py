"""A match in the browser."""

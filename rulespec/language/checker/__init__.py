"""The second pass: gives every expression its type, and makes the typed tree. It finds the mistakes in a game."""

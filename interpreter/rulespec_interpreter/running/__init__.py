"""A game that is ready to run, on either back end."""

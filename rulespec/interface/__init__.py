"""The Python interface to one game: its states, choices, views and story."""

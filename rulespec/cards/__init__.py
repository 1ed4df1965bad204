"""The face of a card: its facts, and the one drawing of them that every screen and page uses."""

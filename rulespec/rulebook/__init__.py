"""The rules of a game for people: a rulebook, and a chart of the course of play. Returns text and prints nothing."""

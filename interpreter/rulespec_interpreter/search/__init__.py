"""Walks and lists the states of a game on native code. Finds things out, and words nothing."""

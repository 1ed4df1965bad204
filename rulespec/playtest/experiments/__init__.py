"""Decides who plays and which games are played, to answer a report's questions."""

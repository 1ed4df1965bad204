"""Turns the lowered graph into machine code."""

"""Turns the typed action graph into operations on integers and bitsets, which both back ends execute."""

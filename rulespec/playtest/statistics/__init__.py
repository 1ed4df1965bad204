"""Counts of how games ended, and estimates from them."""

"""Asks whether rules are sound. Returns data and prints nothing."""

"""Sets versions of a game side by side: comparisons and sweeps."""

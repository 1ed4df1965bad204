"""Facts about a graph, worked out without running it."""

"""Who may know what, and the passes that write this into the graph."""

"""The typed action graph: its things, expressions, stores and nodes."""

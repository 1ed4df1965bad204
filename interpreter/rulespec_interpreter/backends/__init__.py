"""The two ways to run lowered code: as Python, and as machine code."""

"""A match in progress: seats, narration, undo and saving. The terminal and the browser share it."""

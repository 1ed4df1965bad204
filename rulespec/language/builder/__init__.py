"""The third pass: builds the action graph from a typed tree that has no mistakes."""

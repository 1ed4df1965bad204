"""Rules file in; graph or diagnostics out. `compile.py` shows the path."""

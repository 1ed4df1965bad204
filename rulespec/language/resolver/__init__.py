"""The first pass: finds the declaration that each name means, from the text alone. It reports nothing."""

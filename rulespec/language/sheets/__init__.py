"""Reads the spreadsheets that components come from. Each becomes a text, and that text becomes rows in the document."""

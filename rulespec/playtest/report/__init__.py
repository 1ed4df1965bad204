"""Turns a playtest into findings, data, tables and charts."""

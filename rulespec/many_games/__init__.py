"""The Python interface to many bot games at once."""

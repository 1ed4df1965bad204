"""The type checker: turns a document and its syntax trees into the typed action graph."""

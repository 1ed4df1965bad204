"""The command line: one module for each command. Each imports its work only when it runs, to start quickly."""

"""The tasks, one to a module."""

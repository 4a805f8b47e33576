"""The macOS tasks, one to a module."""

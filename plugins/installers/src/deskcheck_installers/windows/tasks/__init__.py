"""The Windows tasks, one module each."""

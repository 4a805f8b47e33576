"""The tasks inside apps, one module each."""

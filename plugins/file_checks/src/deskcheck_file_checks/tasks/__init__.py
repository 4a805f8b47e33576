"""Task files: their fields, reading them, and making tasks of them."""

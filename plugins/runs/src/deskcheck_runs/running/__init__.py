"""Taking agents through tasks."""

"""Making a task by doing it in the real app."""

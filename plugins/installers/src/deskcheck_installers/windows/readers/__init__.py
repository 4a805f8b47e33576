"""From what Windows stores and prints to typed models. Nothing here knows a task."""

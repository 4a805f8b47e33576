"""What macOS and its tools write, as typed models. Nothing here knows a task."""

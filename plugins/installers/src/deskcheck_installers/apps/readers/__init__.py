"""From the files that apps keep to typed models. Nothing here knows a task."""

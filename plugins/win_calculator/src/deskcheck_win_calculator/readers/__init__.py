"""From what Calculator shows and stores to typed models. Nothing here knows a task."""

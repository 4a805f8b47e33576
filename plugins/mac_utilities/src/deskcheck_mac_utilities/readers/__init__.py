"""From what the apps leave behind to typed models. Nothing here knows a task."""

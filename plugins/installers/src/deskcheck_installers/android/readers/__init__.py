"""From what adb prints to typed models. Nothing here knows a task."""

"""From Graph's replies to what a notebook's reader sees. Nothing here knows a task."""

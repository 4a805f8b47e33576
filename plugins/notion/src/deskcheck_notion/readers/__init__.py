"""From Notion's replies to what a member of the workspace sees. Nothing here knows a task."""

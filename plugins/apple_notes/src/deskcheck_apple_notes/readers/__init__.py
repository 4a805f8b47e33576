"""From Notes' database to what its user sees. Nothing here knows a task."""

"""End states for each task. They are built by text and PyYAML, never by the readers."""

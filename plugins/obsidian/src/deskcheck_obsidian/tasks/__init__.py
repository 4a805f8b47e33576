"""One module for each task: its instruction, and its criteria."""

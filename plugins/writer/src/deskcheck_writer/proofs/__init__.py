"""The end states that each task is held to."""

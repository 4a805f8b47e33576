"""End states for each task, on a scripted Calculator."""

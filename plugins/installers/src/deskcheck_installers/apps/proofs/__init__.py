"""End states for each task, in the shape that its app leaves."""

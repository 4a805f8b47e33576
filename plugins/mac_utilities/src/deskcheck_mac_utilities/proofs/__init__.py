"""End states, one module for each task."""

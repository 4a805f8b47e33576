"""Writing tasks in the layouts that other harnesses read."""

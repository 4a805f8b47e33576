"""End states, made in the stand-in, that hold each task's verdicts."""

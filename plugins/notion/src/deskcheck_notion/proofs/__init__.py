"""End states, made through the stand-in's API, that hold each task's verdicts."""

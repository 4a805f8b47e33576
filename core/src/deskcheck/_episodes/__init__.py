"""Episodes: what is kept of a run, and how it is written and read."""

"""End states of the macOS tasks, and the verdicts that they must get."""

"""End states of the Android tasks, with the verdicts that they must get."""

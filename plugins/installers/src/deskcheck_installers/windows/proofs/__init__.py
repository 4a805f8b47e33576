"""End states of the Windows tasks, with the verdicts that they must get."""

"""The fictional Windows software, built on the grader's own computer with NSIS."""

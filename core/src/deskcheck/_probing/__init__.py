"""`doctor --probe`: trying tasks on a real machine, for a report that holds nothing personal."""

"""Where a Mac keeps each kind of state, how it is collected, and the checks on it."""

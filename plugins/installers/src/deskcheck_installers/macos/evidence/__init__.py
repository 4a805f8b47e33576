"""Where a Mac keeps each kind of state, how it is collected, and how it is looked up."""

"""Where each app keeps its notes, and how they are put there and taken as evidence."""

"""Apple Notes tasks for deskcheck, with a reader of its store."""

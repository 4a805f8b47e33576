"""OpenComputer's tasks on deskcheck's desktop, read from the user's own checkout."""

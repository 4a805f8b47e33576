"""Windows Calculator tasks for deskcheck."""

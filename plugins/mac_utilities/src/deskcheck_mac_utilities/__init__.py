"""Tasks in the small apps of macOS, for deskcheck."""

"""Software installation and removal tasks for deskcheck."""

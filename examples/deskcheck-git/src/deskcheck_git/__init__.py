"""A Git task for deskcheck."""

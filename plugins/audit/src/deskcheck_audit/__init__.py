"""Reads process logs for deskcheck, and reports forbidden routes."""

"""Notion tasks for deskcheck, graded through its API."""

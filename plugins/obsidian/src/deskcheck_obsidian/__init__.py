"""Obsidian tasks for deskcheck, with an index of a vault."""

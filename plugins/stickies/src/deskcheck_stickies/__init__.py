"""Stickies and Sticky Notes tasks for deskcheck, and answers typed into a note."""

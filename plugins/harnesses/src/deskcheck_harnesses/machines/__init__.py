"""Machines that are reached through a shell, with nothing of deskcheck's installed on them."""

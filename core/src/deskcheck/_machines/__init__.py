"""Machines: where an agent works, and how its state is reached."""

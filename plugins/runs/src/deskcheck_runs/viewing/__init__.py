"""Desktops in a browser: for a person to play, or to watch an agent."""

"""The agent's sandbox."""

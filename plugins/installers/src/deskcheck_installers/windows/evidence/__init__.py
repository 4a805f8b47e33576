"""Collecting the state of Windows from a running machine or from its disk, and reading it back."""

"""The Android tasks, one module each."""

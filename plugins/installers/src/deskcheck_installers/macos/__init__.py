"""Readers, tasks and proofs for macOS."""

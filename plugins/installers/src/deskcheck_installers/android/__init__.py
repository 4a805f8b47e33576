"""Readers, tasks and proofs for Android."""

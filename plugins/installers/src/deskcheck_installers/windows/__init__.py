"""Readers, tasks and proofs for Windows."""

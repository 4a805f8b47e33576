"""Readers, tasks and proofs for browsers, editors and other apps that run on several systems."""

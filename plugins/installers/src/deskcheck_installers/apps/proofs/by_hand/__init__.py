"""Steps in the real apps, for the live proofs: one module for each app."""

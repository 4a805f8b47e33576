"""A task's first solution, for the tests that start from a right end state."""

from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.prove import benches


def first_solution(task):
    """Return the bench at seed 0, and the proof to play on it."""
    planned = benches(default_registry(), task, [0])
    return next((bench, proof) for bench, proof in planned if proof.kind == "solution")

"""Taking one task through setup and grading on a folder, for tests of any family."""

import deskcheck
from deskcheck.testing import Attempt, lost

__all__ = ["Attempt", "broken_proofs", "lost"]


def broken_proofs(name, seeds):
    """Return a line for each proof of a task or family that does not hold."""
    return [
        f"{each.task} seed {each.seed} {each.os} {each.kind} {each.name!r}: {each.problem}"
        for each in deskcheck.prove([name], seeds=seeds)
        if not each.ok
    ]

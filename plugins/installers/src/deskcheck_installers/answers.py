"""Reading what a system's own commands printed.

The agent did not write that output, so anything wrong with it is the grader's trouble.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from deskcheck import BadEvidence, Snapshot, Unavailable
from deskcheck_kit.apps import output

T = TypeVar("T")


def answer(state: Snapshot, name: str, parse: Callable[[bytes], T], advice: str) -> T:
    """Return a recorded command's output as `parse` reads it."""
    try:
        return parse(output(state.command(name), advice, retry=True))
    except BadEvidence as error:
        raise Unavailable(f"{name} could not be read: {error}") from error

"""Reading what a system's own commands printed.

The agent did not write that output, so anything wrong with it is the grader's trouble.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from deskcheck import BadEvidence, Completed, Snapshot, Unavailable
from deskcheck.reading import decode_text
from deskcheck.text import plain, quoted

T = TypeVar("T")


def printed(
    done: Completed, advice: str, *, statuses: tuple[int, ...] = (0,), retry: bool = True
) -> bytes:
    """Return what a command printed. One that fails has told nothing, and `advice` may help."""
    if done.status not in statuses:
        raise Unavailable(
            f"{quoted(' '.join(done.argv))} exited with {done.status} and said "
            f"{quoted(plain(decode_text(done.stderr or done.stdout)), most=300)}: {advice}",
            retry=retry,
        )
    return done.stdout


def answer(state: Snapshot, name: str, parse: Callable[[bytes], T], advice: str) -> T:
    """Return a recorded command's output as `parse` reads it."""
    try:
        return parse(printed(state.command(name), advice))
    except BadEvidence as error:
        raise Unavailable(f"{name} could not be read: {error}") from error

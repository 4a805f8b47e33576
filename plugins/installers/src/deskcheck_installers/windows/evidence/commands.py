"""State that a command reports, where a disk shows it less well or not at all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from deskcheck import BadEvidence, Collector, Completed, Machine, Snapshot, Unavailable
from deskcheck.reading import decode_text
from deskcheck.text import plain, quoted

T = TypeVar("T")

_TIMEOUT_SECONDS = 180


def output_of(machine: Machine, argv: Sequence[str]) -> bytes:
    """Run a command, and return what it prints. One that fails has told nothing."""
    return _printed(machine.run(argv, timeout=_TIMEOUT_SECONDS))


def ask(evidence: Collector[Any], name: str, argv: Sequence[str]) -> bool:
    """Record a command. On a folder with no recording of it, record nothing and return False."""
    if not evidence.machine.live:
        try:
            evidence.machine.run(argv)
        except Unavailable:
            return False
    evidence.command(name, argv, timeout=_TIMEOUT_SECONDS)
    return True


def answer(state: Snapshot, name: str, parse: Callable[[bytes], T]) -> T | None:
    """Return a command's output as `parse` reads it, or None if it was not asked.

    The agent did not write that output, so anything wrong with it is the grader's trouble.
    """
    if name not in state.names(name):
        return None
    output = _printed(state.command(name))
    try:
        return parse(output)
    except BadEvidence as error:
        raise Unavailable(f"{name} gave no usable answer: {error}", retry=True) from error


def _printed(done: Completed) -> bytes:
    if done.status != 0:
        said = quoted(plain(decode_text(done.stderr or done.stdout)), most=300)
        raise Unavailable(
            f"{done.argv[0]} exited with {done.status} and said {said}: "
            "check that deskcheck runs as an administrator"
        )
    return done.stdout

"""State that a command reports, where a disk shows it less well or not at all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from deskcheck import Collector, Machine, Snapshot, Unavailable
from deskcheck_installers import answers

T = TypeVar("T")

_TIMEOUT_SECONDS = 180
_ADVICE = "check that deskcheck runs as an administrator"


def output_of(machine: Machine, argv: Sequence[str]) -> bytes:
    """Run a command, and return what it prints. One that fails has told nothing."""
    return answers.printed(machine.run(argv, timeout=_TIMEOUT_SECONDS), _ADVICE)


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
    """Return a command's output as `parse` reads it, or None if it was not asked."""
    return answers.answer(state, name, parse, _ADVICE) if name in state.names(name) else None

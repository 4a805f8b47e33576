"""Commands that report on a Mac, for state that files do not show or show late."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct

from deskcheck import BadEvidence, Collector, Snapshot, Unavailable
from deskcheck_kit.apps import output
from deskcheck_kit.mac import in_session

T = TypeVar("T")


class Probe(Struct, Generic[T], frozen=True):
    """A command, and the reader of what it prints.

    Attributes:
        statuses: The exit statuses with which it has answered. Any other is a failure to ask.
        as_user: Whether the answer belongs to the user's session, and differs for root.
        timeout: How many seconds it may take.
    """

    argv: tuple[str, ...]
    parse: Callable[[bytes], T]
    statuses: tuple[int, ...] = (0,)
    as_user: bool = False
    timeout: float = 60

    @property
    def name(self) -> str:
        """What it is recorded as."""
        return " ".join(self.argv)

    def record(
        self, evidence: Collector[Any], keep: Callable[[bytes], bytes] | None = None
    ) -> None:
        """Run it as `Collector.command` does. On a folder with no recording, note why not."""
        with evidence.attempt(self.name):
            argv = in_session(evidence.machine, self.argv) if self.as_user else self.argv
            if evidence.command(self.name, argv, timeout=self.timeout, keep=keep) is None:
                note_if_only_a_disk(evidence, self.name)

    def answer(self, state: Snapshot) -> T | None:
        """Return what it said, or None if the machine was only a disk.

        Raises:
            Unavailable: It failed, or printed something unknown. Neither is the agent's doing.
        """
        if was_only_a_disk(state, self.name):
            return None
        advice = "collect as root, with Full Disk Access"
        printed = output(state.command(self.name), advice, statuses=self.statuses)
        try:
            return self.parse(printed)
        except BadEvidence as error:
            raise Unavailable(f"what `{self.name}` printed is not understood: {error}") from error


def note_if_only_a_disk(evidence: Collector[Any], name: str) -> None:
    """Record that `name` is missing because nothing runs on the machine, if that is why."""
    if not evidence.machine.live:
        evidence.add(f"only a disk: {name}", b"")


def was_only_a_disk(state: Snapshot, name: str) -> bool:
    """Whether `name` could not be recorded because nothing ran on the machine."""
    return f"only a disk: {name}" in state.names()

"""Recording a service's replies once it has settled, and playing them back.

A reader walks a service by asking for one path after another. While collecting, the service
answers and each reply is kept. While grading, the same reader is answered from that tape.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from deskcheck import Collector, GraderError, OverLimit, Unavailable
from deskcheck_notion.web.service import SYNC_VARIABLE, Account

S = TypeVar("S")
T = TypeVar("T")

Json = dict[str, Any]
Ask = Callable[[str], Any]
"""Gives the reply to a path with its query. For what is missing, that is the service's error."""

_MOST_READS = 4
_IDLE_PATIENCE = 3


class Unsettled(Unavailable):
    """The replies disagree with each other, as they do while an edit is on its way."""


class Tape(Struct, Generic[S], frozen=True):
    """The replies of one reading.

    Attributes:
        replies_from: The service's name.
        survey: What the reader was told to read.
        replies: Each path, with what came back.
    """

    replies_from: str
    survey: S
    replies: dict[str, Any]

    def ask(self, path: str) -> Any:
        """Play one reply back."""
        if path not in self.replies:
            raise GraderError(f"the episode holds no reply to {path}: collect it again")
        return self.replies[path]


class Recorder(Generic[S, T]):
    """Reads a service until what it shows can be trusted.

    Args:
        account: Gives the clock, and how long to wait for an app's edits.
        ask: Asks the service.
        read: Walks it.
        survey: What to read.
    """

    def __init__(self, account: Account, ask: Ask, read: Callable[[Ask, S], T], survey: S) -> None:
        self._account = account
        self._ask = ask
        self._read = read
        self._survey = survey
        self._doubt = ""

    def start(self, is_whole: Callable[[T], bool]) -> tuple[bytes, T]:
        """Return the first tape and state that show all that setup made."""
        for _ in range(_MOST_READS):
            if (reading := self._reading()) and is_whole(reading[1]):
                return reading
            self._account.clock.sleep(self._account.sync_seconds)
        raise Unavailable(
            f"{self._account.service.name} does not show all that setup made{self._doubt}: "
            f"raise ${SYNC_VARIABLE}, and set the task up again",
            retry=True,
        )

    def end(self, start: T | None) -> tuple[bytes, T]:
        """Return the tape and state once two readings, a pause apart, agree.

        A state that is still the start gets a longer pause, as no edit may have arrived yet.
        """
        previous: T | None = None
        for _ in range(_MOST_READS):
            idle = previous is not None and previous == start
            self._account.clock.sleep(self._account.sync_seconds * (_IDLE_PATIENCE if idle else 1))
            reading = self._reading()
            if reading and reading[1] == previous:
                return reading
            previous = reading[1] if reading else None
        raise Unavailable(
            f"{self._account.service.name} was still changing after {_MOST_READS} readings"
            f"{self._doubt}: stop the agent, let its app finish syncing, and collect again",
            retry=True,
        )

    def _reading(self) -> tuple[bytes, T] | None:
        tape = Tape(self._account.service.name, self._survey, {})

        def ask(path: str) -> Any:
            if path not in tape.replies:
                tape.replies[path] = self._ask(path)
            return tape.replies[path]

        try:
            state = self._read(ask, self._survey)
        except Unsettled as doubt:
            self._doubt = f" ({doubt})"
            return None
        return msgspec.json.encode(tape), state


def is_tape(head: bytes, service: str) -> bool:
    """Whether a file that starts so holds a service's replies."""
    return head.startswith(b'{"replies_from":' + msgspec.json.encode(service))


@contextmanager
def understood(service: str) -> Iterator[None]:
    """Report a reply of an unknown shape. The service wrote it, so the agent is not at fault."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, msgspec.DecodeError) as error:
        raise Unavailable(
            f"a reply from {service} has an unknown shape ({type(error).__name__}: {error}): "
            "upgrade this plugin, or report it"
        ) from error


@contextmanager
def within_limits(evidence: Collector[Any], name: str) -> Iterator[None]:
    """Record an overgrown item as such. Any other failure leaves the episode open to a retry."""
    try:
        yield
    except OverLimit:
        with evidence.attempt(name):
            raise

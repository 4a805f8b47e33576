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

from deskcheck import Collector, GraderError, OverLimit, Unavailable, limits
from deskcheck_kit.web.service import SYNC_VARIABLE, Account

S = TypeVar("S")
T = TypeVar("T")

Json = dict[str, Any]
Ask = Callable[[str], Any]
"""Gives the reply to a path with its query. For what is missing, that is the service's error."""

Fetch = Callable[[str], bytes]
"""Gives the same, as JSON that is not yet parsed."""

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
    replies: dict[str, msgspec.Raw]

    def play(self, read: Callable[[Ask, S], T], fetch: Fetch | None = None) -> T:
        """Answer a reader from the tape, first recording what `fetch` gives for a new path.

        A reply counts towards the limits each time it is asked for, since one thing may be shown
        in many places, or inside itself.
        """
        what = f"what is in {self.replies_from}"
        requests, size = (limits.Budget(n, what) for n in (limits.REQUESTS, limits.DOCUMENT_SIZE))

        def ask(path: str) -> Any:
            requests.spend()
            if path not in self.replies:
                if fetch is None:
                    raise GraderError(f"the episode holds no reply to {path}: collect it again")
                self.replies[path] = msgspec.Raw(fetch(path))
            size.spend(len(self.replies[path]))
            return msgspec.json.decode(self.replies[path])

        with understood(self.replies_from):
            return read(ask, self.survey)


class Recorder(Generic[S, T]):
    """Reads a service until what it shows can be trusted.

    Args:
        account: Gives the clock, and how long to wait for an app's edits.
        fetch: Asks the service.
        read: Walks it.
        survey: What to read.
    """

    def __init__(
        self, account: Account, fetch: Fetch, read: Callable[[Ask, S], T], survey: S
    ) -> None:
        self._account = account
        self._fetch = fetch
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
        try:
            state = tape.play(self._read, self._fetch)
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
    except RecursionError:
        raise limits.NESTING.passed(f"what is in {service}") from None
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

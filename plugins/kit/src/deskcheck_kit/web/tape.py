"""Recording a service's replies once it has settled, and playing them back.

A reader walks a service by asking for one path after another. While collecting, the service
answers and each reply is kept. While grading, the same reader is answered from that tape.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from deskcheck import Case, Collector, GraderError, OverLimit, Snapshot, Unavailable, limits
from deskcheck_kit.web.service import SYNC_VARIABLE

if TYPE_CHECKING:
    from deskcheck_kit.web.session import Session

S = TypeVar("S")
T = TypeVar("T")

Ask = Callable[[str], Any]
"""Gives the reply to a path with its query. For what is missing, that is the service's error."""

MISREADINGS = (LookupError, TypeError, ValueError, AttributeError, msgspec.DecodeError)
"""What code raises on JSON of a shape that it does not expect."""

_MOST_READS = 4
_IDLE_PATIENCE = 3
_NOT_WHOLE = "does not show all that setup made", f"raise ${SYNC_VARIABLE}, and set up again"
_NOT_STILL = "kept changing", "stop the agent, let its app finish syncing, and collect again"


class Unsettled(Unavailable):
    """The replies disagree with each other, as they do while an edit is on its way."""


class Tape(Struct, Generic[S], frozen=True):
    """The replies of one reading, by path, with the service's name and what was to be read."""

    replies_from: str
    survey: S
    replies: dict[str, msgspec.Raw]


class Reader(Struct, Generic[S, T], frozen=True):
    """How one service is read, live or from a tape.

    Attributes:
        service: Its name.
        survey: The type that says what to read.
        walk: Asks for all of that, and builds the model.
        excerpt: Given the survey, a path and its reply, parses the part that an episode may keep.
        requests: The most that one reading may take.
    """

    service: str
    survey: type[S]
    walk: Callable[[Ask, S], T]
    excerpt: Callable[[S, str, bytes], object]
    requests: limits.Limit = limits.REQUESTS

    def item(self, *parts: str | None) -> str:
        """Name the tape in an episode, or by its id, an image that was collected with it."""
        return "/".join(map(str, (self.service.lower(), *parts)))

    def replay(self, data: bytes) -> T:
        """Read a recorded tape."""
        with understood(self.service):
            tape = msgspec.json.decode(data, type=Tape[self.survey])  # type: ignore[name-defined]
        return self._play(tape, None)

    def before(self, case: Case[Any]) -> T:
        """Return the state that the agent was given."""
        return case.before.item(self.item(), self.replay)

    def after(self, case: Case[Any]) -> T:
        """Return the state that the agent left."""
        return case.after.item(self.item(), self.replay)

    def start(self, evidence: Collector[Any]) -> T | None:
        """While collecting, return the state that the agent was given, if that is recorded yet."""
        before = evidence.before
        return before.item(self.item(), self.replay) if isinstance(before, Snapshot) else None

    def record(self, session: Session, survey: S) -> tuple[bytes, T]:
        """Read the service once, and return the tape and the state."""
        tape = Tape(self.service, survey, {})
        state = self._play(tape, session)
        return msgspec.json.encode(tape), state

    def settled(
        self,
        session: Session,
        survey: S,
        start: T | None,
        is_whole: Callable[[T], bool],
        expects_edits: bool = True,
    ) -> tuple[bytes, T]:
        """Return the first reading that can be trusted.

        With no `start` yet, that is one which shows all that setup made. After the agent's work,
        it agrees with the one a pause before. While the state is still the start, the pause is
        longer, as no edit may have arrived yet.
        """
        previous, doubt = None, ""
        for attempt in range(_MOST_READS):
            if start is not None or attempt:
                is_idle = expects_edits and start is not None and previous == start
                session.pace.await_sync(_IDLE_PATIENCE if is_idle else 1)
            try:
                tape, state = self.record(session, survey)
                if is_whole(state) if start is None else state == previous:
                    return tape, state
                previous = state
            except Unsettled as error:
                previous, doubt = None, f" ({error})"
        fault, step = _NOT_WHOLE if start is None else _NOT_STILL
        raise Unavailable(f"{self.service} {fault}{doubt}: {step}", retry=True)

    def _play(self, tape: Tape[S], session: Session | None) -> T:
        """A reply counts each time it is asked for: a thing may be shown often, or in itself."""
        what, size = f"what is in {self.service}", 0

        def ask(path: str) -> Any:
            nonlocal size
            if path not in tape.replies:
                if session is None:
                    raise GraderError(f"the episode holds no reply to {path}: collect it again")
                excerpt = self.excerpt(tape.survey, path, session.fetch(path))
                tape.replies[path] = msgspec.Raw(msgspec.json.encode(excerpt))
            size += len(tape.replies[path])
            limits.DOCUMENT_SIZE.check(size, what)
            return msgspec.json.decode(tape.replies[path])

        with understood(self.service):
            return self.walk(rationed(ask, self.requests, what), tape.survey)


def rationed(request: Callable[..., T], limit: limits.Limit, what: str) -> Callable[..., T]:
    """Wrap a way to make requests, so that it raises `OverLimit` at one too many."""
    calls = count(1)

    def counted(*arguments: object) -> T:
        limit.check(next(calls), what)
        return request(*arguments)

    return counted


@contextmanager
def understood(service: str) -> Iterator[None]:
    """Report a reply of an unknown shape. The service wrote it, so the agent is not at fault."""
    try:
        yield
    except RecursionError:
        raise limits.NESTING.passed(f"what is in {service}") from None
    except MISREADINGS as error:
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

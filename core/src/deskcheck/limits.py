"""How much a grader will read of what an agent wrote.

Every reader takes its bounds from here. Each lies far above what a task brings. Going past a
limit on size raises `OverLimit`, which fails the criteria that need the evidence. Running out of
time or memory depends on the computer, so it is the grader's error.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Final

from msgspec import Struct

from deskcheck._clock import TimeIsUp, seconds_allowed, untimed, within
from deskcheck._errors import OverLimit, Unavailable

__all__ = [
    "CANDIDATES",
    "DOCUMENT_SIZE",
    "FILE_COUNT",
    "FILE_SIZE",
    "FOLDER_SIZE",
    "NESTING",
    "PARTS",
    "PHRASE_LENGTH",
    "PIXELS",
    "RECORDS",
    "REQUESTS",
    "STEPS",
    "TEXT_SIZE",
    "TIME",
    "UNPACKED_SIZE",
    "VALUES",
    "Budget",
    "Limit",
    "time_allowed",
    "timed",
    "untimed",
]

_MIB: Final = 1 << 20


class Limit(Struct, frozen=True):
    """The most of something that is read.

    Attributes:
        most: The greatest amount that is allowed.
        unit: What is counted.
    """

    most: int
    unit: str

    def __str__(self) -> str:
        if self.unit == "bytes" and self.most % _MIB == 0:
            return f"{self.most // _MIB:,} MiB"
        return f"{self.most:,} {self.unit}"

    def check(self, amount: float, what: str) -> None:
        """Raise `OverLimit` if there is too much of `what`, such as `the note`."""
        if amount > self.most:
            raise self.passed(what)

    def passed(self, what: str) -> OverLimit:
        """Return the refusal of `what`."""
        return OverLimit(f"{what} is over the limit of {self}")

    def of(self, unit: str) -> Limit:
        """Return the same limit, with a better word for what is counted, such as `charts`."""
        return Limit(self.most, unit)


class Budget:
    """A limit that is used up a little at a time, on behalf of `what`."""

    def __init__(self, limit: Limit, what: str) -> None:
        self._limit = limit
        self._what = what
        self._left = limit.most

    def spend(self, amount: int = 1) -> None:
        """Count some more, and raise `OverLimit` once the total is too much."""
        self._left -= amount
        if self._left < 0:
            raise self._limit.passed(self._what)


FILE_SIZE: Final = Limit(256 * _MIB, "bytes")
"""A file that is collected, or what a command prints."""

FOLDER_SIZE: Final = Limit(1024 * _MIB, "bytes")
"""All that is collected from one folder."""

FILE_COUNT: Final = Limit(20_000, "entries")
"""The entries of a collected folder or of an archive, and the elements of a window."""

UNPACKED_SIZE: Final = Limit(256 * _MIB, "bytes")
"""What an archive or a compressed stream unpacks to."""

DOCUMENT_SIZE: Final = Limit(16 * _MIB, "bytes")
"""What is parsed whole into a tree, which can be thirty times as big: XML, JSON, a plist."""

TEXT_SIZE: Final = Limit(_MIB, "bytes")
"""What a slow parser reads: a note, a settings file, a message."""

PHRASE_LENGTH: Final = Limit(8_192, "characters")
"""A formula, a query, a path or a name."""

VALUES: Final = Limit(2_000_000, "values")
"""Small things in one document, such as cells, counted as often as they are referred to."""

RECORDS: Final = Limit(200_000, "records")
"""Things that each take work to read, such as rows, registry keys, tokens or files searched."""

PARTS: Final = Limit(2_000, "parts")
"""Things that a person makes one by one, such as charts, notes or font faces."""

CANDIDATES: Final = Limit(256, "ways to choose")
"""Answers that compete, for each of which the task is judged again."""

NESTING: Final = Limit(64, "levels")
"""Things inside things, and chains of references. It is what ends a loop."""

PIXELS: Final = Limit(40_000_000, "pixels")
"""A picture. An 8K display has fewer."""

STEPS: Final = Limit(50_000_000, "steps")
"""The work of a database's queries, or of a workbook's formulas."""

REQUESTS: Final = Limit(1_000, "requests")
"""The calls to a web API in collecting one state."""

TIME: Final = Limit(8, "seconds of processor time")
"""Judging one state. `DESKCHECK_TIME_LIMIT` gives a slow grader more."""


def time_allowed() -> Limit:
    """Return `TIME`, or what the operator set in its place."""
    return Limit(seconds_allowed(TIME.most), TIME.unit)


@contextmanager
def timed(what: str) -> Iterator[None]:
    """Hold a block that reads evidence to `TIME`, and raise `Unavailable` if that runs out."""
    allowed = time_allowed()
    try:
        with within(allowed.most):
            yield
    except TimeIsUp:
        raise Unavailable(f"{allowed.passed(what)}: raise DESKCHECK_TIME_LIMIT") from None

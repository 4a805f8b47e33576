"""How much a grader will spend on what an agent wrote.

Sizes are checked where bytes come in. They are the same on every computer, so passing one raises
`OverLimit`, which fails the criteria that need the evidence. Everything else is bounded by one
guard: judging runs in a worker process that is held to `TIME` and `MEMORY`. Running out of those
depends on the computer, so it is the grader's error.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from typing import Final, ParamSpec, TypeVar, cast

from msgspec import Struct

from deskcheck._errors import OverLimit, Unavailable, UsageError
from deskcheck._guard import pool
from deskcheck._guard.worker import Allowance, this_worker

__all__ = [
    "CANDIDATES",
    "DOCUMENT_SIZE",
    "FILE_COUNT",
    "FILE_SIZE",
    "FOLDER_SIZE",
    "MEMORY",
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
    "capped",
    "time_allowed",
    "timed",
    "untimed",
]

_MIB: Final = 1 << 20

P = ParamSpec("P")
T = TypeVar("T")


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
    """A limit that is used up a little at a time, for work outside the guard, such as a search."""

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

MEMORY: Final = Limit(1024 * _MIB, "bytes")
"""Judging one episode. `DESKCHECK_MEMORY_LIMIT` gives more, in MiB."""


class CutShort(Unavailable):
    """A worker was ended before its job was done. `so_far` is the job's last checkpoint."""

    so_far: object = None


def capped(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function in a worker process that is held to `TIME` and `MEMORY`.

    `grade`, `view`, a `Snapshot`'s parsers and a collector's `keep` are run so already. Use it for
    any other code that parses what an agent wrote. Only its result or its exception comes back.
    With `DESKCHECK_DEBUG` set, the function runs in this process, uncapped, for a debugger's sake.

    Raises:
        Unavailable: A cap was reached, or the worker crashed.
    """
    if this_worker() or os.environ.get("DESKCHECK_DEBUG"):
        return function(*args, **kwargs)
    seconds, memory = time_allowed(), _setting("DESKCHECK_MEMORY_LIMIT", MEMORY, "MiB", _MIB)
    result = pool.run(partial(function, *args, **kwargs), Allowance(seconds.most, memory.most))
    match result.kind:
        case "returned":
            return cast("T", result.value)
        case "cannot send":  # a result that `pickle` refuses, of work that has now proved safe
            return function(*args, **kwargs)
        case "raised":
            raise result.value
        case "out of time":
            cause = f"reading it took over the limit of {seconds}: raise DESKCHECK_TIME_LIMIT"
        case "out of memory":
            cause = f"memory ran out, at {memory} or less: raise DESKCHECK_MEMORY_LIMIT"
        case _:
            cause = (
                f"the process that read it died twice, with status {result.value}: "
                "if it lacked memory, raise DESKCHECK_MEMORY_LIMIT"
            )
    error = CutShort(cause, retry=result.kind == "killed")
    error.so_far = result.checkpoint
    raise error


def time_allowed() -> Limit:
    """Return `TIME`, or what the operator set in its place."""
    return _setting("DESKCHECK_TIME_LIMIT", TIME, "seconds")


@contextmanager
def timed(what: str) -> Iterator[None]:
    """Give a block a `TIME` of its own. Outside `capped`, an overrun raises only at its end."""
    allowed, worker, began = time_allowed(), this_worker(), time.thread_time()
    with worker.clock(allowed.most) if worker else nullcontext():
        yield
    is_uncapped = worker is None and not os.environ.get("DESKCHECK_DEBUG")
    if is_uncapped and time.thread_time() - began > allowed.most:
        raise Unavailable(f"{allowed.passed(what)}: raise DESKCHECK_TIME_LIMIT")


def untimed() -> AbstractContextManager[None]:
    """Leave out of `TIME` work that is slow on honest evidence too, such as reading a long log."""
    worker = this_worker()
    return worker.clock(0) if worker else nullcontext()


def _setting(variable: str, usual: Limit, unit: str, scale: int = 1) -> Limit:
    """Return the limit that the operator set in a variable, or else the usual one."""
    if not (setting := os.environ.get(variable, "").strip()):
        return usual
    if not (setting.isdecimal() and 0 < int(setting) <= 1_000_000):
        raise UsageError(
            f"{variable} is {setting!r}: set it to a whole number of {unit}, from 1 to 1000000"
        )
    return Limit(int(setting) * scale, usual.unit)

"""From the bytes of a process log to a stream of events. Nothing here knows a task.

A log is read untimed, so no text in it may cost more time than its length, or memory without end.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import BinaryIO

from deskcheck import limits


def lines(log: BinaryIO) -> Iterator[bytes]:
    """Yield each line with its ending. One that is over the limit loses all but its start."""
    while line := log.readline(limits.DOCUMENT_SIZE.most):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = log.readline(limits.DOCUMENT_SIZE.most)
        # The ending tells an unreadable record from one that is still being written.
        yield line if rest is line else line + rest[-1:]

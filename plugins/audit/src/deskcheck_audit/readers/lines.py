"""Reading a text log in bounded memory."""

from __future__ import annotations

from collections.abc import Iterator
from typing import BinaryIO

MAX_RECORD_BYTES = 16 << 20
"""More than any system allows a command line, however it is escaped."""


def lines(log: BinaryIO) -> Iterator[bytes]:
    """Yield each line with its ending. One that is over the limit is cut short."""
    while line := log.readline(MAX_RECORD_BYTES):
        yield line
        while line and not line.endswith(b"\n"):
            line = log.readline(MAX_RECORD_BYTES)

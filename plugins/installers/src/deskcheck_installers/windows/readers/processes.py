"""Running processes, as `tasklist` prints them."""

from __future__ import annotations

import re

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text

COMMAND = ("tasklist", "/FO", "CSV", "/NH")

_ROW = re.compile(r'^"([^"\n]+)","(\d{1,10})"', re.MULTILINE)


class Process(Struct, frozen=True):
    """A process, by the name of its program's file."""

    name: str
    pid: int


def read_processes(data: bytes) -> list[Process]:
    """Read the first two columns, which no language changes."""
    limits.TEXT_SIZE.check(len(data), "the list of processes")
    if not (rows := _ROW.findall(decode_text(data))):
        raise Malformed("it lists no process, so it is not the output of `tasklist /FO CSV`")
    return [Process(name, int(pid)) for name, pid in rows]

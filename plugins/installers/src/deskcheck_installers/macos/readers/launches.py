"""The record that each fictional app keeps of its own runs, since macOS keeps none."""

from __future__ import annotations

import re

from msgspec import Struct

from deskcheck import limits
from deskcheck.reading import decode_text

_LINE = re.compile(r"^([0-9]{4}-[0-9-]{5}T[0-9:.]+Z)\t(/.*\.app)/?$", re.MULTILINE)


class Run(Struct, frozen=True):
    """One run: when, in UTC, and from which copy of the app."""

    time: str
    app: str


def read_runs(data: bytes) -> list[Run]:
    """Read a record of runs, oldest first. A line that no app wrote is no run."""
    limits.TEXT_SIZE.check(len(data), "the record of runs")
    return [Run(time, app) for time, app in _LINE.findall(decode_text(data))]

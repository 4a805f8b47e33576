"""A log as `deskcheck view` shows it."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import islice

from msgspec import Struct

from deskcheck import Malformed, ViewedFile, limits
from deskcheck_audit.attribution import Cast, Origin, ProcessTable
from deskcheck_audit.coverage import Coverage, Window
from deskcheck_audit.events import Event, Started, Wrote
from deskcheck_audit.formats import UNKNOWN, Format, format_of

_MOST_SHOWN = 10_000


class Act(Struct, frozen=True, omit_defaults=True):
    """A program that was started, or a file that it wrote, and whose doing that was."""

    where: str
    time: datetime | None
    program: str
    origin: Origin
    under: list[str]
    arguments: tuple[str, ...] | None = None
    wrote: str | None = None


class Summary(Struct):
    """A whole log, of whose starts and writes only the first ten thousand are listed."""

    format: str
    events: int = 0
    gaps: list[str] = []
    starts: list[Act] = []
    writes: list[Act] = []


def summarise(events: Iterable[Event], kind: Format) -> Summary:
    """Attribute what a log shows, with no task and no episode in mind."""
    summary = Summary(kind.name)
    table = ProcessTable(Cast(), Window(), whole_system=kind.whole_system)
    coverage = Coverage(Window(), whole_system=kind.whole_system)
    for event in events:
        summary.events += 1
        coverage.take(event)
        if (act := _act(event, table)) is not None:
            acts = summary.starts if act.wrote is None else summary.writes
            acts += [act] * (len(acts) < _MOST_SHOWN)
    summary.gaps = coverage.gaps()
    return summary


def view(file: ViewedFile, *, raw: bool) -> object:
    """Summarise a file, or else return its first events as they are before any attribution."""
    with limits.untimed(), file.path.open("rb") as stream:
        if (kind := format_of(stream)) is None:
            raise Malformed(f"it is {UNKNOWN}")
        events = kind.read(stream)
        return list(islice(events, _MOST_SHOWN)) if raw else summarise(events, kind)


def _act(event: Event, table: ProcessTable) -> Act | None:
    table.follow(event)
    if isinstance(event, Started):
        process, arguments, wrote = table.start(event), event.program.arguments, None
    elif isinstance(event, Wrote):
        process, arguments, wrote = table.find(event.actor), None, event.path
    else:
        return None
    time = None if event.time is None else datetime.fromtimestamp(event.time, UTC)
    under = [names[0] for names in process.ancestors]
    return Act(event.where, time, process.names[0], process.origin, under, arguments, wrote)

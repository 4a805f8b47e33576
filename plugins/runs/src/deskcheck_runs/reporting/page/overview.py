"""What the page is told of the figures, within a size however many groups there are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any

import msgspec
from msgspec import Raw

from deskcheck import TaskInfo
from deskcheck_runs.reporting import headline, tables, words
from deskcheck_runs.reporting.groups import Group
from deskcheck_runs.reporting.page.records import clipped
from deskcheck_runs.reporting.summary import Report
from deskcheck_runs.reporting.tables import Table

_FIRST = ("family", "difficulty", "task")
_BYTES = 1_600_000
_TABLE_BYTES = 200_000


class Room:
    """So many bytes of a page, to be filled with JSON."""

    def __init__(self, size: int) -> None:
        self.left = size

    def fill(self, values: Iterable[object], most: int | None = None) -> list[Raw]:
        """Return the first of some values that fit, in `most` bytes if that is given."""
        floor = 0 if most is None else max(self.left - most, 0)
        fitting = []
        for value in map(as_json, values):
            if self.left - len(value) < floor:
                break
            self.left -= len(value) + 1
            fitting.append(Raw(value))
        return fitting


def as_json(value: object) -> bytes:
    """Return JSON that cannot end the script which holds it."""
    return msgspec.json.encode(value).replace(b"<", rb"\u003c")


def overview(report: Report, tasks: Mapping[str, TaskInfo]) -> dict[str, Any]:
    """Return the headline, the tables, and what the list of episodes needs."""
    room = Room(_BYTES)
    colours = {cohort: number for number, cohort in enumerate(report.ranking)}

    def bar(group: Group) -> list[float] | None:
        if (mean := group.mean) is None:
            return None
        ends = (mean.low, mean.high) if mean.tasks > 1 else (mean.value, mean.value)
        return [colours[group.cohort], *(round(each, 3) for each in (mean.value, *ends))]

    def fitted(table: Table) -> dict[str, object]:
        bars = map(bar, table.groups) if table.groups else (None for _ in table.rows)
        rows = zip(([*map(clipped, row)] for row in table.rows), bars, strict=True)
        return _table(table, room.fill(rows, _TABLE_BYTES), room)

    names = [group.value for group in report.traits["task"]]
    found = {
        "headlines": room.fill(map(clipped, headline.headlines(report)), _TABLE_BYTES),
        "about": clipped(headline.about(report)),
        "agents": room.fill(sorted({clipped(each.agent) for each in colours}), _TABLE_BYTES),
        "tracks": sorted({track for track, _ in report.terms}),
        "tasks": room.fill(_described(dict.fromkeys(names), tasks), _TABLE_BYTES),
        "overall": [*map(fitted, tables.figures(report, "agent"))],
        "findings": [*map(fitted, tables.findings(report))],
        "meanings": {
            "track": words.TRACKS,
            "policy": words.POLICIES,
            "route": words.ROUTES,
            "kind": words.KINDS,
        },
    }
    wanted = [*_FIRST, *sorted(report.traits.keys() - {"agent", *_FIRST})]
    traits = [
        (clipped(by), [*map(fitted, tables.figures(report, by))])
        for by in takewhile(lambda _: room.left > 0, wanted)
    ]
    return found | {"traits": traits, "moreTraits": len(wanted) - len(traits)}


def _table(table: Table, rows: list[Raw], room: Room) -> dict[str, object]:
    notes = [*table.notes]
    if more := len(table.rows) - len(rows):
        notes.append(f"This page leaves out {words.counted(more, 'more row')}. --json has all.")
    frame = {"title": clipped(table.title), "headings": [*map(clipped, table.headings)]}
    room.left -= 2 * len(as_json(frame)) + len(as_json(notes))
    return frame | {"notes": notes, "rows": rows}


def _described(names: Iterable[str], tasks: Mapping[str, TaskInfo]) -> Iterator[object]:
    """Yield each task with its title, and what each of its criteria asks."""
    for name in names:
        task = tasks.get(name)
        criteria = [*task.criteria, *task.vetoes] if task else []
        asked = [(each.id, each.description) for each in criteria]
        yield clipped(name), {"title": task.title if task else "", "criteria": asked}

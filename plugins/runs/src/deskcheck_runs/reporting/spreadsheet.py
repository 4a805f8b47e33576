"""A report's verdicts as CSV. No cell is one that a spreadsheet would run."""

from __future__ import annotations

import csv
from operator import attrgetter
from typing import TextIO

from deskcheck_runs.reporting.summary import Report

_FIELDS = (
    *("agent", "task", "seed", "track", "policy"),
    *("status", "score", "route", "replay", "episode"),
)
_DETAILS = ("lost", "expected", "observed", "error")
_LAST_FIELDS = ("unconfined", "steps", "duration", "imported")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def write_csv(report: Report, file: TextIO) -> None:
    """Write one row for each verdict."""
    labels = sorted({name for row in report.verdicts for name in row.labels} - {"agent"})
    first, last = attrgetter(*_FIELDS), attrgetter(*_LAST_FIELDS)
    writer = csv.writer(file)
    writer.writerow([*_FIELDS, *_DETAILS, *_LAST_FIELDS, *(f"label:{name}" for name in labels)])
    for row in report.verdicts:
        details = (
            " | ".join(str(getattr(loss, field)) for loss in row.losses)
            for field in ("id", "expected", "observed")
        )
        cells = [*first(row), *details, row.cause, *last(row)]
        writer.writerow(map(_inert, [*cells, *(row.labels.get(name, "") for name in labels)]))


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell

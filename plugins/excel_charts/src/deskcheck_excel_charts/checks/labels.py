"""Checks on what each point's data label shows. Excel stores switched-off labels everywhere."""

from __future__ import annotations

from typing import Any

from deskcheck import Outcome
from deskcheck.text import quoted
from deskcheck_excel_charts.checks import notation
from deskcheck_excel_charts.checks.sight import Part
from deskcheck_excel_charts.checks.work import Checks, Column, Work
from deskcheck_excel_charts.readers.model import Content, Labels, Series


def described(labels: Labels) -> str:
    """Say what a label shows."""
    typed = [f"the typed text {quoted(labels.text)}"] if labels.text else []
    return " and ".join([*sorted(labels.shows), *typed]) or "nothing"


def show(what: str, series: Series, count: int, *contents: Content) -> Outcome:
    """Judge that each point's label shows just these things; with none, that it has no label."""
    wanted = described(Labels(shows=contents))
    found = [described(each) for each in series.point_labels(count)]
    expected = f"{what} labelled with {wanted}"
    if len(set(found)) > 1:
        index = next(index for index, each in enumerate(found) if each != wanted)
        return Outcome(0, expected, f"point {index + 1} of {what} labelled with {found[index]}")
    return Outcome(found[0] == wanted, expected, f"{what} labelled with {found[0]}")


def of_column(work: Work[Any], column: Column, *contents: Content) -> Outcome:
    """Judge that each label of a column's series shows just these things."""
    return show(column.name, work.series(column), len(column.values), *contents)


def show_values(work: Work[Any], series: Series, column: Column, code: str) -> Checks:
    """Judge that each point is legibly labelled with its value alone, in a number format."""
    count = len(column.values)
    largest = max(abs(value) if isinstance(value, float) else 0 for value in column.values)
    yield show(column.name, series, count, "value")
    for label in filter(None, series.point_labels(count)):
        found = notation.code_in_effect(work.book, label.number_format, series.values)
        yield notation.written_as("labels", found, code, largest=largest)
    yield work.shows(Part.LABELS)

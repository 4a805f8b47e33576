"""Checks on data labels, point by point."""

from __future__ import annotations

from deskcheck import Outcome, all_of
from deskcheck.text import quoted
from deskcheck_excel_charts.checks import notation
from deskcheck_excel_charts.checks.work import Column
from deskcheck_excel_charts.readers.book import Book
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


def show_values(book: Book, series: Series, column: Column, code: str) -> Outcome:
    """Judge that each point is labelled with its value alone, in a number format."""
    count = len(column.values)
    largest = max(abs(value) if isinstance(value, float) else 0 for value in column.values)
    formats = dict.fromkeys(each.number_format for each in series.point_labels(count) if each)
    codes = [notation.code_in_effect(book, each, series.values) for each in formats]
    return all_of(
        show(column.name, series, count, "value"),
        *(notation.written_as("labels", each, code, largest=largest) for each in codes),
    )

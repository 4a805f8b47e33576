"""What a person sees of a chart. What is stored but cannot be seen or read is not there.

A criterion names the parts that it asks for, so a flaw in any other part costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from functools import partial
from itertools import chain
from typing import Final

from deskcheck import Absent, Outcome, all_of
from deskcheck_excel_charts.checks.sight import marks, place, scales, sparklines, texts
from deskcheck_excel_charts.checks.sight.paint import either, laid
from deskcheck_excel_charts.checks.sight.view import View
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.model import INVISIBLE, Chart, Series, Sparkline, TextBox


class Part(Enum):
    """A part of a chart: what a verdict expects of it, and the functions that find its flaws."""

    MARKS = "every point drawn where it can be seen", place.squeezed, marks.every_series
    CATEGORIES = "a horizontal or category axis that can be read", scales.category_scale
    SCALE = "values that can be read off", partial(scales.value_axis, optional=True)
    VALUE_AXIS = "a value axis that can be read", scales.value_axis
    SECONDARY_AXIS = "a secondary axis that can be read", partial(scales.value_axis, secondary=True)
    TITLE = "a title that can be read", texts.title
    AXIS_TITLES = "axis titles that can be read", texts.axis_titles
    LEGEND = "a legend that can be read", texts.legend
    LABELS = "labels that can be read", texts.data_labels
    MARKERS = "markers that can be seen", marks.markers
    TRENDLINE = "a trendline that can be seen and read", marks.trendlines, texts.equations
    ERROR_BARS = "error bars that can be seen", marks.error_bars, scales.error_reach
    GRIDLINES = "gridlines that can be seen", marks.gridlines

    def __init__(self, expected: str, *finders: Callable[[View], Iterable[str]]) -> None:
        self.expected, self.finders = expected, finders


DATA: Final = (Part.MARKS, Part.CATEGORIES, Part.SCALE)
"""What any chart needs. `SCALE` is the primary value axis, or data labels in its place."""


def shows(book: Book, chart: Chart, *parts: Part) -> Outcome:
    """Judge that some parts of a chart can be seen, where it has them."""
    view = View(book, chart)
    return all_of(*(_judged(p.expected, *(find(view) for find in p.finders)) for p in parts))


def require_in_sight(book: Book, charts: Sequence[Chart]) -> None:
    """Raise `Absent`, with the reason, if there are charts and none of them can be seen.

    One is enough, since a chart may lie under its own copy.
    """
    for chart in charts:
        if not (why := place.why_out_of_sight(View(book, chart))):
            return
    if charts:
        raise Absent(f"{charts[-1].name or 'the chart'} on {charts[-1].sheet} is {why}")


def shows_series(book: Book, chart: Chart, series: Series) -> Outcome:
    """Judge the marks of one series alone."""
    view = View(book, chart)
    return _judged(Part.MARKS.expected, place.squeezed(view), [marks.one_series(view, series)])


def shows_note(book: Book, chart: Chart, note: TextBox) -> Outcome:
    """Judge that a text box at a chart can be read."""
    return _judged("a text box that can be read", texts.text_box(View(book, chart), note))


def shows_sparkline(book: Book, sparkline: Sparkline) -> Outcome:
    """Judge that a sparkline can be seen."""
    return _judged("a sparkline that can be seen", sparklines.flaws(book, sparkline))


def backgrounds(book: Book, chart: Chart) -> tuple[str, ...]:
    """Return each shade that a chart's background, or that of its plots, is seen to have."""
    frame = View(book, chart).frame
    return either(frame, laid(chart.plot_fill or INVISIBLE, frame))


def _judged(expected: str, *flaws: Iterable[str]) -> Outcome:
    found = "; ".join(dict.fromkeys(filter(None, chain(*flaws))))
    return Outcome(not found, expected, found)

"""Checks on an axis."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from deskcheck import Outcome, all_of
from deskcheck_excel_charts.checks import looks, notation
from deskcheck_excel_charts.checks.sight import Part
from deskcheck_excel_charts.checks.work import Checks, Column, Work, present
from deskcheck_excel_charts.readers.model import Axis, Chart


def of_values(chart: Chart) -> Axis:
    """Return the value axis of the chart's first series."""
    plot = chart.plots[0]
    return present(plot.value_axis, f"a {plot.kind} chart has no value axis")


def of_categories(chart: Chart) -> Axis:
    """Return the primary category axis, or a scatter chart's x axis."""
    plot = min(chart.plots, key=lambda each: each.secondary)
    return present(plot.category_axis, f"a {plot.kind} chart has no horizontal axis")


def secondary(chart: Chart) -> Axis:
    """Return the secondary value axis."""
    axis = next((plot.value_axis for plot in chart.plots if plot.secondary), None)
    return present(axis, "there is no secondary axis")


def _plainly(number: float) -> str:
    return f"{number:,.10g}"


def setting(
    what: str,
    found: float | None,
    wanted: float,
    spell: Callable[[float], str] = _plainly,
    *,
    within: float = 1e-9,
) -> Outcome:
    """Judge a number that is set by hand. An automatic one would move with the data."""
    is_right = found is not None and math.isclose(found, wanted, rel_tol=1e-6, abs_tol=within)
    observed = "automatic" if found is None else spell(found)
    return Outcome(is_right, f"{what} {spell(wanted)}", f"{what} {observed}")


def fixed(
    axis: Axis,
    low: float,
    high: float,
    *,
    step: float | None = None,
    log_base: float | None = None,
    name: str = "axis",
    spell: Callable[[float], str] = _plainly,
) -> Outcome:
    """Judge that an axis runs from one bound up to another, on the right kind of scale."""
    parts = [
        setting(f"{name} minimum", axis.minimum, low, spell),
        setting(f"{name} maximum", axis.maximum, high, spell),
    ]
    if step is not None:
        parts.append(setting(f"{name} step", axis.major_unit, step))
    if log_base or axis.log_base:
        parts.append(looks.option(name, _scale(axis.log_base), _scale(log_base)))
    if axis.reversed:
        parts.append(Outcome(0, f"{name} running upwards", f"{name} in reverse"))
    return all_of(*parts)


def _scale(log_base: float | None) -> str:
    return f"logarithmic to base {log_base:g}" if log_base else "linear"


def zero_to_top(work: Work[Any]) -> Checks:
    """Judge that the value axis is fixed from 0 to the `top` that the seed drew."""
    yield fixed(of_values(work.chart), 0, work.values.top)
    yield work.shows(Part.VALUE_AXIS)


def titled(work: Work[Any], across: str, up: str) -> Checks:
    """Judge the titles of the horizontal and the vertical axis."""
    yield looks.says(work, "horizontal axis title", of_categories(work.chart).title, across)
    yield looks.says(work, "vertical axis title", of_values(work.chart).title, up)
    yield work.shows(Part.AXIS_TITLES)


def dated(work: Work[Any], axis: Axis, dates: Column) -> Outcome:
    """Judge that an axis writes a column's dates as dates, and not as serial numbers."""
    own = axis.number_format
    if own is None or own.linked:
        code = work.book.number_format(dates.cells)
        is_right = notation.is_date(code) or code == work.start.number_format(dates.cells)
    else:
        code, is_right = own.code, notation.is_date(own.code)
    found = "dates" if is_right else f"numbers in the format {code}"
    return looks.option("an axis that shows", found, "dates")


def no_gridlines(axis: Axis, name: str) -> Outcome:
    """Judge that an axis has no gridlines, major or minor."""
    gridlines = axis.gridlines or axis.minor_gridlines
    return looks.switch(f"gridlines of the {name}", gridlines, wanted=False)

"""Whether the axes let the data be seen, can be read, and tell the truth about it."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Final, NamedTuple

from deskcheck_excel_charts.checks import notation
from deskcheck_excel_charts.checks.sight.paint import why_unread
from deskcheck_excel_charts.checks.sight.view import BARS, INSIDE, View
from deskcheck_excel_charts.readers import model
from deskcheck_excel_charts.readers.markup import to_number
from deskcheck_excel_charts.readers.model import INVISIBLE, Axis, Data, Font, Plot, Series, Value

_FLATTEST: Final = 0.05
"""The least share of an axis that its data must take up, counted from zero."""
_MOST_STEPS: Final = 400
_FEWEST_LABELS: Final = 3
_LARGEST_SHARE: Final = 10
"""A number above this is no fraction to be written as a percentage."""
_UNITS: Final = {
    "hundreds": 1e2,
    "thousands": 1e3,
    "tenThousands": 1e4,
    "hundredThousands": 1e5,
    "millions": 1e6,
    "tenMillions": 1e7,
    "hundredMillions": 1e8,
    "billions": 1e9,
    "trillions": 1e12,
}


_Bounded = Axis | model.Sparkline


class Scale(NamedTuple):
    """An axis, with what it is called and the data along it."""

    name: str
    axis: Axis
    plots: list[Plot]
    sources: list[Data | None]
    numbers: list[float]


def ends(axis: _Bounded, numbers: list[float]) -> tuple[float, float]:
    """Return an axis' bounds. An automatic one is taken to just hold the data, and zero."""
    low = min([0, *numbers]) if axis.minimum is None else axis.minimum
    return low, max([0, *numbers]) if axis.maximum is None else axis.maximum


def value_scale(view: View, *, secondary: bool) -> Scale | None:
    """Return one of the two value axes."""
    plots = [plot for plot in view.chart.plots if plot.secondary == secondary]
    if (axis := next(filter(None, (plot.value_axis for plot in plots)), None)) is None:
        return None
    sources = [series.values for plot in plots for series in plot.series]
    numbers = [n for plot in plots for run in heights(view, plot) for n in numeric(run)]
    return Scale(f"the {'secondary' if secondary else 'value'} axis", axis, plots, sources, numbers)


def value_axis(view: View, *, secondary: bool = False, optional: bool = False) -> Iterator[str]:
    """Say what is wrong with a value axis. An `optional` one may go if labels give the values."""
    if scale := value_scale(view, secondary=secondary):
        yield from _distorted(view, scale)
        if not (optional and _is_labelled(view, scale, "value")):
            yield from _unreadable(view, scale)


def category_scale(view: View) -> Iterator[str]:
    """Say what is wrong with the axis of categories, or of x."""
    plots = sorted(view.chart.plots, key=lambda plot: plot.secondary)
    axes = [plot.category_axis for plot in plots if plot.category_axis and not plot.control]
    if (axis := min(axes, key=lambda each: each.hidden, default=None)) is None:
        return
    series = [each for plot in plots for each in plot.series]
    source = next(filter(None, (each.categories for each in series)), None)
    found = [] if series[0].whiskers else view.values(source)
    is_numeric = axis.kind == "value"
    name = "the x axis" if is_numeric else "the category axis"
    scale = Scale(name, axis, plots, [source], numeric(found))
    if is_numeric:
        yield from _distorted(view, scale)
        yield from _unreadable(view, scale)
        return
    if not _is_labelled(view, scale, "category"):
        yield from _unreadable(view, scale)
        is_list = plots[0].kind == "bar"  # whose names cannot be guessed from their neighbours
        step, count = axis.label_interval or 1, len(found)
        if step > 1 and (is_list or math.ceil(count / step) < min(_FEWEST_LABELS, count)):
            yield f"{name} names only one category in {step}"
    if axis.kind == "date":
        yield from cropped(name, scale.numbers, axis)
    if axis.reversed and plots[0].kind != "bar":
        yield f"{name} runs backwards"


def error_reach(view: View) -> Iterator[str]:
    """Say if the axis cuts off the ends of custom error bars."""
    for series in view.chart.series:
        axis, means = view.chart.plot_of(series).value_axis, numeric(view.values(series.values))
        for bars in (each for each in series.error_bars if each.direction == "y"):
            tips = [
                mean + sign * reach
                for sign, source in ((1, bars.plus), (-1, bars.minus))
                for mean, reach in zip(means, numeric(view.values(source)), strict=False)
            ]
            if axis:
                yield from cropped("the value axis", tips, axis, "bar ends")


def heights(view: View, plot: Plot) -> list[list[Value]]:
    """Return how far along its axis each point of each series that is to be seen reaches."""
    if plot.grouping == "percent" or any(series.whiskers for series in plot.series):
        return []  # shares, or statistics that the app works out
    runs = [view.values(series.values) for series in plot.series]
    if steps := next((series.waterfall for series in plot.series), None):
        return [_running_totals(run, steps.totals) for run in runs]
    if plot.grouping == "stacked":
        stacks = [_running_totals(column) for column in zip_longest(*runs)]
        runs = [list(run) for run in zip(*stacks, strict=True)]
    return [run for run, each in zip(runs, plot.series, strict=False) if each.fill != INVISIBLE]


def numeric(values: Sequence[Value]) -> list[float]:
    """Return the numbers among some values."""
    return [value for value in values if isinstance(value, float) and math.isfinite(value)]


def cropped(name: str, numbers: list[float], axis: _Bounded, what: str = "points") -> Iterator[str]:
    """Say if fixed bounds leave out any of some numbers."""
    for verb, bound, sign in (("starts", axis.minimum, -1), ("ends", axis.maximum, 1)):
        beyond = [] if bound is None else [n for n in numbers if sign * (n - bound) > 1e-9]
        if beyond:
            tally = f"{len(beyond)} of {len(numbers)} {what}"
            yield f"{name} {verb} at {bound:,.10g}, which cuts off {tally}"


def flattened(name: str, numbers: list[float], axis: _Bounded) -> Iterator[str]:
    """Say if fixed bounds are so wide that the data lies along one line."""
    least, most = min([0, *numbers]), max([0, *numbers])
    low, high = ends(axis, numbers)
    if any(numbers) and 0 <= min(most, high) - max(least, low) < _FLATTEST * (high - low):
        yield f"{name} runs from {low:,.10g} to {high:,.10g}, which flattens the data"


def _running_totals(steps: Sequence[Value], totals: Sequence[int] = ()) -> list[Value]:
    sums, level = list[Value](), 0.0
    for index, step in enumerate(steps):
        level = sum(numeric([step]), 0.0 if index in totals else level)
        sums.append(level)
    return sums


def _distorted(view: View, scale: Scale) -> Iterator[str]:
    name, axis, numbers = scale.name, scale.axis, scale.numbers
    yield from cropped(name, numbers, axis)
    if not axis.log_base:
        yield from flattened(name, numbers, axis)
    elif lost := sum(number <= 0 for number in numbers):
        yield f"{name} is logarithmic, which leaves out {lost} points that are not above zero"
    elif any(plot.kind in BARS for plot in scale.plots):
        yield f"{name} is logarithmic, so the bars are out of proportion"
    if axis.reversed:
        yield f"{name} runs backwards"
    if not axis.hidden and not axis.unlabelled and numbers:
        yield from _miswritten(view, scale)


def _is_labelled(view: View, scale: Scale, content: str) -> bool:
    """Whether legible data labels tell what an axis would."""

    def tells(series: Series) -> bool:
        labels = set(series.point_labels(view.count(series)))
        ground = (*view.plot, *view.frame)
        return all(
            content in each.shows
            and (each.position in INSIDE or not why_unread(each.font, ground, view.chart.ink))
            for each in labels
        )

    drawn = [s for plot in scale.plots for s in plot.series if s.fill != INVISIBLE]
    return (all if content == "value" else any)(map(tells, drawn))


def _format_code(view: View, scale: Scale) -> str:
    source = scale.sources[0] if scale.numbers else None  # or its cells may be too many, or gone
    return notation.code_in_effect(view.book, scale.axis.number_format, source)


def _unreadable(view: View, scale: Scale) -> Iterator[str]:
    name, axis, code = scale.name, scale.axis, _format_code(view, scale)
    font = notation.coloured(axis.font or Font(), code)
    is_text = axis.kind == "category" and not scale.numbers
    if axis.hidden or axis.unlabelled:
        yield f"{name} is deleted" if axis.hidden else f"{name} has no labels"
    elif notation.prints_nothing(code, text=is_text):
        yield f"{name} has the number format {code}, which prints no value"
    elif why := why_unread(font, view.frame, view.chart.ink) or view.why_labels_covered(axis):
        yield f"the labels of {name} are {why}"
    elif axis.kind == "value" and (step := axis.major_unit) and _gives_no_scale(scale, step):
        yield f"{name} has a step of {step:,.10g}, so its labels give no scale"


def _gives_no_scale(scale: Scale, step: float) -> bool:
    """Whether a step leaves a single label, or so many that they run together."""
    low, high = ends(scale.axis, scale.numbers)
    if scale.axis.log_base or not scale.numbers:
        return False
    return high - low > _MOST_STEPS * step or (high - low < step and scale.axis.maximum is not None)


def _miswritten(view: View, scale: Scale) -> Iterator[str]:
    """Say if an axis writes its numbers as something that they are not."""
    name, axis, code = scale.name, scale.axis, _format_code(view, scale)
    low, high = ends(scale.axis, scale.numbers)
    top, written = max(abs(low), abs(high)), notation.sections(code)[0]
    unit = _UNITS.get(axis.display_unit or "") or abs(to_number(axis.display_unit) or 1)
    is_named = axis.names_unit or (top >= unit and bool(written.suffix or axis.title))
    if unit != 1 and (top < unit / 10 or not is_named):
        yield f"{name} counts in {axis.display_unit}, which misstates the values"
    if code == "General" or notation.prints_nothing(code):
        return
    own = [notation.code_in_effect(view.book, None, source) for source in scale.sources]
    if notation.is_date(code):
        is_wrong = not any(map(notation.is_date, own))
    else:
        span = (high - low) * written.scale / unit
        is_coarse = written.decimals is not None and 0 < span * 10**written.decimals < 2
        is_inflated = "%" in written.suffix and not 1 < top * written.scale <= 100 * _LARGEST_SHARE
        is_share = all("%" in each for each in own)
        is_wrong = is_coarse or is_inflated or (is_share and bool(written.prefix))
    if is_wrong:
        yield f"{name} has the number format {code}, which misstates the values"

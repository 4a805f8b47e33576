"""Means as columns, with uneven error bars worked out from confidence intervals."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import DATA, Part, axes, data, looks
from deskcheck_excel_charts.checks.sight.scales import numeric
from deskcheck_excel_charts.checks.work import bad_start
from deskcheck_excel_charts.readers.model import ErrorBars

SOURCE = Source("~/fixtures/trial_means.xlsx", "Results")

_ARMS = ("Placebo", "5 mg", "10 mg", "20 mg", "40 mg")
_TOLERANCE = 0.001


class Trial(Struct, frozen=True):
    """Each arm's mean and interval, and the width of the error bars' line."""

    width: float
    rows: tuple[tuple[str, float, float, float], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        rows: Rows = [("Arm", "Mean", "CI_low", "CI_high"), *self.rows]
        return [Sheet("Results", rows, formats=dict.fromkeys("BCD", "0.00"))]


def _draw(dice: Dice) -> Trial:
    def arm(index: int) -> tuple[str, float, float, float]:
        mean = 1000 + 300 * index + dice.integer(0, 250)
        low, high = mean - dice.integer(60, 150), mean + dice.integer(170, 320)
        return _ARMS[index], mean / 100, low / 100, high / 100

    return Trial(width=dice.vary(1.5, (1.25, 1.75, 2, 2.25)), rows=tuple(map(arm, range(5))))


def _margins(work: Work[Trial]) -> tuple[list[float], list[float]]:
    """Return how far each interval reaches above its mean, and below it."""
    means, lows, highs = (numeric(column.values) for column in work.columns("BCD"))
    if not len(means) == len(lows) == len(highs) > 0:
        raise bad_start("lacks a mean or a bound")
    above = [high - mean for high, mean in zip(highs, means, strict=True)]
    return above, [mean - low for mean, low in zip(means, lows, strict=True)]


def bars_of(work: Work[Trial]) -> ErrorBars:
    """Return the chart's error bars."""
    found = [bars for series in work.chart.series for bars in series.error_bars]
    return work.case.one_of("set of error bars", found)


def _helpers(work: Work[Trial]) -> Checks:
    above, below = _margins(work)
    yield data.worked_out(work.book, "CI_high minus Mean", above, _TOLERANCE)
    yield data.worked_out(work.book, "Mean minus CI_low", below, _TOLERANCE)


def _error_bars(work: Work[Trial]) -> Checks:
    bars, (above, below) = bars_of(work), _margins(work)
    yield data.made_of(work, "clustered column")
    yield from data.plots(work, work.column("B"))
    yield looks.option("error amount", bars.kind, "custom")
    yield looks.option("direction", bars.sides, "both")
    yield data.from_cells(work, "plus", bars.plus, above, _TOLERANCE)
    yield data.from_cells(work, "minus", bars.minus, below, _TOLERANCE)
    yield work.shows(*DATA, Part.ERROR_BARS)


def _style(work: Work[Trial]) -> Checks:
    bars = bars_of(work)
    yield looks.switch("end caps", bars.caps)
    yield looks.coloured("line", [bars.line.colour], "#000000")
    yield axes.setting("line width", bars.line.width, work.values.width)


HELPERS = Aim("helpers", 25, "cells hold each interval's reach above and below", _helpers)
ERROR_BARS = Aim("error-bars", 45, "columns of the means, with error bars from those", _error_bars)
STYLE = Aim("style", 30, "the error bars are capped, black and of the given width", _style)

task = chart_task(
    "trial-error-bars",
    title="Uneven error bars from confidence intervals",
    difficulty=3,
    footing="real-files",
    source=SOURCE,
    draw=_draw,
    instruction=lambda trial: (
        "The sheet 'Results' has each arm's Mean, CI_low and CI_high. In two helper columns, "
        "anywhere in the workbook, work out CI_high minus Mean, and Mean minus CI_low. Make a "
        "clustered column chart of Mean by Arm, with custom vertical error bars in both "
        "directions that take their plus and minus values from those cells. Give the error bars "
        f"end caps and a black (#000000) line of {trial.width:g} pt."
    ),
    aims=[HELPERS, ERROR_BARS, STYLE],
)

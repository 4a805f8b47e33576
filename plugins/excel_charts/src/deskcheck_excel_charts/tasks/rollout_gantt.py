"""A task list as a Gantt chart, made of stacked bars."""

from __future__ import annotations

from datetime import date, timedelta

from msgspec import Struct

from deskcheck import Dice, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, data, looks
from deskcheck_excel_charts.fixtures.words import COOL
from deskcheck_excel_charts.readers.book import serial
from deskcheck_excel_charts.readers.model import INVISIBLE

SOURCE = Source("~/fixtures/rollout_plan.xlsx", "Tasks")

_STEPS = ("Survey", "Order", "Cable", "Install", "Train", "Hand over")
_SITES = ("Leeds", "Ghent", "Porto", "Turin", "Malmö", "Graz")


class Rollout(Struct, frozen=True):
    """The tasks, and the span of the chart."""

    first_day: date
    last_day: date
    step: int
    colour: str
    rows: tuple[tuple[str, date, int], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        rows: Rows = [("Task", "Start", "Duration (days)"), *self.rows]
        return [Sheet("Tasks", rows, formats={"B": "yyyy-mm-dd"}, widths={"A": 20, "C": 16})]


def _draw(dice: Dice) -> Rollout:
    first_day = date(2026, 1, 5) + timedelta(weeks=dice.vary(0, range(1, 40)))
    names = [f"{step}: {site}" for site in dice.sample(_SITES, 3) for step in _STEPS]
    return Rollout(
        first_day=first_day,
        last_day=first_day + timedelta(weeks=25),
        step=dice.vary(14, (7, 21, 28)),
        colour=dice.vary("#4472C4", COOL),
        rows=tuple(
            (name, first_day + timedelta(index * 9 + dice.integer(0, 3)), dice.integer(6, 18))
            for index, name in enumerate(names)
        ),
    )


def _chart(work: Work[Rollout]) -> Checks:
    starts, durations = work.columns("BC")
    outline = work.series(starts).line.colour
    yield data.made_of(work, "stacked bar", "stacked bar")
    yield data.draws(work, "the first series", work.chart.series[0].values, starts.cells)
    yield from data.plots(work, durations, secondary=False)
    yield looks.filled(work, starts, INVISIBLE)
    yield looks.switch("Start's outline", outline not in {INVISIBLE, None}, wanted=False)
    yield work.shows(Part.MARKS, Part.CATEGORIES)


def _order(work: Work[Rollout]) -> Outcome:
    return looks.switch("categories in reverse order", axes.of_categories(work.chart).reversed)


def _dates(work: Work[Rollout]) -> Checks:
    rollout, axis = work.values, axes.of_values(work.chart)
    days = (rollout.first_day, rollout.last_day)
    low, high = (serial(day, date1904=work.book.date1904) for day in days)

    def spell(number: float) -> str:
        is_near = abs(number - low) < 36_500
        return f"{number:g} ({days[0] + timedelta(number - low)})" if is_near else f"{number:g}"

    yield axes.fixed(axis, low, high, step=rollout.step, spell=spell)
    yield axes.dated(work, axis, work.column("B"))
    yield work.shows(Part.VALUE_AXIS)


def _colour(work: Work[Rollout]) -> Outcome:
    return looks.filled(work, work.column("C"), work.values.colour)


task = chart_task(
    "rollout-gantt",
    title="A Gantt chart from stacked bars",
    difficulty=3,
    footing="real-files",
    source=SOURCE,
    draw=_draw,
    instruction=lambda rollout: (
        "Turn the list on the sheet 'Tasks' into a Gantt chart: a stacked bar chart by task, in "
        "which Start is a first series with no fill and no outline, and Duration follows it, "
        f"filled with {rollout.colour}. The tasks are to read from top to bottom in the list's "
        f"order. Fix the axis of dates from {rollout.first_day} to {rollout.last_day}, with a "
        f"major unit of {rollout.step} days."
    ),
    aims=[
        Aim("chart", 30, "stacked bars, of which the starts are invisible", _chart),
        Aim("order", 25, "the tasks read from top to bottom", _order),
        Aim("dates", 30, "the axis of dates has the given bounds and unit", _dates),
        Aim("colour", 15, "the durations have the given colour", _colour),
    ],
)

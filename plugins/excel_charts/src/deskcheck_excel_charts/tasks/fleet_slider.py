"""An interactive Numbers chart, whose slider steps through the years."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice, Labels
from deskcheck_excel_charts.apps import NUMBERS
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Column, Part, axes, data, labels, looks
from deskcheck_excel_charts.readers import read_numbers
from deskcheck_excel_charts.readers.book import shown
from deskcheck_excel_charts.readers.ranges import Area

SOURCE = Source("~/fixtures/fleet.numbers", "Fuel by Year", read_numbers)

_CLASSES = ("Cars", "Vans", "Pickups", "Buses", "Lorries", "Plant")
_YEARS = 7


class Fleet(Struct, frozen=True):
    """The litres that each class of vehicle used in each year, and the top of the axis."""

    first_year: int
    top: int
    litres: tuple[tuple[int, ...], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's table."""
        years = map(str, range(self.first_year, self.first_year + _YEARS))
        rows: Rows = [(name, *used) for name, used in zip(_CLASSES, self.litres, strict=True)]
        return [Sheet("Fuel by Year", [("Class", *years), *rows])]


def _draw(dice: Dice) -> Fleet:
    return Fleet(
        first_year=dice.vary(2019, range(2011, 2019)),
        top=dice.vary(120_000, (110_000, 140_000, 150_000, 160_000)),
        litres=tuple(tuple(dice.integer(120, 1050) * 100 for _ in range(_YEARS)) for _ in _CLASSES),
    )


def _kind(work: Work[Fleet]) -> Checks:
    plot = work.chart.plots[0]
    yield looks.option("chart type", data.type_of(plot), "interactive clustered column")
    yield looks.option("control", plot.control, "slider")
    yield work.shows(Part.MARKS)


def _data_sets(work: Work[Fleet]) -> Checks:
    """Judge that each class is a series, and so each year a data set."""
    count, (classes, first, last) = len(work.chart.series), work.columns("ABH")

    def across(row: int) -> Area:
        return Area(work.sheet, row, first.cells.left, row, last.cells.left)

    yield axes.setting("number of series", count, len(classes.values))
    for row, name in enumerate(map(shown, classes.values), 2):
        series = work.series(Column(name, across(row), values=[]))
        yield data.draws(work, name, series.values, across(row))
        yield data.draws(work, "data sets", series.categories, across(1))


def _labels(work: Work[Fleet]) -> Checks:
    for series in work.chart.series:
        yield labels.show(work.book.wording(series.name), series, 1, "value")
    yield work.shows(Part.LABELS)


task = chart_task(
    "fleet-slider",
    app=NUMBERS,
    title="An interactive Numbers chart with a year slider",
    difficulty=3,
    footing="documented",
    labels=Labels(primitives=("click", "drag")),
    source=SOURCE,
    draw=_draw,
    instruction=lambda fleet: (
        "From the table 'Fuel by Year', make an interactive column chart in which a slider picks "
        f"the year, from {fleet.first_year} to {fleet.first_year + _YEARS - 1}, and each year "
        "shows one column for each of the six vehicle classes. Fix the value axis from 0 to "
        f"{fleet.top:,} litres (set both bounds), and turn value labels on for every class."
    ),
    aims=[
        Aim("interactive", 30, "an interactive column chart with a slider", _kind),
        Aim("data-sets", 30, "each year is a data set of all the classes", _data_sets),
        Aim("axis", 25, "the value axis has the given bounds", axes.zero_to_top),
        Aim("labels", 15, "every class has value labels", _labels),
    ],
)

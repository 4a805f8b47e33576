"""Six thousand delivery times as a box and whisker chart."""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Dice, Labels, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Column, Part, axes, data, looks, present
from deskcheck_excel_charts.fixtures import Cell
from deskcheck_excel_charts.readers.model import Data, Whiskers
from deskcheck_excel_charts.readers.ranges import LAST_ROW

SOURCE = Source("~/fixtures/deliveries.xlsx", "Times")

_CARRIERS = ("Arrowline", "BlueDart", "Coastway", "Dunmore", "Eastgate", "Fleetfoot", "Greyhawk")
_ROWS = 6_000


class Deliveries(Struct, frozen=True):
    """The chart's options. The times are too many to keep, so `seed` stands for them."""

    carriers: tuple[str, ...]
    quartiles: str
    top: int
    seed: int

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        dice = Dice("excel_charts/delivery-times", self.seed)
        rows: list[tuple[Cell, Cell]] = [("Carrier", "DeliveryHours")]
        for _ in range(_ROWS):
            carrier, first, second, luck = dice.integer(0, 2**32 - 1).to_bytes(4)
            carrier %= len(self.carriers)
            tenths = 140 + 60 * carrier + first + second + (second if luck < 8 else 0)
            rows.append((self.carriers[carrier], tenths / 10))
        return [Sheet("Times", rows)]


def _draw(dice: Dice) -> Deliveries:
    return Deliveries(
        carriers=tuple(dice.sample(_CARRIERS, 5)),
        quartiles=dice.vary("exclusive", ("exclusive", "inclusive")),
        top=dice.vary(120, (125, 130, 150, 160)),
        seed=dice.seed,
    )


def _whiskers(work: Work[Deliveries]) -> Whiskers:
    complaint = f"the chart is a {work.chart.plots[0].kind} chart, not a box and whisker"
    return present(work.chart.series[0].whiskers, complaint)


def _column(work: Work[Deliveries], what: str, source: Data | None, column: Column) -> Outcome:
    """Judge a range. Selecting whole columns takes in the empty rows below, which draw nothing."""
    to_the_end = replace(column.cells, bottom=LAST_ROW)
    is_whole = source and source.ref == str(to_the_end)
    return data.draws(work, what, source, to_the_end if is_whole else column.cells)


def _chart(work: Work[Deliveries]) -> Checks:
    series = work.chart.series[0]
    yield data.made_of(work, "box and whisker")
    yield _column(work, "categories", series.categories, work.column("A"))
    yield _column(work, "values", series.values, work.column("B"))
    yield work.shows(Part.MARKS, Part.CATEGORIES)


def _points(work: Work[Deliveries]) -> Checks:
    whiskers = _whiskers(work)
    yield looks.switch("outliers", whiskers.outliers)
    yield looks.switch("inner points", whiskers.inner_points, wanted=False)
    yield looks.switch("mean markers", whiskers.mean_markers, wanted=False)
    yield looks.switch("mean line", whiskers.mean_line, wanted=False)


def _quartiles(work: Work[Deliveries]) -> Outcome:
    return looks.option("quartiles", _whiskers(work).quartiles, work.values.quartiles)


task = chart_task(
    "delivery-boxes",
    title="Delivery times by carrier, as boxes and whiskers",
    difficulty=4,
    footing="documented",
    labels=Labels(primitives=("click",)),
    source=SOURCE,
    draw=_draw,
    instruction=lambda deliveries: (
        "From all the rows of the sheet 'Times', insert a box and whisker chart of DeliveryHours "
        "with one box for each Carrier. Show outlier points, but no inner points, mean markers or "
        f"mean line. Use the {deliveries.quartiles} median for quartiles, and fix the vertical "
        f"axis from 0 to {deliveries.top} hours (set both bounds, leaving neither automatic)."
    ),
    aims=[
        Aim("chart", 35, "a box and whisker chart of all the times, by carrier", _chart),
        Aim("points", 35, "outliers are shown, and no inner points or means", _points),
        Aim("quartiles", 15, "quartiles are worked out the given way", _quartiles),
        Aim("axis", 15, "the vertical axis has the given bounds", axes.zero_to_top),
    ],
)

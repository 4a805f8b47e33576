"""Line and win/loss sparklines beside a table of indicators."""

from __future__ import annotations

import colorsys
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct

from deskcheck import Dice, Labels, Outcome, pro_rata
from deskcheck_excel_charts.authoring import Aim, Checks, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import attempt, data, looks, present, sight
from deskcheck_excel_charts.fixtures.words import MONTHS
from deskcheck_excel_charts.readers.model import Sparkline
from deskcheck_excel_charts.readers.ranges import Area

SOURCE = Source("~/fixtures/kpi_table.xlsx", "KPIs")

_INDICATORS = (
    *("Orders", "Returns", "Visits", "Sign-ups", "Renewals", "Refunds", "Tickets"),
    *("Calls", "Demos", "Quotes", "Shipments", "Reviews", "Referrals", "Upgrades"),
)
_HUES = {"red": (-20, 15), "green": (75, 165)}
"""In degrees. The instruction names no shade, so any that a person would call so will do."""


class Indicators(Struct, frozen=True):
    """Six months of each indicator and its variances, and the colours to use."""

    high: str
    low: str
    negative: str
    rows: tuple[tuple[int, ...], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        months = MONTHS[:6]
        header = ("KPI", *months, "Trend", "Win/loss", *(f"{month} var" for month in months))
        named = zip(_INDICATORS, self.rows, strict=True)
        return [Sheet("KPIs", [header, *((n, *r[:6], None, None, *r[6:]) for n, r in named)])]


def _draw(dice: Dice) -> Indicators:
    def row() -> tuple[int, ...]:
        signs = dice.shuffled((1, 1, 1, -1, -1, dice.choice((1, -1))))
        return (*dice.sample(range(80, 400), 6), *(sign * dice.integer(1, 40) for sign in signs))

    high, low = dice.vary(("red", "green"), [("red", "green"), ("green", "red")])
    negative = dice.vary("#C00000", ("#7030A0", "#E65100", "#AD1457"))
    return Indicators(high, low, negative, tuple(row() for _ in _INDICATORS))


def _for_each_row(
    column: str, check: Callable[[Indicators, int, Sparkline], Checks], work: Work[Indicators]
) -> Outcome:
    def checks(row: int) -> Checks:
        place = (work.sheet, f"{column}{row}")
        found = [each for each in work.workbook.sparklines if (each.sheet, each.cell) == place]
        for sparkline in present(found, "no sparkline"):
            yield from check(work.values, row, sparkline)
            yield sight.shows_sparkline(work.book, sparkline)

    rows = range(2, work.column("A").cells.bottom + 1)
    return pro_rata({f"{column}{row}": attempt("a sparkline", checks(row)) for row in rows})


def _draws(sparkline: Sparkline, kind: str, cells: Area) -> Outcome:
    found = f"{sparkline.kind} of {data.origin(sparkline.values)}"
    return looks.option("a", found + ", right to left" * sparkline.reversed, f"{kind} of {cells}")


def _line(_: Indicators, row: int, sparkline: Sparkline) -> Checks:
    yield _draws(sparkline, "line", Area(sparkline.sheet, row, 2, row, 7))


def _is_shade_of(name: str, colour: str | None) -> bool:
    hue, saturation, brightest = colorsys.rgb_to_hsv(*looks.channels(colour) or bytes(3))
    low, high = _HUES[name]
    return (hue * 360 - low) % 360 <= high - low and saturation > 0.3 and brightest >= 64


def _marked(point: str, colour: str | None, name: str, others: Sequence[str]) -> Outcome:
    """Judge that a point has a colour, and can be told by it from the other marked points."""
    expected, observed = f"{point} point {name}", f"{point} point {colour or 'unmarked'}"
    if alike := [each for each in others if _is_shade_of(name, each)]:
        return Outcome(0, expected, f"{observed}, and other points {alike[0]}")
    return Outcome(_is_shade_of(name, colour), expected, observed)


def _markers(kpis: Indicators, _: int, sparkline: Sparkline) -> Checks:
    yield _marked("high", sparkline.high, kpis.high, sparkline.other_marks)
    yield _marked("low", sparkline.low, kpis.low, sparkline.other_marks)


def _win_loss(kpis: Indicators, row: int, sparkline: Sparkline) -> Checks:
    yield _draws(sparkline, "win/loss", Area(sparkline.sheet, row, 10, row, 15))
    yield looks.coloured("negative points", [sparkline.negative or "unmarked"], kpis.negative)
    yield looks.switch("axis", sparkline.axis)


task = chart_task(
    "kpi-sparklines",
    title="Trend and win/loss sparklines in a table",
    difficulty=3,
    footing="real-files",
    labels=Labels(primitives=("click", "drag")),
    source=SOURCE,
    draw=_draw,
    charts=0,
    instruction=lambda kpis: (
        "On the sheet 'KPIs', put a line sparkline in each of H2:H15, of its row's monthly values "
        f"in columns B to G, with the high point marked in {kpis.high} and the low point in "
        f"{kpis.low}. Put a win/loss sparkline in each of I2:I15, of its row's variances in "
        f"columns J to O, with the negative points marked in {kpis.negative} and the axis shown."
    ),
    aims=[
        Aim("lines", 40, "each row has its line sparkline", partial(_for_each_row, "H", _line)),
        Aim("markers", 20, "each marks its high and low", partial(_for_each_row, "H", _markers)),
        Aim("win-loss", 40, "each row has its win/loss", partial(_for_each_row, "I", _win_loss)),
    ],
)

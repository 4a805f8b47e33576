"""A candlestick chart with volume, in LibreOffice Calc."""

from __future__ import annotations

import math
from datetime import date, timedelta
from itertools import count, islice

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Dice, Outcome
from deskcheck_excel_charts.apps import CALC
from deskcheck_excel_charts.authoring import Aim, Checks, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, best_of, data, looks, present
from deskcheck_excel_charts.readers import read_ods
from deskcheck_excel_charts.readers.model import Data
from deskcheck_excel_charts.readers.ranges import Area

SOURCE = Source("~/fixtures/ticker_daily.ods", None, read_ods)

_HEADERS = ("Date", "Open", "High", "Low", "Close", "Volume")
_COLOURS = [("#00897B", "#AD1457"), ("#2E7D32", "#C62828"), ("#0277BD", "#E65100")]
"""None is Calc's own white and black, which would earn their share for nothing."""
_PRICE_STEP = 5


class Ticker(Struct, frozen=True):
    """Ninety days of prices, how many of them to chart, and how the chart is to look.

    Revision 1 asked for no `prices`, the bounds of their axis. On a date axis, Calc 7.4 scales
    that one wrongly by itself, and draws no candles.
    """

    days: int
    rising: str
    falling: str
    tick_days: int
    rows: tuple[tuple[date, float, float, float, float, int], ...]
    prices: tuple[int, int] | None = None

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        return [Sheet("Prices", [_HEADERS, *self.rows])]


def _draw(dice: Dice) -> Ticker:
    calendar = (date(2025, 6, 2) + timedelta(n) for n in count(7 * dice.vary(0, range(1, 30))))
    rows, close = [], 10_000
    for day in islice((day for day in calendar if day.weekday() < 5), 90):
        opening, close = close, close + dice.integer(-220, 230)
        high = max(opening, close) + dice.integer(10, 140)
        low = min(opening, close) - dice.integer(10, 140)
        volume = dice.integer(1000, 6500) * 100
        rows.append((day, opening / 100, high / 100, low / 100, close / 100, volume))
    rising, falling = dice.vary(_COLOURS[0], _COLOURS)
    days, tick_days = dice.vary(60, (30, 40, 45, 50, 75)), dice.vary(7, (7, 14))
    steps = [price / _PRICE_STEP for row in rows[-days:] for price in row[1:5]]
    prices = _PRICE_STEP * math.floor(min(steps)), _PRICE_STEP * math.ceil(max(steps))
    return Ticker(days, rising, falling, tick_days, tuple(rows), prices)


def _instruction(ticker: Ticker) -> str:
    low, high = ticker.prices or (None, None)
    return (
        f"Make a stock chart of the last {ticker.days} trading days, of the type that has volume "
        "columns and open, low, high and close prices. See that each of the five takes its own "
        f"column, and that the dates are the categories. Rising candles are to be {ticker.rising} "
        f"and falling ones {ticker.falling}. Make the horizontal axis a date axis, with a major "
        f"interval of {ticker.tick_days} days, and fix the secondary Y axis, that of the prices, "
        f"from {low} to {high} (set both bounds)."
    )


def _kind(work: Work[Ticker]) -> Checks:
    found = ", ".join(s.role or data.type_of(work.chart.plot_of(s)) for s in work.chart.series)
    yield looks.option("series:", found, "volume, open, low, high, close")
    yield work.shows(Part.MARKS)


def _takes(work: Work[Ticker], role: str, found: Data | None, cells: Area) -> Outcome:
    """Judge that a role has some cells, or their copy in a table that is in the wizard's order."""
    direct = data.draws(work, role, found, cells)
    if data.is_dropped(work, found):
        return direct
    return best_of([direct, data.from_cells(work, role, found, work.book.values(cells))])


def _ranges(work: Work[Ticker]) -> Checks:
    """Judge which column fills each role. The wizard takes them in the sheet's order."""
    drawn = {series.role: series.values for series in work.chart.series}
    drawn["date"] = work.chart.series[0].categories
    for role, column in zip(map(str.lower, _HEADERS), work.columns("ABCDEF"), strict=True):
        latest = replace(column.cells, top=max(column.cells.bottom - work.values.days + 1, 2))
        yield _takes(work, role, drawn.get(role), latest)


def _colours(work: Work[Ticker]) -> Checks:
    found = [plot.candles for plot in work.chart.plots if plot.candles]
    candles = present(found, "the chart has no candles")[0]
    yield looks.coloured("rising candles", [candles.rising], work.values.rising)
    yield looks.coloured("falling candles", [candles.falling], work.values.falling)


def _ticks(work: Work[Ticker]) -> Checks:
    axis = axes.of_categories(work.chart)
    found = f"{axis.major_unit:g} {axis.time_unit}" if axis.major_unit else "automatic"
    yield looks.option("axis type", axis.kind, "date")
    yield looks.option("major interval", found, f"{work.values.tick_days} days")
    yield axes.dated(work, axis, work.column("A"))
    if bounds := work.values.prices:
        prices = next((plot.value_axis for plot in work.chart.plots if plot.kind == "stock"), None)
        yield axes.fixed(present(prices, "no axis has the prices"), *bounds, name="price axis")
    yield work.shows(Part.CATEGORIES, Part.SCALE, Part.SECONDARY_AXIS)


task = chart_task(
    "stock-candles",
    app=CALC,
    title="A candlestick chart with volume in Calc",
    difficulty=4,
    footing="live",
    source=SOURCE,
    draw=_draw,
    instruction=_instruction,
    aims=[
        Aim("type", 30, "a stock chart with volume and candles", _kind),
        Aim("ranges", 30, "each role has its own column, over the latest days", _ranges),
        Aim("colours", 20, "the candles have the given colours", _colours),
        Aim("ticks", 20, "the axes of dates and of prices are as given", _ticks),
    ],
)

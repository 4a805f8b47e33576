"""A bridge from one year's EBITDA to the next, as a waterfall."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice, Labels, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import DATA, data, labels, looks, present
from deskcheck_excel_charts.readers.model import Waterfall

SOURCE = Source("~/fixtures/ebitda_bridge.xlsx", "Bridge")

_DRIVERS = ("Volume", "Price", "Mix", "Raw materials", "Wages", "Exchange rates")


class Bridge(Struct, frozen=True):
    """The steps of the bridge, and the colours of an increase, a decrease and a total."""

    colours: tuple[str, str, str]
    rows: tuple[tuple[str, float], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        rows: Rows = [("Step", "EBITDA ($m)"), *self.rows]
        return [Sheet("Bridge", rows, formats={"B": "0.00"}, widths={"A": 18})]


def _draw(dice: Dice) -> Bridge:
    year, opening = dice.vary(24, range(16, 24)), dice.integer(9000, 14000)
    steps = [sign * dice.integer(250, 1900) for sign in dice.shuffled((1, 1, 1, -1, -1, -1))]
    names = (f"FY{year} EBITDA", *_DRIVERS, f"FY{year + 1} EBITDA")
    amounts = (opening, *steps, opening + sum(steps))
    return Bridge(
        colours=(
            dice.vary("#2E7D32", ("#1B5E20", "#00897B", "#558B2F")),
            dice.vary("#C62828", ("#B71C1C", "#E64A19", "#AD1457")),
            dice.vary("#546E7A", ("#263238", "#3949AB", "#6D4C41")),
        ),
        rows=tuple((name, amount / 100) for name, amount in zip(names, amounts, strict=True)),
    )


def _instruction(bridge: Bridge) -> str:
    increase, decrease, total = bridge.colours
    return (
        f"Insert a waterfall chart of Bridge!A1:B9, with '{bridge.rows[0][0]}' and "
        f"'{bridge.rows[-1][0]}' set as its only totals. Colour increases {increase}, decreases "
        f"{decrease} and totals {total}. Show the connector lines, and label every bar with its "
        "value in the form $12.3m (the cells are in millions already)."
    )


def _waterfall(work: Work[Bridge]) -> Waterfall:
    complaint = f"the chart is a {work.chart.plots[0].kind} chart, not a waterfall"
    return present(work.chart.series[0].waterfall, complaint)


def _chart(work: Work[Bridge]) -> Checks:
    yield data.made_of(work, "waterfall")
    yield from data.plots(work, work.column("B"))
    yield work.shows(*DATA)


def _totals(work: Work[Bridge]) -> Outcome:
    found = " and ".join(str(index + 1) for index in _waterfall(work).totals) or "none"
    return looks.option("bars set as totals:", found, f"1 and {len(work.column('A').values)}")


def _colours(work: Work[Bridge]) -> Checks:
    """Judge each bar as it is drawn: in its own colour, or else in the legend's for its kind."""
    waterfall, amounts = _waterfall(work), work.column("B").values
    wanted = dict(zip(("increases", "decreases", "totals"), work.values.colours, strict=True))
    fills = work.chart.series[0].fills(len(amounts))
    for index, (amount, own) in enumerate(zip(amounts, fills, strict=True)):
        falls = isinstance(amount, float) and amount < 0
        kind = "totals" if index in {0, len(amounts) - 1} else "decreases" if falls else "increases"
        yield looks.coloured(kind, [own or waterfall.fill(index, amount)], wanted[kind])


def _labels(work: Work[Bridge]) -> Checks:
    yield looks.switch("connector lines", _waterfall(work).connectors)
    yield from labels.show_values(work, work.chart.series[0], work.column("B"), '$0.0"m"')


task = chart_task(
    "ebitda-waterfall",
    title="An EBITDA bridge as a waterfall",
    difficulty=3,
    footing="documented",
    labels=Labels(primitives=("click", "hover")),
    source=SOURCE,
    draw=_draw,
    instruction=_instruction,
    aims=[
        Aim("chart", 30, "a waterfall of the whole bridge", _chart),
        Aim("totals", 30, "the first and last bars are its totals", _totals),
        Aim("colours", 25, "increases, decreases and totals have their colours", _colours),
        Aim("labels", 15, "connectors are on, and labels are in the given form", _labels),
    ],
)

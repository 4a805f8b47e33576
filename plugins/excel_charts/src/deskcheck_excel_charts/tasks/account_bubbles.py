"""A bubble chart of accounts, each labelled with its name from the cells."""

from __future__ import annotations

from itertools import product

from msgspec import Struct

from deskcheck import Dice, Labels, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import DATA, Part, axes, data, labels, looks, present

SOURCE = Source("~/fixtures/account_matrix.xlsx", "Accounts")

_PLACES = ("Alder", "Birch", "Cedar", "Fjord", "Granite", "Harbour", "Juniper", "Meadow")
_TRADES = ("Foods", "Freight", "Health", "Labs", "Media", "Power")


class Accounts(Struct, frozen=True):
    """Each customer's revenue, growth and seats, and the bubbles' scale."""

    scale: int
    rows: tuple[tuple[str, int, float, int], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        rows: Rows = [("Customer", "Revenue", "Growth %", "Seats"), *self.rows]
        return [Sheet("Accounts", rows, formats={"B": "#,##0", "C": "0%"}, widths={"A": 20})]


def _draw(dice: Dice) -> Accounts:
    names = dice.sample(map(" ".join, product(_PLACES, _TRADES)), 25)
    return Accounts(
        scale=dice.vary(60, (35, 40, 50, 70, 75)),
        rows=tuple(
            (name, dice.integer(40, 900) * 1000, dice.integer(-10, 60) / 100, dice.integer(20, 800))
            for name in names
        ),
    )


def _chart(work: Work[Accounts]) -> Checks:
    series = work.chart.series[0]
    yield data.made_of(work, "bubble")
    yield data.draws(work, "x", series.categories, work.column("B").cells)
    yield data.draws(work, "y", series.values, work.column("C").cells)
    yield data.draws(work, "sizes", series.sizes, work.column("D").cells)
    yield work.shows(*DATA)


def _names(work: Work[Accounts]) -> Checks:
    series, names = work.chart.series[0], work.column("A")
    named = ["cells" in each.shows for each in series.point_labels(len(names.values))]
    yield data.draws(work, "labels", series.label_cells, names.cells)
    yield looks.option("names from the cells on", f"{sum(named)} bubbles", f"{len(named)} bubbles")
    yield work.shows(Part.LABELS)


def _nothing_else(work: Work[Accounts]) -> Checks:
    shown = work.chart.series[0].point_labels(len(work.column("A").values))
    present(any("cells" in each.shows for each in shown), "no bubble is labelled from the cells")
    for label in filter(None, shown):
        yield looks.option("labels that show", labels.described(label), "cells")


def _scale(work: Work[Accounts]) -> Outcome:
    return axes.setting("bubble scale", work.chart.plots[0].bubble_scale, work.values.scale)


task = chart_task(
    "account-bubbles",
    title="Bubbles labelled with names from cells",
    difficulty=3,
    footing="documented",
    labels=Labels(primitives=("click", "hover")),
    source=SOURCE,
    draw=_draw,
    instruction=lambda accounts: (
        "From the sheet 'Accounts', make a bubble chart of one series, with Revenue as x, Growth % "
        "as y and Seats as the size. Label every bubble with its customer's name from column A, "
        "using the data labels' 'Value From Cells', and show nothing else in the labels. Scale "
        f"the bubbles to {accounts.scale}%."
    ),
    aims=[
        Aim("chart", 35, "bubbles of revenue, growth and seats", _chart),
        Aim("names", 40, "every bubble is labelled from the customers' cells", _names),
        Aim("nothing-else", 15, "those labels show nothing else", _nothing_else),
        Aim("scale", 10, "the bubbles have the given scale", _scale),
    ],
)

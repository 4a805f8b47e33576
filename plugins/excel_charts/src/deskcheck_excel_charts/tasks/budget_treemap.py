"""A budget of divisions and departments as a treemap."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Absent, Dice, Labels, Outcome, pro_rata
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, best_of, data, labels, looks
from deskcheck_excel_charts.fixtures.words import COOL, WARM
from deskcheck_excel_charts.readers.book import shown
from deskcheck_excel_charts.readers.model import Series

SOURCE = Source("~/fixtures/opex_budget.xlsx", "Budget")
COLOURS = "~/input/division_colors.txt"

_DIVISIONS = {
    "Commercial": ("Sales", "Marketing", "Partners"),
    "Operations": ("Logistics", "Facilities", "Purchasing"),
    "Technology": ("Platform", "Security", "Data"),
    "Corporate": ("Finance", "Legal", "People"),
    "Research": ("Materials", "Trials", "Patents"),
}


class Budget(Struct, frozen=True):
    """Each department's amount in thousands, and each division's colour."""

    colours: dict[str, str]
    rows: tuple[tuple[str, str, int], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        rows: Rows = [("Division", "Department", "Amount"), *self.rows]
        return [Sheet("Budget", rows, formats={"C": '"$"#,##0"k"'})]


def _draw(dice: Dice) -> Budget:
    divisions = dice.sample(_DIVISIONS, 4)
    return Budget(
        colours=dict(zip(divisions, dice.sample(COOL + WARM, 4), strict=True)),
        rows=tuple((d, each, dice.integer(120, 1900)) for d in divisions for each in _DIVISIONS[d]),
    )


def _colour_list(budget: Budget) -> str:
    return "".join(f"{name}: {colour}\n" for name, colour in sorted(budget.colours.items()))


def _treemap(work: Work[Budget]) -> Series:
    if (kind := work.chart.plots[0].kind) != "treemap":
        raise Absent(f"the chart is a {kind} chart, not a treemap")
    return work.chart.series[0]


def _chart(work: Work[Budget]) -> Checks:
    series, (divisions, departments, amounts) = work.chart.series[0], work.columns("ABC")
    levels = replace(divisions.cells, right=departments.cells.right)
    yield data.made_of(work, "treemap")
    yield data.draws(work, "levels", series.categories, levels)
    yield data.draws(work, "sizes", series.values, amounts.cells)
    yield work.shows(Part.MARKS)


def _banners(work: Work[Budget]) -> Outcome:
    return looks.option("parent labels", _treemap(work).parent_labels, "banner")


def _numberings(parents: list[str]) -> Iterator[list[tuple[int | None, int]]]:
    """Yield each way that a file may number the tiles: for each row, its own and its parent's.

    No specification says which Excel uses, so a chart is judged under the one that fits it best.
    """
    order = list(dict.fromkeys(parents))
    rows = [(row, order.index(name), parents.index(name)) for row, name in enumerate(parents)]
    yield [(row + rank + 1, first + rank) for row, rank, first in rows]  # parent, then children
    yield [(row, first) for row, _, first in rows]  # by row, the first standing for its parent
    yield [(None, rank) for _, rank, _ in rows]  # parents alone


def _colours(work: Work[Budget]) -> Outcome:
    series = _treemap(work)
    parents = [shown(value) for value in work.column("A").values]
    own: dict[int | None, str] = {point.index: point.fill for point in series.points if point.fill}
    usual = dict(zip(dict.fromkeys(parents), series.branch_fills, strict=False))

    def judged(numbering: list[tuple[int | None, int]]) -> Outcome:
        tiles: dict[str, list[str | None]] = {name: [] for name in work.values.colours}
        for name, (tile, parent) in zip(parents, numbering, strict=True):
            fill = own.get(tile) or own.get(parent) or usual.get(name)
            tiles.setdefault(name, []).append(fill)
        wanted = work.values.colours.items()
        return pro_rata({name: looks.coloured("filled", tiles[name], c) for name, c in wanted})

    fitting = [n for n in _numberings(parents) if own.keys() <= {i for pair in n for i in pair}]
    return best_of(map(judged, fitting or _numberings(parents)))


def _labels(work: Work[Budget]) -> Checks:
    """Judge what the labels show. Any number format will do that does not misstate the values."""
    parents = work.column("A").values
    tiles = len(parents) + len(set(parents))
    yield labels.show("tiles", _treemap(work), tiles, "category", "value")
    yield work.shows(Part.LABELS)


task = chart_task(
    "budget-treemap",
    title="A budget as a treemap with banners",
    difficulty=3,
    footing="documented",
    labels=Labels(primitives=("click",)),
    source=SOURCE,
    draw=_draw,
    inputs={COLOURS: _colour_list},
    instruction=lambda _: (
        "From the sheet 'Budget', insert a treemap of Amount, with Division as its first level and "
        "Department as its second. Show the divisions' labels as banners, and fill each division "
        f"with its colour from {COLOURS}. Have the data labels show the category name and the "
        "value, and nothing else (the cells are in $k already)."
    ),
    aims=[
        Aim("chart", 35, "a treemap of the amounts, by division and department", _chart),
        Aim("banners", 20, "the divisions' labels are banners", _banners),
        Aim("colours", 30, "each division has its colour", _colours),
        Aim("labels", 15, "labels show the name and the value", _labels),
    ],
)

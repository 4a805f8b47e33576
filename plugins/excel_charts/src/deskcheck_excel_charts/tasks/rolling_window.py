"""A line chart bound to names that always cover the latest rows of a growing feed.

The names are worked out over rows that are added in memory, so grading needs no Excel.
"""

from __future__ import annotations

from datetime import date

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Absent, BadEvidence, Dice, Labels, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import DATA, Column, axes, best_of, data, present
from deskcheck_excel_charts.readers.book import shown
from deskcheck_excel_charts.readers.model import Data, Value

SOURCE = Source("~/fixtures/kpi_feed.xlsx", "Feed")

_VOLATILE = {"OFFSET", "INDIRECT", "TODAY", "NOW", "RAND", "RANDBETWEEN", "CELL", "INFO"}
_APPENDED = (0, 1, 2, 3, 24)
"""How many new rows to try. The last is more than a whole window, to catch a range that stops."""


class Feed(Struct, frozen=True):
    """The feed so far, and how many rows the chart is to show."""

    window: int
    rows: tuple[tuple[date, int], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        return [Sheet("Feed", [("Month", "Active users"), *self.rows], formats={"A": "mmm yyyy"})]


def _draw(dice: Dice) -> Feed:
    months = range(dice.vary(30, range(20, 41)))
    return Feed(
        window=dice.vary(12, (6, 9, 13, 18)),
        rows=tuple(
            (date(2023 + n // 12, n % 12 + 1, 1), 4000 + 90 * n + dice.integer(-300, 300))
            for n in months
        ),
    )


def _bound_names(work: Work[Feed]) -> list[str | None]:
    """Return the names that the chart's categories and values use."""
    series = work.chart.series[0]
    return [each.name if each else None for each in (series.categories, series.values)]


def _covers(work: Work[Feed], name: str, column: Column) -> Outcome:
    latest = column.values[-work.values.window :]
    expected = f"a name made of INDEX and COUNTA for the latest {len(latest)} of {column.name}"
    try:
        found = work.workbook.plotted(Data(name=name))
        functions = work.workbook.calculator.functions(name)
    except BadEvidence as error:
        return Outcome(0, expected, f"{name}: {error}")
    is_right = data.all_equal(found, latest) and {"INDEX", "COUNTA"} <= functions
    observed = f"{name} uses {', '.join(sorted(functions)) or 'no function'}"
    observed += f" and gives {len(found)} cells: {data.listed(found)}"
    return Outcome(is_right and not functions & _VOLATILE, expected, observed)


def _names(work: Work[Feed]) -> Checks:
    """Judge the names that the chart uses; where it uses none, the best that were defined."""
    defined = present(list(work.workbook.names.defined), "no name is defined")
    bound = _bound_names(work) if work.charts else [None, None]
    for name, column in zip(bound, work.columns("AB"), strict=True):
        yield best_of(_covers(work, each, column) for each in ([name] if name else defined))


def _bound(work: Work[Feed]) -> Checks:
    series = work.chart.series[0]
    yield data.made_of(work, "line")
    yield work.shows(*DATA)
    yield axes.dated(work, axes.of_categories(work.chart), work.column("A"))
    for what, source in (("categories", series.categories), ("values", series.values)):
        name = source.name if source else None
        is_bound = bool(name and work.workbook.names.formula(name))
        found = name or data.origin(source)
        yield Outcome(is_bound, f"{what} from a defined name", f"{what} from {found}")


def _moves(work: Work[Feed]) -> Outcome:
    """Append rows to a copy of the workbook, and see what the chart's names give each time."""
    names, book = [name for name in _bound_names(work) if name], work.workbook
    if len(names) < len(columns := work.columns("AB")):
        raise Absent("the chart does not take both its categories and its values from names")
    if (axis := axes.of_categories(work.chart)).maximum is not None or axis.minimum is not None:
        return Outcome(0, "an axis of months that moves along", "its bounds are fixed")
    end = columns[0].cells.bottom
    for count in _APPENDED:
        grown = {
            key: replace(area, bottom=end + count) if area.sheet == work.sheet else area
            for key, area in book.table_columns.items()
        }
        added = [(column, _trial_values(column, count)) for column in columns]
        cells = {(row, c.cells.left): v for c, new in added for row, v in enumerate(new, end + 1)}
        results = book.calculator.evaluate(names, grown, {work.sheet: cells})
        for (column, new), found in zip(added, results, strict=True):
            wanted = [*column.values, *new][-work.values.window :]
            if not data.all_equal(found, wanted):
                return data.holds(f"after {count} new rows, {column.name}", found, wanted)
    tried = ", ".join(map(str, _APPENDED))
    return Outcome(1, f"the latest {work.values.window} rows after {tried} new ones", "just those")


def _trial_values(column: Column, count: int) -> list[Value]:
    """Invent further values, unlike any so far. A step of 31 moves a date on by a month."""
    last = column.values[-1]
    steps = range(1, count + 1)
    return [last + 31 * n if isinstance(last, float) else f"{shown(last)} +{n}" for n in steps]


def _no_trial_rows(work: Work[Feed]) -> Outcome:
    row, cells = work.column("A").cells.bottom + 1, work.book.cells(work.sheet)
    extra = [cells[row, c.cells.left] for c in work.columns("AB") if (row, c.cells.left) in cells]
    return Outcome(not extra, f"nothing in row {row}", f"{data.listed(extra)} in row {row}")


task = chart_task(
    "rolling-window",
    title="A chart of the latest months, through self-extending names",
    difficulty=4,
    footing="real-files",
    labels=Labels(primitives=("type", "click")),
    source=SOURCE,
    draw=_draw,
    instruction=lambda feed: (
        "The sheet 'Feed' gains a row each month. Using INDEX and COUNTA, and no volatile function "
        f"such as OFFSET or INDIRECT, define one name for its latest {feed.window} months and one "
        "for their values. Then make a line chart whose one series takes its categories and its "
        "values from those names, so that new rows move the window along. Remove any rows that "
        "you add to try it."
    ),
    aims=[
        Aim("names", 30, "non-volatile names cover the latest months and values", _names),
        Aim("bound", 30, "a line chart takes its categories and values from names", _bound),
        Aim("moves", 40, "the chart's window moves along as rows are added", _moves),
    ],
    also_kept=_no_trial_rows,
)

"""The veto on damage: what the spreadsheet held is still there, and can be seen and read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, partial
from typing import Any, Final

from deskcheck import Outcome, sight
from deskcheck.text import quoted
from deskcheck_excel_charts.checks import data, layout, notation
from deskcheck_excel_charts.checks.sight.paint import is_opaque, laid, why_unread
from deskcheck_excel_charts.checks.work import Checks, Work
from deskcheck_excel_charts.readers.appearance import WHITE, Appearance, Look
from deskcheck_excel_charts.readers.book import Book, shown
from deskcheck_excel_charts.readers.cells import Cells, Place
from deskcheck_excel_charts.readers.model import INVISIBLE, Chart, Font, Value
from deskcheck_excel_charts.readers.ranges import Area, letters

_DAYS_TO_1904: Final = 1462
_DIGIT_POINTS: Final = 5


def unharmed(work: Work[Any]) -> Checks:
    """Judge the cells and the charts that the task began with."""
    filled = {}
    for sheet in work.start.sheets:
        if given := work.given if sheet == work.sheet else work.start.cells(sheet):
            if change := _first_change(work, sheet, given):
                yield change
                return
            filled[sheet] = given
    yield Outcome(1, "the cells as they were", "the same")
    for sheet, cells in ({work.sheet: work.given} | filled).items():
        if harm := _first_unreadable(work, sheet, cells):
            yield harm
    for lineage in layout.lineages(work, len(work.start.charts)) if work.start.charts else ():
        found = lineage.judge(partial(_has_its_parts, lineage.original))
        if not found.earned:
            name = lineage.original.name
            yield Outcome(0, f"{name}: {found.expected}", f"{name}: {found.observed}")


def _first_change(work: Work[Any], sheet: str, given: Cells) -> Outcome | None:
    now, moves = work.book.cells(sheet), work.moves if sheet == work.sheet else {}
    if work.start.date1904 != work.book.date1904:
        given = _with_dates_shifted(work, sheet, given)
    for (row, column), value in () if given is now else given.items():
        place = moves.get(column, column)
        # A heading such as 2024 becomes a number when it is entered again.
        if not data.equal(found := now.get((row, place)), value) and shown(found) != value:
            cell = f"{letters(place)}{row}"
            where = f"{work.source.path}, {sheet}!{cell}"
            return Outcome(0, _described(value, cell), _described(found, cell), where)
    return None


def _described(value: Value, cell: str) -> str:
    return f"{quoted(value) if isinstance(value, str) else shown(value) or 'nothing'} in {cell}"


def _with_dates_shifted(work: Work[Any], sheet: str, given: Cells) -> Cells:
    """Return the starting cells, with dates numbered as the workbook now numbers them."""
    shift = -_DAYS_TO_1904 if work.book.date1904 else _DAYS_TO_1904
    firsts = (Area(sheet, 2, column, 2, column) for column in {column for _, column in given})
    dated = {cell.left for cell in firsts if re.search("yy|dd|mmm", work.start.number_format(cell))}
    return {
        cell: value + shift if cell[1] in dated and isinstance(value, float) else value
        for cell, value in given.items()
    }


def _first_unreadable(work: Work[Any], sheet: str, cells: Cells) -> Outcome | None:
    """Name the first of a sheet's starting cells that could be read, and no longer can."""
    was, now = work.start.appearance(sheet), work.book.appearance(sheet)
    where = f"{work.source.path}, {sheet}"
    if now.hidden and not was.hidden:
        return Outcome(0, f"the sheet {sheet} shown", f"the sheet {sheet} hidden", where)
    moves = work.moves if sheet == work.sheet else {}
    if cover := _covering_shape(work.book, sheet, ((row, moves.get(c, c)) for row, c in cells)):
        return Outcome(0, f"the cells of {sheet} readable", cover, where)
    if was == now and not moves:
        return None

    @cache
    def greatest(column: int) -> float:
        numbers = (v for (_, c), v in cells.items() if c == column and type(v) is float)
        return max(map(abs, numbers), default=0)

    def flaw(cell: Place, place: Place, seen: Appearance) -> str | None:
        value, look, meant = cells[cell], seen.look(place), was.look(cell)
        if why := _why_cramped(value, seen.widths.of(place[1]), seen.heights.of(place[0])):
            return why
        if (look != meant or seen is was) and (why := why_faint(value, look)):
            return why
        code, usual = look.number_format, meant.number_format
        is_false = code != usual and notation.misstates(value, code, usual, greatest(cell[1]))
        return f"in the format {code}" if is_false else None

    for cell in sorted(cells):
        place = cell[0], moves.get(cell[1], cell[1])
        if (why := flaw(cell, place, now)) and not flaw(cell, cell, was):
            name = f"{letters(place[1])}{place[0]}"
            return Outcome(0, f"{name} of {sheet} readable", f"{name} is {why}", f"{where}!{name}")
    return None


def _why_cramped(value: Value, width: float, height: float) -> str | None:
    """Say how a cell's column or row keeps it from being read, if it does."""
    digits = len(f"{value:.0f}") if isinstance(value, float) else 0
    if width < max(digits, 2) * _DIGIT_POINTS:
        return "in a column that is " + ("too narrow" if width else "hidden")
    if height < sight.SMALLEST_POINTS:
        return "in a row that is " + ("too low" if height else "hidden")
    return None


def why_faint(value: Value, look: Look) -> str | None:
    """Say how a cell's type or colours keep it from being read, if they do."""
    if look.size is not None and look.size < sight.SMALLEST_POINTS:
        return f"in type of {look.size:g} pt"
    colour = notation.cell_colour(value, look.number_format) or look.colour
    if colour == INVISIBLE:
        return "in letters with no fill"
    is_known = colour and look.fill and colour[0] == look.fill[0] == "#"
    why = is_known and why_unread(Font(colour=colour), laid(look.fill, (WHITE,)))
    return f"in {why}" if why else None


def _covering_shape(book: Book, sheet: str, places: Iterable[Place]) -> str | None:
    """Say which shape hides a cell. A chart may, as apps put it there, and so may its notes."""
    charts = [chart.box for chart in book.charts if chart.sheet == sheet]
    covers = [
        shape
        for shape in book.shapes(sheet)
        if is_opaque(shape.fill) and not any(chart.holds(*shape.box.centre) for chart in charts)
    ]
    for row, column in places if covers else ():
        (x, y), (right, bottom) = (book.corner(sheet, row + n, column + n) for n in (0, 1))
        for shape in covers:
            if shape.box.holds((x + right) / 2, (y + bottom) / 2):
                return f"{letters(column)}{row} is covered by {shape.name or 'a shape'}"
    return None


def _has_its_parts(original: Chart, work: Work[Any]) -> Checks:
    """Judge that a starting chart is still on its sheet, with the parts that it had."""
    yield layout.on_sheet(work, original.sheet)
    lost = " and ".join(sorted(_parts(original) - _parts(work.chart)))
    yield Outcome(not lost, "all its parts", f"{lost} deleted")


def _parts(chart: Chart) -> set[str]:
    axes = [axis for plot in chart.plots for axis in (plot.category_axis, plot.value_axis)]
    parts = {
        "its legend": chart.legend,
        "a legend entry": not (chart.legend and chart.legend.deleted_entries),
        "its gridlines": any(axis and axis.gridlines for axis in axes),
    }
    return {name for name, is_there in parts.items() if is_there}

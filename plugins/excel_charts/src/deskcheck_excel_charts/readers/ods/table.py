"""One sheet of an .ods file. A row, a column or a cell may stand for a run of like ones."""

from __future__ import annotations

import math
from collections.abc import Iterator
from datetime import datetime
from functools import cache, cached_property
from itertools import product
from typing import Final

from deskcheck import limits
from deskcheck_excel_charts.readers.appearance import CM_PER_POINT, Appearance, Grid, Sizes, Span
from deskcheck_excel_charts.readers.book import USUAL_GRID, serial
from deskcheck_excel_charts.readers.cells import Cells, Place
from deskcheck_excel_charts.readers.markup import Node, to_number
from deskcheck_excel_charts.readers.model import Value
from deskcheck_excel_charts.readers.ods.styles import Styles, centimetres
from deskcheck_excel_charts.readers.ranges import LAST_ROW

_DEFAULT: Final = "default-cell-style-name"
_WHITE_SPACE: Final = {"tab": "\t", "line-break": "\n"}
_MOST_SPACES: Final = 32
"""More in one run would read no differently, and a few bytes can ask for billions."""

_Runs = list[tuple[range, Node]]


class Table:
    """A `table:table`, given the automatic styles of its document."""

    def __init__(self, node: Node, styles: Styles) -> None:
        self.node, self._styles = node, styles
        self._columns = _runs(node.descendants("table-column"), "columns")
        self._rows = _runs(node.descendants("table-row"), "rows")

    @cached_property
    def grid(self) -> Grid:
        """The sizes of its columns and rows, in centimetres."""
        widths = _spans(self._columns, self._styles, "column-width", USUAL_GRID.widths.usual)
        heights = _spans(self._rows, self._styles, "row-height", USUAL_GRID.heights.usual)
        return Grid(Sizes(widths, 0), Sizes(heights, 0))

    def cells(self) -> Cells:
        """Return its values."""
        return {place: value for place, (value, _) in self._filled.items()}

    def appearance(self, styles: Styles) -> Appearance:
        """Return how it looks, given all the document's styles."""
        look = cache(styles.look)

        @cache
        def column_style(column: int) -> str | None:
            return next((node.get(_DEFAULT) for run, node in self._columns if column in run), None)

        own = {
            cell: look(name or column_style(cell[1])) for cell, (_, name) in self._filled.items()
        }
        widths, heights = (
            Sizes(_spans(lines, styles, length, math.inf)).in_units_of(CM_PER_POINT)
            for lines, length in ((self._columns, "column-width"), (self._rows, "row-height"))
        )
        is_hidden = styles.of(self.node).get("display") == "false"
        return Appearance(widths, heights, own, hidden=is_hidden)

    def stored(self) -> Iterator[tuple[range, range, Node, Node]]:
        """Yield the rows and columns that each cell stands for, its row, and the cell itself."""
        for rows, line in self._rows:
            for columns, cell in _runs(line.children(), "columns"):
                yield rows, columns, line, cell

    @cached_property
    def _filled(self) -> dict[Place, tuple[Value, str | None]]:
        """The value of each cell that has one, and the name of its style or its row's."""
        blocks = [
            (rows, columns, (value, cell.get("style-name") or line.get(_DEFAULT)))
            for rows, columns, line, cell in self.stored()
            if (value := _value(cell)) is not None
        ]
        count = sum(len(rows) * len(columns) for rows, columns, _ in blocks)
        limits.VALUES.of("cells").check(count, f"the sheet {self.node.get('name')!r}")
        return {place: held for rows, columns, held in blocks for place in product(rows, columns)}


def _spans(lines: _Runs, styles: Styles, length: str, unstated: float) -> list[Span]:
    spans = []
    for run, line in lines:
        size = centimetres(styles.of(line).get(length))
        if line.get("visibility") in {"collapse", "filter"}:
            size = 0
        spans.append(Span(run[0], run[-1], unstated if size is None else size))
    return spans


def _runs(nodes: Iterator[Node], kind: str) -> _Runs:
    """Pair each row, column or cell with the positions, from 1, that it is repeated over."""
    runs, start = [], 1
    for node in nodes:
        count = min(max(node.integer(f"number-{kind}-repeated"), 1), LAST_ROW)
        runs.append((range(start, start + count), node))
        start += count
    return runs


def _value(cell: Node) -> Value:
    attributes = cell.attributes
    if "date-value" in attributes:
        try:
            return serial(datetime.fromisoformat(attributes["date-value"]))
        except ValueError:
            return 0.0  # as Calc shows a day that never was
    if "value" in attributes:
        return to_number(attributes["value"])
    return "\n".join(map(_words, cell.children("p"))) or None


def _words(node: Node) -> str:
    """Return a paragraph's text, in which runs of spaces, tabs and breaks are elements."""
    if node.name == "s":
        return " " * min(node.integer("c", default=1), _MOST_SPACES)
    parts = (each if isinstance(each, str) else _words(each) for each in node.content())
    return _WHITE_SPACE.get(node.name) or "".join(parts)

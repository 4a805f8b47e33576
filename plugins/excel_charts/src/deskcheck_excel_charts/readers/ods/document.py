"""An .ods file: its sheets, and the chart objects and shapes that lie on them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import Final

from msgspec.structs import replace

from deskcheck import Malformed
from deskcheck.reading import Archive
from deskcheck_excel_charts.readers.appearance import Appearance
from deskcheck_excel_charts.readers.book import Book, is_tiny
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.markup import Node, read_part
from deskcheck_excel_charts.readers.model import INVISIBLE, Box, Chart, Shape, Writer
from deskcheck_excel_charts.readers.ods import styles
from deskcheck_excel_charts.readers.ods.chart import read_chart
from deskcheck_excel_charts.readers.ods.styles import Styles
from deskcheck_excel_charts.readers.ods.table import Table
from deskcheck_excel_charts.readers.ranges import Area
from deskcheck_excel_charts.readers.stacking import Layer, chart_layer, picture_fill

_GENERATOR = re.compile(r"([^/]*)/?([^$ ]*)")
_DRAWN: Final = ("frame", "custom-shape", "rect", "ellipse", "circle")
_SHAPE_BLUE: Final = "#729FCF"


class OpenDocument(Book):
    """A spreadsheet as Calc saves it."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._archive = archive = Archive(data)
        content = Node(archive.xml("content.xml"))
        if not (body := content / "body" / "spreadsheet"):
            raise Malformed("it is an OpenDocument file, but no spreadsheet")
        self._automatic = content / "automatic-styles"
        self._styles = Styles(self._automatic)
        self._tables = {t.get("name") or "": Table(t, self._styles) for t in body.children("table")}
        self.sheets = tuple(self._tables)
        generator = read_part(archive, "meta.xml") / "meta" / "generator"
        if (match := _GENERATOR.match(generator.text)) and match[1]:
            self.saved_by = Writer(match[1], match[2])
        self._stack({sheet: list(self._drawn_on(sheet)) for sheet in self.sheets})

    def appearance(self, sheet: str) -> Appearance:
        """Return how a sheet looks."""
        named = read_part(self._archive, "styles.xml") / "styles"
        return self._tables[sheet].appearance(Styles(named, self._automatic))

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden."""
        return area.sheet in self._tables and self._tables[area.sheet].grid.hides(area)

    def corner(self, sheet: str, row: int, column: int) -> tuple[float, float]:
        """Return the top left corner of a cell, in centimetres."""
        return self._tables[sheet].grid.corner(row, column)

    def _read_cells(self, sheet: str) -> Cells:
        return self._tables[sheet].cells()

    def _drawn_on(self, sheet: str) -> Iterator[Layer]:
        """Yield what lies on a sheet, from the lowest up."""
        table = self._tables[sheet]
        is_hidden = self._styles.of(table.node).get("display") == "false"
        for top, cell in sorted(_anchored(sheet, table), key=lambda a: a[0].integer("z-index")):
            x, y = self.corner(sheet, cell.top, cell.left) if cell else (0, 0)
            in_hidden_cell = cell is not None and self.hides(cell)
            for node in [top] if top.name in _DRAWN else top.descendants(*_DRAWN):
                own = styles.box(node)
                box = replace(own, x=own.x + x, y=own.y + y).rounded()
                if chart := self._chart(sheet, node, box):
                    hidden = is_tiny(box) or is_hidden or in_hidden_cell
                    yield chart_layer(replace(chart, hidden=hidden))
                elif not in_hidden_cell:
                    yield Layer(Shape(node.get("name") or "", box, self._fill(node)))

    def _chart(self, sheet: str, frame: Node, box: Box) -> Chart | None:
        folder = (frame / "object").get("href")
        part = posixpath.normpath(f"{folder}/content.xml")
        if not folder or (chart := read_chart(read_part(self._archive, part))) is None:
            return None  # a shape, or some other kind of object, such as a formula
        name = frame.get("name") or posixpath.dirname(part)
        return replace(chart, sheet=sheet, name=name, part=part, box=box)

    def _fill(self, node: Node) -> str:
        if (picture := (node / "image").get("href") or "") in self._archive:
            return picture_fill(self._archive.read(picture))
        usual = INVISIBLE if node.name == "frame" else _SHAPE_BLUE
        return styles.fill(self._styles.of(node), usual) or usual


def _anchored(sheet: str, table: Table) -> Iterator[tuple[Node, Area | None]]:
    """Yield a sheet's shapes and groups, each with the cell that it is anchored to, if any."""
    yield from ((each, None) for each in (table.node / "shapes").children())
    for rows, columns, _, holder in table.stored():
        for each in holder.children("g", "a", *_DRAWN):
            yield each, Area(sheet, rows[0], columns[0], rows[0], columns[0])

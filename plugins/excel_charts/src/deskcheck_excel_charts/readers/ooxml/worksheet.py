"""One sheet of a workbook, of which nothing is unpacked until it is wanted."""

from __future__ import annotations

from functools import cached_property

from msgspec import Struct

from deskcheck import limits
from deskcheck.reading import parse_xml
from deskcheck_excel_charts.readers.appearance import Grid
from deskcheck_excel_charts.readers.cells import Place
from deskcheck_excel_charts.readers.markup import Node, read_part
from deskcheck_excel_charts.readers.ooxml.grid import read_grid
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ranges import LAST_ROW, parse_cell


class Worksheet(Struct, frozen=True, dict=True):
    """A sheet: its part of the package, whether its tab is hidden, and whether a Mac saved it."""

    package: Package
    name: str
    part: str
    hidden: bool
    mac: bool

    @cached_property
    def xml(self) -> bytes:
        """Its markup, to be searched where it would take too long to parse."""
        return self.package.as_utf8(self.part)

    @cached_property
    def root(self) -> Node:
        """The same, parsed."""
        return Node(parse_xml(self.xml))

    @cached_property
    def grid(self) -> Grid:
        """The sizes of its columns and rows, in EMU."""
        return read_grid(self.xml, mac=self.mac)

    @cached_property
    def tables(self) -> list[Node]:
        """Its tables."""
        return [read_part(self.package, part) for part in self.package.linked(self.part, "table")]

    @cached_property
    def cell_nodes(self) -> dict[Place, Node]:
        """Each cell that is stored. One that names no place follows the last."""
        found, row = {}, 0
        for line in (self.root / "sheetData").children("row"):
            row, column = min(max(line.integer("r", default=row + 1), 1), LAST_ROW), 0
            for cell in line.children("c"):
                place = parse_cell(cell.get("r") or "") or (row, column + 1)
                found[place], column = cell, place[1]
        return found

    def check_size(self) -> None:
        """Raise `OverLimit` if it is too long for its cells to be read."""
        limits.DOCUMENT_SIZE.check(self.package.size(self.part), f"the sheet {self.name!r}")

    def style(self, row: int, column: int) -> int:
        """Return the index of a cell's style. If it is not stored, its row or column gives that."""
        if cell := self.cell_nodes.get((row, column)):
            return cell.integer("s")
        for line in (self.root / "sheetData").children():
            if line.get("s") and line.integer("r") == row:
                return line.integer("s")
        for span in (self.root / "cols").children():
            if span.integer("min") <= column <= span.integer("max"):
                return span.integer("style")
        return 0

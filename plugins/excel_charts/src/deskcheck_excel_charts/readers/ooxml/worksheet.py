"""One sheet of a workbook, of which nothing is unpacked until it is wanted."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Final

from lxml.etree import _Element
from msgspec import Struct

from deskcheck import limits
from deskcheck.reading import parse_xml
from deskcheck_excel_charts.readers.appearance import Grid, Sizes, Span
from deskcheck_excel_charts.readers.cells import Place
from deskcheck_excel_charts.readers.markup import Node, read_part, to_number
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.theme import EMU_PER_POINT
from deskcheck_excel_charts.readers.ranges import LAST_ROW, parse_cell

EMU_PER_CM: Final = 360_000
_ABSURD: Final = 1e9

_PREFIX = re.compile(rb"<(\w+:)?worksheet\b")
_ATTRIBUTE = re.compile(rb"""\s(\w+)\s?=\s?["']([^"']*)["']""")


class Worksheet(Struct, frozen=True, dict=True):
    """A sheet: its part of the package, and whether its tab is hidden."""

    package: Package
    name: str
    part: str
    hidden: bool

    @property
    def mac(self) -> bool:
        """Whether Excel for the Mac saved it."""
        return self.package.is_saved_by("Macintosh")

    @cached_property
    def xml(self) -> bytes:
        """Its markup, to be searched where it would take too long to parse."""
        return self.package.as_utf8(self.part)

    @cached_property
    def root(self) -> Node:
        """Its markup, parsed."""
        return Node(parse_xml(self.xml))

    @cached_property
    def grid(self) -> Grid:
        """The sizes of its columns and rows, in EMU."""
        grid = read_grid(self.xml, mac=self.mac)
        if not self.package.is_saved_by("LibreOffice"):
            return grid
        return grid._replace(widths=grid.widths.in_units_of(1 / self._calcs_stretch(grid)))

    def _calcs_stretch(self, grid: Grid) -> float:
        """Return how much wider Calc drew the columns, whose unit is a digit of whatever font.

        Unlike Excel, it states where each chart ends both by a cell and in EMU.
        """
        for part in self.package.linked(self.part, "drawing"):
            for anchor in read_part(self.package, part).children("twoCellAnchor"):
                frame, end = anchor / "graphicFrame" / "xfrm", anchor / "to"
                column, offset = (to_number((end / name).text) or 0 for name in ("col", "colOff"))
                right = (frame / "off").integer("x") + (frame / "ext").integer("cx")
                if right > offset and (taken := grid.widths.start(int(column) + 1)) > 0:
                    return (right - offset) / taken
        return 1

    @cached_property
    def tables(self) -> list[Node]:
        """Its tables."""
        return [read_part(self.package, part) for part in self.package.linked(self.part, "table")]

    @cached_property
    def cell_styles(self) -> dict[Place, int]:
        """The index of the style of each cell that is stored."""
        return {place: Node(cell).integer("s") for place, cell in self.stored()}

    def stored(self) -> Iterator[tuple[Place, _Element]]:
        """Yield each cell, from a tree that is not kept. One with no place follows the last."""
        row = 0
        for line in parse_xml(self.xml).iterfind("{*}sheetData/{*}row"):
            row, column = min(max(Node(line).integer("r", default=row + 1), 1), LAST_ROW), 0
            for cell in line.iterchildren("{*}c"):
                place = parse_cell(cell.get("r", "")) or (row, column + 1)
                column = place[1]
                yield place, cell

    def check_size(self) -> None:
        """Raise `OverLimit` if it is too long for its cells to be read."""
        limits.DOCUMENT_SIZE.check(self.package.size(self.part), f"the sheet {self.name!r}")

    def style(self, row: int, column: int) -> int:
        """Return the index of a cell's style. If it is not stored, its row or column gives that."""
        if (row, column) in self.cell_styles:
            return self.cell_styles[row, column]
        for line in (self.root / "sheetData").children():
            if line.get("s") and line.integer("r") == row:
                return line.integer("s")
        for span in (self.root / "cols").children():
            if span.integer("min") <= column <= span.integer("max"):
                return span.integer("style")
        return 0


def read_grid(xml: bytes, *, mac: bool = False) -> Grid:
    """Read the sizes of a sheet's columns and rows, in EMU, by searching for their few tags.

    A column's width is stored in digits of the workbook's font. This takes a digit to be as wide
    as in the usual fonts at 100% scaling: 7 pixels of 1/96 inch, or on a Mac 6 of 1/72.
    """
    digit, pixel = (6, EMU_PER_POINT) if mac else (7, 9525)

    def width(digits: float) -> float:
        return int(min(digits, 256) * digit + 0.5) * pixel

    head = xml[: max(xml.find(b"sheetData"), 0)]
    usual = next(_tags(head, b"sheetFormatPr"), {})
    usual_width = width(
        usual.get("defaultColWidth") or (usual.get("baseColWidth") or 8) + 5 / digit
    )
    if not mac and "defaultColWidth" not in usual:
        usual_width = math.ceil(usual_width / (8 * pixel)) * 8 * pixel  # Windows rounds it up
    spans = []
    for tag in _tags(head, b"col"):
        first, size = int(tag.get("min", 1)), width(tag["width"]) if "width" in tag else usual_width
        spans.append(Span(first, int(tag.get("max", first)), 0 if tag.get("hidden") else size))
    usual_height = (usual.get("defaultRowHeight") or 15) * EMU_PER_POINT
    heights = Sizes(sorted(_row_spans(xml, usual_height)), usual_height)
    return Grid(Sizes(sorted(spans), usual_width), heights)


def _row_spans(xml: bytes, usual: float) -> Iterator[Span]:
    if b" ht=" not in xml and b" hidden=" not in xml:
        return
    for tag in _tags(xml, b"row", holding=rb"[^<>]*? (?:ht|hidden)="):
        height = tag["ht"] * EMU_PER_POINT if "ht" in tag else usual
        row = int(tag.get("r", 1))
        if height != usual or tag.get("hidden"):
            yield Span(row, row, 0 if tag.get("hidden") else height)


def _tags(xml: bytes, name: bytes, *, holding: bytes = b"") -> Iterator[dict[str, float]]:
    """Yield the numeric attributes of each tag of a name."""
    prefix = (root[1] or b"") if (root := _PREFIX.search(xml, 0, 4096)) else b""
    for tag in re.findall(rb"<%s%s(?=\s)(?=%s)[^<>]*" % (prefix, name, holding), xml):
        found = {
            key.decode(): 1.0 if value == b"true" else to_number(value.decode("latin-1"))
            for key, value in _ATTRIBUTE.findall(tag)
        }
        yield {key: n for key, n in found.items() if n is not None and 0 <= n < _ABSURD}

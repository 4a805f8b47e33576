"""The formatting of a workbook's cells."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Final

from msgspec.structs import replace

from deskcheck_excel_charts.readers.appearance import BASIC_COLOURS, BLACK, WHITE, Appearance, Look
from deskcheck_excel_charts.readers.cells import Place
from deskcheck_excel_charts.readers.markup import NOTHING, Node
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.theme import EMU_PER_POINT
from deskcheck_excel_charts.readers.ooxml.worksheet import Worksheet, read_grid
from deskcheck_excel_charts.readers.ranges import Area, parse_block, parse_cell

_BUILT_IN_FORMATS: Final = {
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    9: "0%",
    10: "0.00%",
    14: "mm-dd-yy",
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    22: "m/d/yy h:mm",
    **dict.fromkeys((18, 19, 20, 21, 45, 46, 47), "h:mm"),
    **dict.fromkeys((*range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd"),  # East Asian dates
}
_INDEXED: Final = dict(enumerate([*BASIC_COLOURS.values()] * 2))
_PALETTE_SIZE: Final = 64

# A long sheet is searched, and not parsed, if it has only cells as the usual programs write them.
_UNUSUAL = re.compile(rb'<c(?! r="\w++"(?: s="\d++")?+(?: t="\w++")?+/?>)[\s/>]')
_STYLED = re.compile(rb'" s="(\d{1,9})"')


class CellStyles:
    """A workbook's cell styles, each known by its index."""

    def __init__(self, package: Package) -> None:
        self._theme = package.theme
        styles = package.follow(package.main, "styles")
        own = {f.integer("numFmtId"): f.get("formatCode") for f in (styles / "numFmts").children()}
        self._codes = {**_BUILT_IN_FORMATS, **own}
        self._fonts, self._fills, self._styles, self._overlays = (
            dict(enumerate((styles / name).children()))
            for name in ("fonts", "fills", "cellXfs", "dxfs")
        )

    def number_format(self, index: int) -> str:
        """Return a style's format code."""
        style = self._styles.get(index, NOTHING)
        return self._codes.get(style.integer("numFmtId")) or "General"

    def fill(self, index: int) -> str | None:
        """Return what a style fills a cell with, if anything."""
        fill = self._fills.get(self._styles.get(index, NOTHING).integer("fillId"), NOTHING)
        kind = (fill / "patternFill").get("patternType") or "none"
        if kind == "solid":
            return self._theme.cell_colour(fill / "patternFill" / "fgColor") or "pattern"
        return "gradient" if fill / "gradientFill" else None if kind == "none" else "pattern"

    @cached_property
    def has_fills(self) -> bool:
        """Whether any style has a fill."""
        return any(map(self.fill, self._styles))

    def appearance(self, sheet: Worksheet) -> Appearance:
        """Return how a sheet looks. A conditional format is taken to apply to all its cells."""
        look = cache(self._look)
        own = {place: look(index) for place, index in _styled(sheet)}
        if b"conditionalFormatting" in sheet.xml or b"tablePart" in sheet.xml:
            own = {place: own.get(place, look(0)) for place in sheet.cell_styles}
            self._lay_over(own, sheet)
        grid = read_grid(sheet.xml) if sheet.mac else sheet.grid  # widths are judged as on Windows
        widths, heights = (sizes.in_units_of(EMU_PER_POINT) for sizes in grid)
        return Appearance(widths, heights, own, look(0), sheet.hidden)

    def _look(self, index: int) -> Look:
        style = self._styles.get(index, NOTHING)
        font = self._fonts.get(style.integer("fontId"), NOTHING)
        return Look(
            self._colour(font / "color", BLACK),
            self._background(self._fills.get(style.integer("fillId"), NOTHING)),
            (font / "sz").number(),
            self.number_format(index),
        )

    def _background(self, fill: Node) -> str | None:
        """Return the one colour behind a cell's text, or None if there are several."""
        kind = (fill / "patternFill").get("patternType") or "none"
        if kind == "solid":
            return self._colour(fill / "patternFill" / "fgColor", BLACK)
        return WHITE if kind == "none" and not fill / "gradientFill" else None

    def _colour(self, colour: Node, automatic: str | None) -> str | None:
        index = colour.integer("indexed", default=_PALETTE_SIZE)
        usual = _INDEXED.get(index) if index < _PALETTE_SIZE else automatic
        return self._theme.cell_colour(colour) or usual

    def _lay_over(self, looks: dict[Place, Look], sheet: Worksheet) -> None:
        """Apply a sheet's tables, whose styles may fill their headers, and then its rules."""

        def covered(blocks: str | None) -> Iterator[tuple[Place, Area]]:
            for area in filter(None, (parse_block("", each) for each in (blocks or "").split())):
                cells = area.cells() if area.size < len(looks) else looks
                yield from ((cell, area) for cell in cells if cell in looks and area.holds(cell))

        for table in sheet.tables:
            for cell, area in covered(table.get("ref")):
                if cell[0] == area.top and looks[cell].fill == WHITE:
                    looks[cell] = replace(looks[cell], fill=None)
        for group in sheet.root.children("conditionalFormatting"):
            if rule := next((each for each in group.children() if each.get("dxfId")), None):
                overlay = self._overlays.get(rule.integer("dxfId"), NOTHING)
                for cell, _ in covered(group.get("sqref")):
                    looks[cell] = self._overlaid(looks[cell], overlay)

    def _overlaid(self, look: Look, overlay: Node) -> Look:
        pattern = overlay / "fill" / "patternFill"
        return Look(
            self._colour(overlay / "font" / "color", look.colour),
            self._colour(pattern / "bgColor" or pattern / "fgColor", look.fill),
            look.size,
            (overlay / "numFmt").get("formatCode") or look.number_format,
        )


def _styled(sheet: Worksheet) -> Iterator[tuple[Place, int]]:
    """Yield the cells that may have a style of their own, with its index."""
    xml = sheet.xml
    if b"<sheetData>" not in xml or _UNUSUAL.search(xml):
        yield from sheet.cell_styles.items()
        return
    for style in _STYLED.finditer(xml):
        tag = xml[xml.rfind(b"<", 0, style.start()) : style.start()].decode("latin-1")
        if place := parse_cell(tag.removeprefix('<c r="')):
            yield place, int(style[1])

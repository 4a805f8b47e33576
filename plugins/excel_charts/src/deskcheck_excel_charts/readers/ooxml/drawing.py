"""What lies on a sheet or a slide: charts, shapes and pictures, alone or in groups."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_excel_charts.readers.appearance import Grid
from deskcheck_excel_charts.readers.book import is_tiny
from deskcheck_excel_charts.readers.markup import Node, read_part, to_number
from deskcheck_excel_charts.readers.model import INVISIBLE, NOWHERE, Box, Chart, Shape, TextBox
from deskcheck_excel_charts.readers.ooxml import chartex, classic
from deskcheck_excel_charts.readers.ooxml.context import Context, rich_text
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.theme import Theme
from deskcheck_excel_charts.readers.ooxml.worksheet import EMU_PER_CM, Worksheet
from deskcheck_excel_charts.readers.ranges import LAST_COLUMN, LAST_ROW, letters
from deskcheck_excel_charts.readers.stacking import Layer, chart_layer, picture_fill

_HOLLOW = re.compile("line|arc|frame|donut|brace|bracket|connector", re.IGNORECASE)
"""The preset shapes that leave their middle open, whatever their fill."""
_HALF_OPAQUE: Final = 50_000
_ANCHORS: Final = ("twoCellAnchor", "oneCellAnchor", "absoluteAnchor")
_SHAPES: Final = ("graphicFrame", "sp", "pic", "grpSp")
_CHART_LINKS: Final = ("chart", "chartEx")


class _Anchored(NamedTuple):
    """A chart's frame or a shape, with its place on the sheet in centimetres."""

    node: Node
    box: Box
    cell: str | None
    hidden: bool

    @property
    def identity(self) -> Node:
        """The element that holds its name and ids."""
        return self.node.first / "cNvPr"


def read_layers(sheet: Worksheet) -> Iterator[Layer]:
    """Yield what lies on a sheet, from the lowest up."""
    package = sheet.package
    part = next(iter(package.linked(sheet.part, "drawing")), None)
    # A drawing that is linked but that the sheet does not use is never shown.
    if part is None or not re.search(rb"drawing\s", sheet.xml):
        return
    for shape in _sheet_shapes(read_part(package, part), sheet.grid):
        frame = shape.node / "graphic" / "graphicData" / "chart"
        link = package.links(part).get(frame.get("id") or "")
        if link and link.kind in _CHART_LINKS:
            yield chart_layer(_chart(sheet, link.part, shape))
            for inner in package.linked(link.part, "chartUserShapes")[:1]:
                inside = _chart_shapes(read_part(package, inner), shape)
                yield from (_layer(sheet, inner, each) for each in inside if not each.hidden)
        elif not shape.hidden:
            yield _layer(sheet, part, shape)


def _chart(sheet: Worksheet, part: str, frame: _Anchored) -> Chart:
    fills_window = b"chartsheet" in sheet.xml[:512]
    return replace(
        _chart_part(sheet.package, part),
        sheet=sheet.name,
        name=frame.identity.get("name") or "",
        uid=frame.identity.extension("creationId").get("id"),
        hidden=sheet.hidden or frame.hidden or (is_tiny(frame.box) and not fills_window),
        cell=frame.cell,
        box=NOWHERE if is_tiny(frame.box) and fills_window else frame.box,
    )


def _layer(sheet: Worksheet, part: str, shape: _Anchored) -> Layer:
    node, theme = shape.node, sheet.package.theme
    fill = _picture(sheet.package, part, node) if node.name == "pic" else _fill(theme, node)
    plain = Shape(shape.identity.get("name") or "", shape.box, fill)
    if not (text := rich_text(node / "txBody")):
        return Layer(plain)
    ink = theme.colour((node / "style" / "fontRef").first) or theme.named("tx1")
    fonts = tuple(
        replace(font, colour=font.colour or ink, fill=font.fill or fill)
        for font in theme.fonts(node / "txBody")
    )
    return Layer(plain, TextBox(sheet.name, text, shape.box, fonts))


def _fill(theme: Theme, node: Node) -> str:
    if _HOLLOW.search((node / "spPr" / "prstGeom").get("prst") or ""):
        return INVISIBLE
    style = node / "style" / "fillRef"
    styled = theme.colour(style.first) if style.integer("idx") else None
    return theme.fill(node / "spPr") or styled or INVISIBLE


def _picture(package: Package, part: str, node: Node) -> str:
    blip = node / "blipFill" / "blip"
    link = package.links(part).get(blip.get("embed") or "")
    if not link or (blip / "alphaModFix").integer("amt", default=_HALF_OPAQUE) < _HALF_OPAQUE:
        return INVISIBLE
    return picture_fill(package.read(link.part))


def _sheet_shapes(drawing: Node, grid: Grid) -> Iterator[_Anchored]:
    """Yield the shapes of a sheet's drawing, those in groups too."""
    for anchor in _chosen(drawing, _ANCHORS):
        row, column = _cell(anchor / "from")
        cell = f"{letters(column)}{row}" if anchor / "from" else None
        for node in _chosen(anchor, _SHAPES):
            yield from _ungrouped(_Anchored(node, _anchored(anchor, grid), cell, hidden=False))


def _chart_shapes(drawing: Node, chart: _Anchored) -> Iterator[_Anchored]:
    """Yield the shapes drawn inside a chart."""
    for anchor in drawing.children("relSizeAnchor", "absSizeAnchor"):
        x, y, right, bottom = (
            _number_in(anchor / end / axis) for end in ("from", "to") for axis in "xy"
        )
        box = chart.box.part(Box(x, y, right - x, bottom - y))
        if size := anchor / "ext":
            width, height = ((size.number(name) or 0) / EMU_PER_CM for name in ("cx", "cy"))
            box = Box(box.x, box.y, width, height)
        for node in _chosen(anchor, _SHAPES):
            yield from _ungrouped(_Anchored(node, box, None, chart.hidden))


def _chosen(parent: Node, names: tuple[str, ...]) -> Iterator[Node]:
    """Yield children, and what `mc:Choice` offers. A fallback is only for older programs."""
    for child in parent.children("AlternateContent", *names):
        yield from (child / "Choice").children(*names) if child.name not in names else [child]


def _ungrouped(shape: _Anchored) -> Iterator[_Anchored]:
    hidden = shape.hidden or shape.identity.flag("hidden")
    if shape.node.name != "grpSp":
        yield shape._replace(box=shape.box.rounded(), hidden=hidden)
        return
    space = _transform(shape.node / "grpSpPr" / "xfrm", "chOff", "chExt")
    width, height = max(space.width, 1), max(space.height, 1)
    for node in _chosen(shape.node, _SHAPES):
        own = _transform(node / "xfrm" or (node / "spPr" or node / "grpSpPr") / "xfrm")
        x, y = (own.x - space.x) / width, (own.y - space.y) / height
        box = shape.box.part(Box(x, y, own.width / width, own.height / height))
        yield from _ungrouped(_Anchored(node, box, None, hidden))


def _transform(node: Node, offset: str = "off", extent: str = "ext") -> Box:
    parts = ((offset, "x"), (offset, "y"), (extent, "cx"), (extent, "cy"))
    return Box(*((node / child).number(name) or 0 for child, name in parts))


def _anchored(anchor: Node, grid: Grid) -> Box:
    stated = _transform(anchor, "pos")
    x, y = _point(anchor / "from", grid) if anchor / "from" else (stated.x, stated.y)
    width, height = stated.width, stated.height
    if anchor / "to":
        right, bottom = _point(anchor / "to", grid)
        width, height = right - x, bottom - y
    return Box(*(length / EMU_PER_CM for length in (x, y, width, height)))


def _cell(marker: Node) -> tuple[int, int]:
    row, column = (max(int(_number_in(marker / name)), 0) + 1 for name in ("row", "col"))
    return min(row, LAST_ROW), min(column, LAST_COLUMN)


def _point(marker: Node, grid: Grid) -> tuple[float, float]:
    x, y = grid.corner(*_cell(marker))
    return x + _number_in(marker / "colOff"), y + _number_in(marker / "rowOff")


def _number_in(node: Node) -> float:
    return to_number(node.text) or 0


def _chart_part(package: Package, part: str) -> Chart:
    """Read one chart, without its place."""
    space = read_part(package, part)
    if space.name != "chartSpace":
        raise Malformed(f"{part} is not a chart")
    limits.PARTS.of("series").check(sum(1 for _ in space.descendants("ser", "series")), part)
    theme = package.theme.overridden(package.follow(part, "themeOverride"), space / "clrMapOvr")
    is_calcs = package.in_calc and package.is_saved_by("LibreOffice")
    context = Context(space, theme, package.names, is_calcs)
    if space / "chartData":
        return replace(chartex.read_chart(context, package.follow(part, "chartStyle")), part=part)
    return replace(classic.read_chart(context), part=part)


def read_loose_charts(data: bytes) -> tuple[Chart, ...]:
    """Read a chart template's one chart, or those on a deck's slides."""
    package = Package(data)
    slides = package.linked(package.main, "slide")
    on_slides = [part for slide in slides for part in package.linked(slide, *_CHART_LINKS)]
    return tuple(_chart_part(package, p) for p in (on_slides if slides else [package.main]))

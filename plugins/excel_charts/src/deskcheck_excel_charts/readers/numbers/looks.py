"""The colours and fonts of a Numbers chart, and what lies over it."""

from __future__ import annotations

import math
from typing import Any, Final

from deskcheck_excel_charts.readers.appearance import CM_PER_POINT
from deskcheck_excel_charts.readers.colours import to_hex, translucent
from deskcheck_excel_charts.readers.model import INVISIBLE, Box, Font, Line, Shape
from deskcheck_excel_charts.readers.numbers.archives import Message, Objects

_RGB: Final = 1
_NO_STROKE: Final = 2


def box_of(drawable: Message) -> Box:
    """Return the place of a `DrawableArchive`."""
    place, size = drawable.geometry.position, drawable.geometry.size
    lengths = (place.x, place.y, size.width, size.height)
    return Box(*(n * CM_PER_POINT if math.isfinite(n) else 0 for n in lengths)).rounded()


def colour(archive: Message, opacity: float = 1) -> str | None:
    """Read a `Color`."""
    shares = (archive.r, archive.g, archive.b)
    if archive.model != _RGB or not all(map(math.isfinite, shares)):
        return None
    return translucent(to_hex(shares), archive.a * opacity)


def fill(archive: Message | None, opacity: float = 1) -> str | None:
    """Read a `FillArchive`. An empty one is no fill."""
    if archive is None:
        return None
    if archive.HasField("color"):
        return colour(archive.color, opacity)
    if archive.HasField("gradient"):
        return translucent("gradient", opacity)
    return translucent("picture", opacity) if archive.HasField("image") else INVISIBLE


def line(stroke: Message | None, opacity: float = 1) -> Line:
    """Read a `StrokeArchive`."""
    if stroke is None:
        return Line()
    is_drawn = stroke.pattern.type != _NO_STROKE
    return Line(colour(stroke.color, opacity) if is_drawn else INVISIBLE)


def font(objects: Objects, chart: Message, settings: dict[str, Any], *uses: str) -> Font | None:
    """Return the font that a style gives to the first of these uses that it names."""
    indexes = (settings.get(f"{use}paragraphstyleindex") for use in uses)
    index = next((each for each in indexes if each is not None), -1)
    if not 0 <= index < len(chart.paragraph_styles):
        return None
    style = chart.paragraph_styles[index]
    found = objects.inherited(style, "ParagraphStyleArchive", lambda each: each.char_properties)
    ink = fill(found.get("tsd_fill")) or ("font_color" in found and colour(found["font_color"]))
    return Font(size=found.get("font_size"), colour=ink or None)


def neighbours(objects: Objects, drawable: Message) -> tuple[tuple[Shape, ...], tuple[Shape, ...]]:
    """Return the filled shapes and the pictures that lie below a chart, and those above it."""
    sheet, own = objects.follow(drawable.super.parent, "SheetArchive"), box_of(drawable.super)
    if sheet is None:
        return (), ()
    found = objects.inherited(sheet.style, "SheetStyleArchive", lambda each: each.sheet_properties)
    paper = fill(found.get("fill")) or INVISIBLE
    sides = [[Shape("the sheet", own, paper)] * (paper != INVISIBLE)]
    for reference in sheet.drawable_infos:
        if objects.follow(reference, "ChartDrawableArchive") == drawable:
            sides.append([])
        elif (shape := _shape(objects, reference)) and shape.box.overlaps(own):
            sides[-1] += [shape] * (shape.fill != INVISIBLE)
    return (tuple(sides[0]), tuple(sides[-1])) if len(sides) > 1 else ((), ())


def _shape(objects: Objects, reference: Message) -> Shape | None:
    if picture := objects.follow(reference, "ImageArchive"):
        return Shape("", box_of(picture.super), "picture")
    if not (info := objects.follow(reference, "ShapeInfoArchive")):
        return None
    found = objects.inherited(info.super.style, "ShapeStyleArchive", lambda s: s.shape_properties)
    paint = fill(found.get("fill"), found.get("opacity", 1))
    return Shape("", box_of(info.super.super), paint or INVISIBLE)

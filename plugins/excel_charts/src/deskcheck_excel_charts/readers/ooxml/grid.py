"""The widths of a sheet's columns and the heights of its rows, in EMU.

A sheet can be far too long to parse for these few tags, so they are searched for.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Final

from deskcheck_excel_charts.readers.appearance import Grid, Sizes, Span
from deskcheck_excel_charts.readers.markup import to_number
from deskcheck_excel_charts.readers.ooxml.theme import EMU_PER_POINT

EMU_PER_CM: Final = 360_000
_ABSURD: Final = 1e9

_PREFIX = re.compile(rb"<(\w+:)?worksheet\b")
_ATTRIBUTE = re.compile(rb"""\s(\w+)\s?=\s?["']([^"']*)["']""")


def read_grid(xml: bytes, *, mac: bool = False) -> Grid:
    """Read a worksheet's sizes.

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

"""Stand-ins for fonts: valid files with the right names and versions, and no letters."""

from __future__ import annotations

import io
from functools import cache
from typing import Any

_MADE = 3_800_000_000  # in seconds since 1904; a fixed date keeps the files the same each time


@cache
def font_file(family: str, version: float, *names: str) -> bytes:
    """Return a font with one PostScript name, or a collection with several."""
    from fontTools.ttLib import TTCollection  # type: ignore[import-untyped]

    fonts = [_font(family, version, name) for name in names]
    collection = TTCollection()
    collection.fonts = fonts
    buffer = io.BytesIO()
    (collection if len(fonts) > 1 else fonts[0]).save(buffer)
    return buffer.getvalue()


def _font(family: str, version: float, name: str) -> Any:
    from fontTools.fontBuilder import FontBuilder  # type: ignore[import-untyped]
    from fontTools.pens.ttGlyphPen import TTGlyphPen  # type: ignore[import-untyped]

    builder = FontBuilder(unitsPerEm=1000)
    builder.updateHead(fontRevision=version, created=_MADE, modified=_MADE)
    builder.setupGlyphOrder([".notdef"])
    builder.setupCharacterMap({})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph()})
    builder.setupHorizontalMetrics({".notdef": (500, 0)})
    builder.setupHorizontalHeader()
    style = name.partition("-")[2] or "Regular"
    builder.setupNameTable({"familyName": family, "styleName": style, "psName": name})
    builder.setupPost()
    return builder.font

"""Fonts: the faces in a file, and which of them macOS has switched off."""

from __future__ import annotations

import io
from typing import Any
from urllib.parse import unquote

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import parse_json, parsing
from deskcheck_installers.macos.readers.plists import Fields, flag, read_fields, rows

_DESKTOP_FORMATS = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")
_POSTSCRIPT_NAME = 6


class Face(Struct, frozen=True):
    """One typeface. Two with the same PostScript name are duplicates.

    Attributes:
        name: Its PostScript name.
        family: The family that Font Book lists it under.
        version: As the font has it: release 4.1 of Inter says `4.001`.
        variable: Whether it has axes of variation.
    """

    name: str
    family: str
    version: str
    variable: bool


class Activation(Struct, frozen=True):
    """Whether a face is switched on. An empty name stands for all the faces in the file."""

    path: str
    name: str
    enabled: bool


def read_faces(data: bytes) -> list[Face]:
    """Read a TrueType, OpenType or web font, or a collection."""
    from fontTools.ttLib import TTFont  # type: ignore[import-untyped]

    count = int.from_bytes(data[8:12]) if data.startswith(b"ttcf") else 1
    limits.PARTS.of("faces").check(count, "the collection")
    if not count:
        raise Malformed("the collection is empty")
    with parsing("a font"):
        fonts = (TTFont(io.BytesIO(data), fontNumber=n, lazy=True) for n in range(count))
        return [_face(font, len(data)) for font in fonts]


def read_desktop_faces(data: bytes) -> list[Face]:
    """Read a font as macOS would install it. Any other file, a web font included, has no face."""
    try:
        return read_faces(data) if data.startswith(_DESKTOP_FORMATS) else []
    except Malformed:
        return []


def read_font_report(data: bytes) -> list[Activation]:
    """Read what `system_profiler -json SPFontsDataType` prints."""
    report = parse_json(data)
    if not isinstance(report, dict) or "SPFontsDataType" not in report:
        raise Malformed("it is not a report on fonts")
    return [
        Activation(
            path=file.text("path"),
            name=face.text("_name"),
            enabled=False not in (flag(file.get("enabled")), flag(face.get("enabled"))),
        )
        for file in rows(report["SPFontsDataType"])
        for face in file.rows("typefaces") or [Fields()]
    ]


def read_disabled_fonts(data: bytes) -> list[Activation]:
    """Read `com.apple.FontRegistry.user.plist`, which lists only what is switched off."""
    urls = read_fields(data).texts("DisabledFonts")
    parts = (url.removeprefix("file://").partition("#postscript-name=") for url in urls)
    return [
        Activation(unquote(path.removeprefix("localhost")), unquote(name), enabled=False)
        for path, _, name in parts
    ]


def _face(font: Any, file_size: int) -> Face:
    # fontTools would miss a cut in the tables that we do not open, except in WOFF2.
    ends = (table.offset + table.length for table in font.reader.tables.values())
    if font.flavor != "woff2" and max(ends) > file_size:
        raise Malformed("the font is cut short")
    return Face(
        name=font["name"].getDebugName(_POSTSCRIPT_NAME) or "",
        family=font["name"].getBestFamilyName() or "",
        version=f"{font['head'].fontRevision:.3f}",
        variable="fvar" in font,
    )

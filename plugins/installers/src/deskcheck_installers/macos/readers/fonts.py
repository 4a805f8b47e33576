"""Fonts: the faces in a file, and which of them macOS has switched off."""

from __future__ import annotations

import struct
from urllib.parse import unquote

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import parse_json
from deskcheck_installers.macos.readers import sfnt
from deskcheck_installers.macos.readers.plists import (
    dictionaries,
    flag,
    read_dictionary,
    text,
    texts,
)

_FAMILY_NAMES = (21, 16, 1)  # the most specific first
_POSTSCRIPT_NAME = 6
_MAC, _WINDOWS = 1, 3
_ENGLISH = {(_MAC, 0), (_WINDOWS, 0x409)}
_LONGEST_NAME = 254  # in bytes: the format allows a PostScript name 127 characters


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
    try:
        faces = [_face(tables) for tables in sfnt.faces_in(data)]
    except struct.error:
        raise Malformed("the font is cut short") from None
    if not faces:
        raise Malformed("the collection is empty")
    return faces


def read_desktop_faces(data: bytes) -> list[Face]:
    """Read a font as macOS would install it. Any other file, a web font included, has no face."""
    try:
        return read_faces(data) if data.startswith(sfnt.DESKTOP_FORMATS) else []
    except Malformed:
        return []


def read_font_report(data: bytes) -> list[Activation]:
    """Read what `system_profiler -json SPFontsDataType` prints."""
    report = parse_json(data)
    if not isinstance(report, dict) or "SPFontsDataType" not in report:
        raise Malformed("it is not a report on fonts")
    return [
        Activation(
            path=text(file.get("path")),
            name=text(face.get("_name")),
            enabled=False not in (flag(file.get("enabled")), flag(face.get("enabled"))),
        )
        for file in dictionaries(report["SPFontsDataType"])
        for face in dictionaries(file.get("typefaces")) or [{}]
    ]


def read_disabled_fonts(data: bytes) -> list[Activation]:
    """Read `com.apple.FontRegistry.user.plist`, which lists only what is switched off."""
    urls = texts(read_dictionary(data).get("DisabledFonts"))
    parts = (url.removeprefix("file://").partition("#postscript-name=") for url in urls)
    return [
        Activation(unquote(path.removeprefix("localhost")), unquote(name), enabled=False)
        for path, _, name in parts
    ]


def _face(tables: sfnt.Tables) -> Face:
    if not tables.keys() >= {b"head", b"name"}:
        raise Malformed("the font lacks its header or its names")
    (revision,) = struct.unpack_from(">4xi", tables[b"head"])
    names = _names(tables[b"name"])
    return Face(
        name=names.get(_POSTSCRIPT_NAME, ""),
        family=next(filter(None, map(names.get, _FAMILY_NAMES)), ""),
        version=f"{revision / 0x10000:.3f}",
        variable=b"fvar" in tables,
    )


def _names(table: memoryview) -> dict[int, str]:
    """Return the names that we use by their numbers, each in English if it is there."""
    count, strings = struct.unpack_from(">2x2H", table)
    names: dict[int, str] = {}
    for platform, _, language, number, length, offset in sfnt.rows(">6H", table, 6, count):
        is_better = number not in names or (platform, language) in _ENGLISH
        if is_better and number in {*_FAMILY_NAMES, _POSTSCRIPT_NAME}:
            stored = table[strings + offset :][: min(length, _LONGEST_NAME)]
            names[number] = str(stored, "mac-roman" if platform == _MAC else "utf-16-be", "replace")
    return names

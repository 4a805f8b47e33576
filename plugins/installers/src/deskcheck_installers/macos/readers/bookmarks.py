"""Bookmarks: how macOS remembers a file.

The layout is little-endian: a header, then typed items and a table of their keys.
"""

from __future__ import annotations

import struct

from deskcheck import Malformed, limits

_PATH = 0x1004
_ENTRY = struct.Struct("<2I4x")


def read_bookmark(data: bytes) -> str:
    """Return the path that a bookmark was made for."""
    if not data.startswith((b"book", b"alis")):
        raise Malformed("it does not start as a bookmark does")
    try:
        (header,) = struct.unpack_from("<I", data, 12)
        return _path(data[header:])
    except struct.error:
        raise Malformed("the bookmark is cut short") from None


def _path(body: bytes) -> str:
    (table,) = struct.unpack_from("<I", body)
    (count,) = struct.unpack_from("<I", body, table + 16)
    entries = (_ENTRY.unpack_from(body, table + 20 + _ENTRY.size * n) for n in range(count))
    if (names := next((place for key, place in entries if key == _PATH), None)) is None:
        raise Malformed("the bookmark holds no path")
    path = ""
    for (place,) in struct.iter_unpack("<I", _item(body, names)):
        path += "/" + _item(body, place).decode(errors="replace")
        limits.PHRASE_LENGTH.check(len(path), "the bookmark's path")
    return path


def _item(body: bytes, place: int) -> bytes:
    (length,) = struct.unpack_from("<I", body, place)
    return body[place + 8 : place + 8 + length]

"""The containers of fonts: TrueType and OpenType, their collections, and the two web formats.

Each is a directory of tables, in big-endian. Font libraries unpack those without any bound.
"""

from __future__ import annotations

import struct
import zlib
from collections.abc import Iterator

from deskcheck import Malformed, limits
from deskcheck.reading import parsing

DESKTOP_FORMATS = (b"\0\1\0\0", b"OTTO", b"true", b"ttcf")

Tables = dict[bytes, memoryview]
"""A face's tables, by their tags."""

# WOFF2 gives a well-known tag as a number. These are the ones that we read or must step over.
_WOFF2_TAGS = {1: b"head", 5: b"name", 10: b"glyf", 11: b"loca", 47: b"fvar"}
_SPELT_OUT = 63
_BROTLI_STEP = 32  # a dozen bytes can unpack to 16 MiB


def faces_in(data: bytes) -> Iterator[Tables]:
    """Yield the tables of each face in a font file.

    Raises:
        struct.error: The file is cut short.
    """
    whole = memoryview(data)
    if data.startswith(b"ttcf"):
        (count,) = struct.unpack_from(">I", data, 8)
        limits.PARTS.of("faces").check(count, "the collection")
        yield from (_plain(whole, start) for start in struct.unpack_from(f">{count}I", data, 12))
    elif data.startswith(DESKTOP_FORMATS):
        yield _plain(whole, 0)
    elif data.startswith(b"wOFF"):
        yield _woff(whole)
    elif data.startswith(b"wOF2"):
        yield _woff2(whole)
    else:
        raise Malformed("it does not start as a font does")


def span(data: memoryview, start: int, length: int) -> memoryview:
    """Return a part of a font, which must be there in full."""
    if start + length > len(data):
        raise Malformed("the font is cut short")
    return data[start : start + length]


def rows(layout: str, data: memoryview, start: int, count: int) -> Iterator[tuple[int, ...]]:
    """Yield the numbers in each row of an array."""
    return struct.iter_unpack(layout, span(data, start, count * struct.calcsize(layout)))


def _plain(data: memoryview, start: int) -> Tables:
    (count,) = struct.unpack_from(">H", data, start + 4)
    directory = rows(">4I", data, start + 12, count)
    return {tag.to_bytes(4): span(data, offset, length) for tag, _, offset, length in directory}


def _woff(data: memoryview) -> Tables:
    (count,) = struct.unpack_from(">H", data, 12)
    tables, unpacked = {}, limits.Budget(limits.UNPACKED_SIZE, "the unpacked font")
    for tag, offset, stored, length, _ in rows(">5I", data, 44, count):
        unpacked.spend(length)
        table = span(data, offset, stored)
        if stored < length:
            with parsing("a web font"):
                table = memoryview(zlib.decompressobj().decompress(table, length))
        tables[tag.to_bytes(4)] = table
    return tables


def _woff2(data: memoryview) -> Tables:
    flavour, count, stored = struct.unpack_from(">4x4s4xH6xI", data)
    if flavour == b"ttcf":
        raise Malformed("a collection of web fonts is not read")
    places, at, end = {}, 48, 0
    for _ in range(count):
        tag, length, at = _woff2_entry(data, at)
        places[tag] = (end, length)
        end += length
    body = _unpacked(span(data, at, stored))
    return {tag: span(body, *place) for tag, place in places.items()}


def _woff2_entry(data: memoryview, at: int) -> tuple[bytes, int, int]:
    """Return a table's tag, its length in the unpacked stream, and where the next entry is."""
    transform, number = divmod(span(data, at, 1)[0], 64)
    tag, at = _WOFF2_TAGS.get(number, b""), at + 1
    if number == _SPELT_OUT:
        tag, at = bytes(span(data, at, 4)), at + 4
    length, at = _base_128(data, at)
    # Transform 0 means none, except for the outlines, where it is the usual one.
    if (transform == 0) == (tag in {b"glyf", b"loca"}):
        length, at = _base_128(data, at)
    return tag, length, at


def _base_128(data: memoryview, at: int) -> tuple[int, int]:
    number = 0
    for end, byte in enumerate(data[at : at + 5], start=at + 1):
        goes_on, digit = divmod(byte, 128)
        number = number * 128 + digit
        if not goes_on:
            return number, end
    raise Malformed("a table's length has no end")


def _unpacked(stream: memoryview) -> memoryview:
    import brotli  # type: ignore[import-untyped]

    decompressor, body = brotli.Decompressor(), bytearray()
    for at in range(0, len(stream), _BROTLI_STEP):
        with parsing("a web font"):
            body += decompressor.process(stream[at : at + _BROTLI_STEP])
        limits.UNPACKED_SIZE.check(len(body), "the unpacked font")
    return memoryview(body)

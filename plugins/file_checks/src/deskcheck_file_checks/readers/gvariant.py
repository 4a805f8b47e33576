"""GLib's serialised values, and the GVDB files that hold them. Both are little-endian here.

The layouts are those of the GVariant specification, and of `gvdb-format.h` in GLib.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from msgspec import Struct

from deskcheck import limits

SIGNATURE = b"GVariant"

_NUMBERS = dict(zip("bynqiuhxtd", "?BhHiIiqQd", strict=True))
_ITEM = struct.Struct("<4xIIHcxII")  # its parent, its name's place and length, its kind, its span
_BLOOM_WORDS = (1 << 27) - 1
_NO_PARENT = 0xFFFF_FFFF


class _Type(Struct, frozen=True):
    """A type's first character, and those within it. `size` is 0 unless every value has one."""

    code: str
    alignment: int
    size: int = 0
    parts: tuple[_Type, ...] = ()


def items(data: bytes, table: slice | None = None) -> Iterator[tuple[str, str, slice]]:
    """Yield each item of a table, by default the root: its name, its kind, and where it lies.

    The kind `v` is a value, and `H` another table.
    """
    held = memoryview(data)[table or slice(*struct.unpack_from("<II", data, 16))]
    bloom, buckets = struct.unpack_from("<II", held)
    rows = list(_ITEM.iter_unpack(held[8 + 4 * ((bloom & _BLOOM_WORDS) + buckets) :]))
    room = limits.Budget(limits.DOCUMENT_SIZE, "what it holds")  # items could overlap
    for index, (*_, kind, start, end) in enumerate(rows):
        name, depth = b"", 0
        while index != _NO_PARENT:
            limits.NESTING.check(depth := depth + 1, "a name")
            index, place, length = rows[index][:3]  # noqa: PLW2901
            name = data[place : place + length] + name
        room.spend(len(name) + max(end - start, 0))
        yield name.decode(), kind.decode(), slice(start, end)


def variant(data: bytes, depth: int = 0) -> Any:
    """Read a value that is followed by its type. Tuples become lists."""
    value, _, code = data.rpartition(b"\0")
    limits.PHRASE_LENGTH.check(len(code), "a type")
    return _value(_parsed(iter(code.decode())), value, depth)


def _parsed(codes: Iterator[str]) -> _Type:
    code = next(codes, "")
    if code in _NUMBERS:
        size = struct.calcsize(_NUMBERS[code])
        return _Type(code, size, size)
    if code in {"a", "m"}:
        member = _parsed(codes)
        return _Type(code, member.alignment, parts=(member,))
    if code in {"(", "{"}:
        parts, size = [], 0
        while (part := _parsed(codes)).code not in ")}":
            parts.append(part)
            size = _aligned(size, part.alignment) + part.size
        alignment = max((part.alignment for part in parts), default=1)
        is_fixed = all(part.size for part in parts)
        return _Type(code, alignment, is_fixed * (_aligned(size, alignment) or 1), tuple(parts))
    if code not in {"s", "o", "g", "v", ")", "}"}:
        raise ValueError(f"{code!r} is no type")
    return _Type(code, 8 if code == "v" else 1)


def _value(kind: _Type, data: bytes, depth: int) -> Any:
    limits.NESTING.check(depth := depth + 1, "a value")
    match kind.code:
        case "v":
            return variant(data, depth)
        case "s" | "o" | "g":
            return data[:-1].decode()
        case "m":
            (member,) = kind.parts
            return _value(member, data if member.size else data[:-1], depth) if data else None
        case "a":
            (member,) = kind.parts
            values = [_value(member, each, depth) for each in _members(member, data)]
            return dict(values) if member.code == "{" else values
        case "(" | "{":
            fields = zip(kind.parts, _fields(kind, data), strict=True)
            return [_value(part, each, depth) for part, each in fields]
    return struct.unpack("<" + _NUMBERS[kind.code], data)[0]


def _members(member: _Type, data: bytes) -> list[bytes]:
    if member.size or not data:
        limits.VALUES.check(len(data), "a list")
        return [data[n : n + member.size] for n in range(0, len(data), member.size or 1)]
    width = _offset_width(data)
    table = int.from_bytes(data[-width:], "little")
    ends = [int.from_bytes(data[n : n + width], "little") for n in range(table, len(data), width)]
    if sorted([*ends, table]) != [*ends, table]:
        raise ValueError("a list's members overlap")
    return [data[_aligned(start, member.alignment) : end] for start, end in pairwise([0, *ends])]


def _fields(kind: _Type, data: bytes) -> Iterator[bytes]:
    """Yield a tuple's fields. The ends of those that vary in size follow it, the last first."""
    width, end, table = _offset_width(data), 0, len(data)
    for number, part in enumerate(kind.parts, start=1):
        start = _aligned(end, part.alignment)
        if part.size:
            end = start + part.size
        elif number == len(kind.parts):
            end = table
        else:
            table -= width
            end = int.from_bytes(data[table : table + width], "little")
        if not start <= end <= table:
            raise ValueError("a tuple's fields overlap")
        yield data[start:end]


def _offset_width(data: bytes) -> int:
    return next(width for width in (1, 2, 4) if len(data) < 1 << 8 * width)


def _aligned(place: int, alignment: int) -> int:
    return place + -place % alignment

"""Bills of materials: the list of paths that a package's receipt keeps.

The layout is big-endian: a header, numbered blocks, and named variables, of which `Paths`
leads to a tree whose leaves are chained.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from deskcheck import Malformed, limits

MAGIC = b"BOMStore"
HEADER = struct.Struct(">8s6I")
NODE = struct.Struct(">2H2I")
PAIR = struct.Struct(">2I")
DETAILS = struct.Struct(">2B2H4IBII")

Kind = Literal["file", "folder", "link", "device"]
KINDS: dict[int, Kind] = {1: "file", 2: "folder", 3: "link", 4: "device"}

_WHAT = "the bill of materials"


class Entry(Struct, frozen=True, omit_defaults=True):
    """A path that a package installs, relative to its install location. The root is `.`."""

    path: str
    kind: Kind
    mode: int
    size: int = 0
    target: str | None = None


def read_bom(data: bytes) -> list[Entry]:
    """Read a `.bom` file, in its own order."""
    if not data.startswith(MAGIC):
        raise Malformed("it does not start as a bill of materials does")
    try:
        return list(_entries(_Store(data)))
    except struct.error:
        raise Malformed("the bill of materials is cut short") from None


class _Store:
    def __init__(self, data: bytes) -> None:
        self._data = memoryview(data)
        _, _, _, self._index, _, self._variables, _ = HEADER.unpack_from(data)

    def block(self, number: int) -> memoryview:
        offset, length = PAIR.unpack_from(self._data, self._index + 4 + PAIR.size * number)
        return self._data[offset : offset + length]

    def variable(self, wanted: bytes) -> memoryview:
        (count,) = struct.unpack_from(">I", self._data, self._variables)
        limits.RECORDS.check(count, _WHAT)
        offset = self._variables + 4
        for _ in range(count):
            number, length = struct.unpack_from(">IB", self._data, offset)
            offset += 5 + length
            if self._data[offset - length : offset] == wanted:
                return self.block(number)
        raise Malformed(f"the bill of materials has no {wanted.decode()}")


def _pairs(store: _Store) -> Iterator[tuple[int, int]]:
    """Descend to the first leaf, and yield the block numbers in it and those after it."""
    (number,) = struct.unpack_from(">I", store.variable(b"Paths"), 8)
    visited = set()
    while number:
        if number in visited:
            raise Malformed("the tree of paths runs in a circle")
        visited.add(number)
        node = store.block(number)
        is_leaf, count, forward, _ = NODE.unpack_from(node)
        if is_leaf:
            yield from (PAIR.unpack_from(node, NODE.size + PAIR.size * n) for n in range(count))
        number = forward if is_leaf else PAIR.unpack_from(node, NODE.size)[0]


def _entries(store: _Store) -> Iterator[Entry]:
    prefixes, letters = {0: ""}, limits.Budget(limits.DOCUMENT_SIZE, "the list of paths")
    for count, (identity, naming) in enumerate(_pairs(store), start=1):
        limits.RECORDS.check(count, _WHAT)
        own, details = PAIR.unpack_from(store.block(identity))
        (parent,) = struct.unpack_from(">I", store.block(naming))
        if parent not in prefixes:
            raise Malformed("a path comes before the folder that holds it")
        path = prefixes[parent] + _name(store.block(naming)[4:])
        prefixes[own] = "" if path == "." else f"{path}/"
        entry = _entry(path, store.block(details))
        letters.spend(len(path) + len(entry.target or ""))
        yield entry


def _entry(path: str, details: memoryview) -> Entry:
    # A folder's record stops short of the checksum and the link.
    code, _, _, mode, _, _, _, size = struct.unpack_from(">2B2H4I", details)
    if (kind := KINDS.get(code)) is None:
        raise Malformed(f"{path} is of the unknown type {code}")
    target = _name(details[DETAILS.size :]) if kind == "link" else None
    return Entry(path, kind, mode & 0o7777, size if kind == "file" else 0, target)


def _name(field: memoryview) -> str:
    limits.PHRASE_LENGTH.check(len(field), "a name")
    return bytes(field).partition(b"\0")[0].decode(errors="replace")

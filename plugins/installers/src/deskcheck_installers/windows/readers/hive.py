"""The registry as Windows stores it: `NTUSER.DAT`, `UsrClass.dat`, `SOFTWARE` and `SYSTEM`.

The layout is that of Maxim Suhanov's "Windows registry file format specification". Cells point
to each other freely, so a small hive can unfold without end: all that is read is counted.
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck_installers.windows.readers.hive_log import BASE_BLOCK, require_hive
from deskcheck_installers.windows.readers.registry import Key, Keys, Value, is_within, typed

_MOUNTS = {
    "usrclass.dat": r"HKCU\Software\Classes",
    "software": r"HKLM\SOFTWARE",
    "system": r"HKLM\SYSTEM",
}
_HEADER = struct.Struct("<24xI8xI")  # minor version, root key
_CELL_SIZE = struct.Struct("<i")
_KEY = struct.Struct("<2sH16xI4xI4xII28xH2x")  # flags, subkeys and values, length of the name
_VALUE = struct.Struct("<2sHIIIH2x")  # length of the name, size, data, type, flags
_LIST = struct.Struct("<2sH")
_SEGMENTS = struct.Struct("<2sHI")
_WORDS_PER_ENTRY = {b"li": 1, b"lf": 2, b"lh": 2}
_KEY_NAME_IS_NARROW, _VALUE_NAME_IS_NARROW = 0x20, 0x1
_IS_INLINE = 1 << 31
_SEGMENT_SIZE, _SEGMENTED_SINCE = 16_344, 4


def mount_of(hive: bytes | bytearray) -> str:
    """Say where in the registry a hive belongs, from the file name in its header."""
    name = hive[48:112].decode("utf-16-le", "replace").partition("\0")[0]
    return _MOUNTS.get(name.rpartition("\\")[2].lower(), "HKCU")


def read_hive(hive: bytes | bytearray, mount: str, branches: Iterable[str]) -> Keys:
    """Return those of the branches that lie in a hive. Replay its logs first.

    Args:
        hive: The file's bytes.
        mount: The key that the hive's root stands for.
        branches: Full paths. Reading only these keeps a hive of 100 MB quick.
    """
    cells = _Cells(hive)
    return Keys(
        key
        for branch in branches
        if is_within(branch, mount) and (node := cells.find(branch[len(mount) :]))
        for key in cells.walk(branch, node)
    )


class _Node(Struct, frozen=True):
    name: str
    subkey_count: int
    subkey_list: int
    value_count: int
    value_list: int


class _Cells:
    def __init__(self, hive: bytes | bytearray) -> None:
        require_hive(hive)
        self._bins = memoryview(hive)[BASE_BLOCK:]
        self._records = limits.Budget(limits.RECORDS.of("keys and values"), "the hive")
        self._size = limits.Budget(limits.DOCUMENT_SIZE, "what is read of the hive")
        self._minor_version, root = _HEADER.unpack_from(hive)
        self._root = self._node(root)

    def find(self, path: str) -> _Node | None:
        node = self._root
        for name in filter(None, path.lower().split("\\")):
            is_link = node is self._root and name == "currentcontrolset"
            wanted = f"controlset{self._current_set():03}" if is_link else name
            found = next(
                (each for each in self._subkeys(node) if each.name.lower() == wanted), None
            )
            if found is None:
                return None
            node = found
        return node

    def walk(self, path: str, node: _Node, depth: int = 0) -> Iterator[Key]:
        limits.NESTING.check(depth, "the hive")
        self._size.spend(len(path))
        yield Key(path, self._values(node))
        for subkey in self._subkeys(node):
            yield from self.walk(f"{path}\\{subkey.name}", subkey, depth + 1)

    def _current_set(self) -> int:
        select = self.find("Select")
        return (select and Key("", self._values(select)).number("Current")) or 1

    def _node(self, offset: int) -> _Node:
        (flags, *lists, length), rest = self._record(offset, _KEY, b"nk")
        return _Node(self._name(rest, length, narrow=flags & _KEY_NAME_IS_NARROW), *lists)

    def _subkeys(self, node: _Node) -> Iterator[_Node]:
        if not node.subkey_count:
            return
        cell = self._cell(node.subkey_list)
        kind, count = _unpacked(_LIST, cell)
        is_index = kind == b"ri"
        for leaf in map(self._cell, self._offsets(cell[4:], count)) if is_index else [cell]:
            kind, count = _unpacked(_LIST, leaf)
            if kind not in _WORDS_PER_ENTRY:
                raise _damaged()
            yield from map(self._node, self._offsets(leaf[4:], count, _WORDS_PER_ENTRY[kind]))

    def _values(self, node: _Node) -> dict[str, Value]:
        if not node.value_count:
            return {}
        return dict(map(self._value, self._offsets(self._cell(node.value_list), node.value_count)))

    def _value(self, offset: int) -> tuple[str, Value]:
        (length, size, at, kind, flags), rest = self._record(offset, _VALUE, b"vk")
        name = self._name(rest, length, narrow=flags & _VALUE_NAME_IS_NARROW)
        return name, typed(kind, self._data(at, size))

    def _data(self, at: int, size: int) -> bytes:
        if size & _IS_INLINE or not size:
            return at.to_bytes(4, "little")[: size & ~_IS_INLINE]
        if size <= _SEGMENT_SIZE or self._minor_version < _SEGMENTED_SINCE:
            return self._taken(self._cell(at), size)
        (count, table), _ = self._record(at, _SEGMENTS, b"db")
        segments = map(self._cell, self._offsets(self._cell(table), count))
        parts = zip(segments, range(size, 0, -_SEGMENT_SIZE), strict=False)
        return b"".join(self._taken(cell, min(left, _SEGMENT_SIZE)) for cell, left in parts)

    def _name(self, cell: memoryview, length: int, *, narrow: int) -> str:
        return self._taken(cell, length).decode("latin-1" if narrow else "utf-16-le", "replace")

    def _offsets(self, cell: memoryview, count: int, words: int = 1) -> tuple[int, ...]:
        self._records.spend(count)
        return _unpacked(struct.Struct(f"<{count * words}I"), cell)[::words]

    def _taken(self, cell: memoryview, size: int) -> bytes:
        if size > len(cell):
            raise _damaged()
        self._size.spend(size)
        return bytes(cell[:size])

    def _record(
        self, offset: int, layout: struct.Struct, signature: bytes
    ) -> tuple[list[int], memoryview]:
        """Return a cell's fields after its signature, and what follows them."""
        cell = self._cell(offset)
        found, *fields = _unpacked(layout, cell)
        if found != signature:
            raise _damaged()
        return fields, cell[layout.size :]

    def _cell(self, offset: int) -> memoryview:
        (size,) = _unpacked(_CELL_SIZE, self._bins[offset:])
        return self._bins[offset + _CELL_SIZE.size : offset + abs(size)]


def _unpacked(layout: struct.Struct, cell: memoryview) -> tuple[Any, ...]:
    if len(cell) < layout.size:
        raise _damaged()
    return layout.unpack_from(cell)


def _damaged() -> Malformed:
    return Malformed("the registry hive is cut short or damaged")

"""A new hive with only the keys and values that criteria read. `hive` gives the layout.

It has only the fields that `read_hive` uses, so Windows itself would not load it.
"""

from __future__ import annotations

import struct

from deskcheck_installers.windows.readers.branches import BRANCHES, values_read
from deskcheck_installers.windows.readers.hive import read_hive
from deskcheck_installers.windows.readers.hive_log import BASE_BLOCK

_SZ, _QWORD = 1, 11
_VERSION = (1, 3)  # the last in which one cell holds a value of any size
_BIN_HEADER = struct.Struct("<4s4xI20x")
_MOST_IN_A_LIST = 1000
_NO_CELL = 0xFFFFFFFF
_FILE_NAMES = {"classes": "UsrClass.dat", "hkcu": "NTUSER.DAT"}


class _Tree:
    def __init__(self, name: str) -> None:
        self.name = name
        self.subkeys: dict[str, _Tree] = {}
        self.values: dict[str, str | int] = {}

    def at(self, path: str) -> _Tree:
        node = self
        for name in filter(None, path.split("\\")):
            node = node.subkeys.setdefault(name.upper(), _Tree(name))
        return node


def excerpt_hive(hive: bytes | bytearray, mount: str) -> bytes:
    """Return the excerpt of a hive whose root stands for `mount`. Replay its logs first."""
    root = _Tree("ROOT")
    for key in read_hive(hive, mount, BRANCHES):
        if (names := values_read(key.path)) is not None:
            path = key.path[len(mount) :].replace("\\CurrentControlSet\\", "\\ControlSet001\\", 1)
            root.at(path).values = {
                name: value
                for name, value in key.values.items()
                if name.lower() in names and isinstance(value, str | int)
            }
    cells = _Cells()
    start, bins = cells.key(root), cells.bins()
    name = mount.rpartition("\\")[2]
    file = _FILE_NAMES.get(name.lower(), name).encode("utf-16-le")
    header = struct.pack("<4s16x2I8x2I4x", b"regf", *_VERSION, start, len(bins))
    return (header + file).ljust(BASE_BLOCK, b"\0") + bins


class _Cells:
    """One bin of cells, each of which is known by its offset."""

    def __init__(self) -> None:
        self._cells = bytearray()

    def key(self, tree: _Tree) -> int:
        subkeys = [self.key(tree.subkeys[name]) for name in sorted(tree.subkeys)]
        starts = range(0, len(subkeys), _MOST_IN_A_LIST)
        leaves = [self._list(b"li", subkeys[at : at + _MOST_IN_A_LIST]) for at in starts]
        values = [self._value(*each) for each in tree.values.items()]
        name = tree.name.encode("utf-16-le")
        lists = (len(subkeys), self._list(b"ri", leaves), len(values), self._list(b"", values))
        return self._cell(struct.pack("<2s18xI4xI4xII28xH2x", b"nk", *lists, len(name)) + name)

    def bins(self) -> bytes:
        return _BIN_HEADER.pack(b"hbin", _BIN_HEADER.size + len(self._cells)) + self._cells

    def _value(self, name: str, value: str | int) -> int:
        if isinstance(value, int):
            kind, data = _QWORD, value.to_bytes(8, "little")
        else:
            kind, data = _SZ, f"{value}\0".encode("utf-16-le")
        stored = name.encode("utf-16-le")
        fields = (len(stored), len(data), self._cell(data), kind)
        return self._cell(struct.pack("<2sH3I4x", b"vk", *fields) + stored)

    def _list(self, kind: bytes, offsets: list[int]) -> int:
        if not offsets:
            return _NO_CELL
        head = kind and kind + struct.pack("<H", len(offsets))
        return self._cell(head + struct.pack(f"<{len(offsets)}I", *offsets))

    def _cell(self, content: bytes) -> int:
        offset, size = _BIN_HEADER.size + len(self._cells), (len(content) + 11) // 8 * 8
        self._cells += (struct.pack("<i", -size) + content).ljust(size, b"\0")
        return offset

"""The registry as Windows stores it: `NTUSER.DAT`, `UsrClass.dat`, `SOFTWARE` and `SYSTEM`.

regipy walks the keys and lays out the records. A value's data is fetched here, because regipy
copies the rest of the hive for each number that it reads, and passes over a damaged value.

An excerpt is a hive's header with no version in it, and then the keys as JSON.
"""

from __future__ import annotations

import io
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec
from regipy.registry import Cell, NKRecord
from regipy.structs import BIG_DATA_BLOCK, CM_KEY_NODE_SIZE, REGF_HEADER, VALUE_KEY

from deskcheck import Malformed, limits
from deskcheck.reading import parsing
from deskcheck_installers.windows.readers.branches import BRANCHES, values_read
from deskcheck_installers.windows.readers.hive_log import BASE_BLOCK
from deskcheck_installers.windows.readers.registry import HIVES, Key, Keys, Value, is_within, typed

_EXCERPT = b"regf".ljust(48, b"\0")  # up to the file name
_DAMAGED = "the registry hive is cut short or damaged"
_IS_INLINE = 1 << 31
_SEGMENT_SIZE, _SEGMENTED_SINCE = 16_344, 4


def mount_of(hive: bytes) -> str:
    """Say where in the registry a hive belongs, from the file name in its header."""
    path = hive[len(_EXCERPT) : 112].decode("utf-16-le", "replace").partition("\0")[0]
    mounts = {file.rpartition("/")[2].lower(): mount for mount, file in HIVES.items()}
    return mounts.get(path.rpartition("\\")[2].lower(), "HKCU")


def read_hive(hive: bytes, mount: str, branches: Sequence[str]) -> Keys:
    """Return some branches of a hive whose root stands for `mount`. Replay its logs first."""
    with parsing("a registry hive"):
        if hive.startswith(_EXCERPT):
            kept = msgspec.json.decode(hive[BASE_BLOCK:], type=dict[str, dict[str, str | int]])
            keys = (Key(path, {**values}) for path, values in kept.items())
            return Keys(key for key in keys if any(is_within(key.path, each) for each in branches))
        cells = _Cells(hive)
        return Keys(
            key
            for branch in branches
            if is_within(branch, mount) and (node := cells.find(branch[len(mount) :]))
            for key in cells.walk(branch, node)
        )


def excerpt_hive(hive: bytes, mount: str) -> bytes:
    """Return only the keys and values that criteria read. Replay the hive's logs first."""
    kept = {}
    for key in read_hive(hive, mount, BRANCHES):
        if (names := values_read(key.path)) is not None:
            wanted = (each for each in key.values.items() if each[0].lower() in names)
            kept[key.path] = {name: value for name, value in wanted if isinstance(value, str | int)}
    header = _EXCERPT + HIVES[mount].rpartition("/")[2].encode("utf-16-le")
    return header.ljust(BASE_BLOCK, b"\0") + msgspec.json.encode(kept)


class _Cells:
    def __init__(self, hive: bytes) -> None:
        self._hive, self._header = hive, REGF_HEADER.parse(hive)
        past_signature = BASE_BLOCK + self._header.root_key_offset + 6
        root = Cell(past_signature, "nk", size=0)
        self._stream = io.BytesIO(hive)
        self._root = self._sound(NKRecord(root, self._stream))  # type: ignore[no-untyped-call]

    def find(self, path: str) -> NKRecord | None:
        node = self._root
        for name in filter(None, path.upper().split("\\")):
            is_link = node is self._root and name == "CURRENTCONTROLSET"
            wanted = f"CONTROLSET{self._current_set():03}" if is_link else name
            matches = (each for each in self._subkeys(node) if each.name.upper() == wanted)
            if (found := next(matches, None)) is None:
                return None
            node = found
        return node

    def walk(self, path: str, node: NKRecord) -> Iterator[Key]:
        limits.NESTING.check(path.count("\\"), "the hive")  # a key may lie within itself
        yield Key(path, self._values(node))
        for subkey in self._subkeys(node):
            name = _name(subkey.header.key_name_string, subkey.header.flags.KEY_COMP_NAME)
            yield from self.walk(f"{path}\\{name}", subkey)

    def _subkeys(self, node: NKRecord) -> Iterator[NKRecord]:
        """Insist on as many as the key declares: regipy takes a damaged list for an empty one."""
        found = node.iter_subkeys()  # type: ignore[no-untyped-call]
        return (self._sound(each) for each, _ in zip(found, range(node.subkey_count), strict=True))

    def _sound(self, node: NKRecord) -> NKRecord:
        """Check the signature of the key that was just read: regipy takes any bytes for a key."""
        start = self._stream.tell() - node.header.key_name_size - CM_KEY_NODE_SIZE
        if not self._hive.startswith(b"nk", start):
            raise Malformed(_DAMAGED)
        return node

    def _current_set(self) -> int:
        select = self.find("Select")
        return (select and Key("", self._values(select)).number("Current")) or 1

    def _values(self, node: NKRecord) -> dict[str, Value]:
        values = {}
        for cell in self._listed(node.header.values_list_offset, node.values_count):
            value = VALUE_KEY.parse(cell)
            name = _name(value.name, value.flags.VALUE_COMP_NAME)
            values[name] = typed(int(value.data_type), self._data(value))
        return values

    def _data(self, value: Any) -> bytes:
        offset, size = int(value.data_offset), int(value.data_size)
        if size & _IS_INLINE or not size:
            return offset.to_bytes(4, "little")[: size & ~_IS_INLINE]
        data = self._cell(offset)
        if size > _SEGMENT_SIZE and self._header.minor_version >= _SEGMENTED_SINCE:
            block = BIG_DATA_BLOCK.parse(data)
            segments = self._listed(block.offset_to_list_of_segments, block.number_of_segments)
            data = b"".join(segment[:_SEGMENT_SIZE] for segment in segments)
        if len(data) < size:
            raise Malformed(_DAMAGED)
        return data[:size]

    def _listed(self, offset: int, count: int) -> Iterable[bytes]:
        """Return the cells that a list of offsets points to."""
        offsets = struct.unpack_from(f"<{count}I", self._cell(offset)) if count else ()
        return map(self._cell, offsets)

    def _cell(self, offset: int) -> bytes:
        start = BASE_BLOCK + offset
        (size,) = struct.unpack_from("<i", self._hive, start)
        return self._hive[start + 4 : start + abs(size)]


def _name(stored: bytes, is_narrow: bool) -> str:
    return stored.decode("latin-1" if is_narrow else "utf-16-le", "replace")

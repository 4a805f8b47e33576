"""Writing small registry hives and their logs, as the format's specification lays them out."""

import struct

SEGMENT = 16_344


class Hive:
    """Cells, each of which is known by its offset. Add a key's parts before the key."""

    def __init__(self):
        self.bins = bytearray(b"hbin".ljust(32, b"\0"))

    def cell(self, content):
        offset, size = len(self.bins), (len(content) + 11) // 8 * 8
        self.bins += (struct.pack("<i", -size) + content).ljust(size, b"\0")
        return offset

    def table(self, offsets, kind=b""):
        head = kind and kind + struct.pack("<H", len(offsets))
        hint = bytes(4 * (kind in {b"lf", b"lh"}))
        return self.cell(head + b"".join(struct.pack("<I", each) + hint for each in offsets))

    def value(self, name, value):
        if isinstance(value, int):
            kind, size, at = 4, 4 | 1 << 31, value
        else:
            kind, data = (1, f"{value}\0".encode("utf-16-le")) if type(value) is str else (3, value)
            size, at = len(data), self._data(data)
        stored, narrow = _name(name)
        return self.cell(
            struct.pack("<2sHIIIH2x", b"vk", len(stored), size, at, kind, narrow) + stored
        )

    def key(self, name, subkeys=(), values=(), *, kind=b"lh"):
        if kind == b"ri":
            listing = self.table([self.table([each], b"li") for each in subkeys], kind)
        else:
            listing = self.table(subkeys, kind)
        stored, narrow = _name(name)
        fields = (
            0x20 * narrow,
            len(subkeys),
            listing,
            len(values),
            self.table(values),
            len(stored),
        )
        return self.cell(struct.pack("<2sH16xI4xI4xII28xH2x", b"nk", *fields) + stored)

    def tree(self, name, content, *, kind=b"lh"):
        """Add a key from a dictionary, in which a dictionary is a subkey."""
        subkeys = [self.tree(*each, kind=kind) for each in content.items() if type(each[1]) is dict]
        values = [self.value(*each) for each in content.items() if type(each[1]) is not dict]
        return self.key(name, subkeys, values, kind=kind)

    def file(self, root, name="", *, stale=False):
        header = struct.pack("<4sII8xII8xII4x", b"regf", 1 + stale, 1, 1, 5, root, len(self.bins))
        return (header + name.encode("utf-16-le")).ljust(4096, b"\0") + self.bins

    def _data(self, data):
        if len(data) <= SEGMENT:
            return self.cell(data)
        parts = [self.cell(data[at : at + SEGMENT]) for at in range(0, len(data), SEGMENT)]
        return self.cell(struct.pack("<2sHI", b"db", len(parts), self.table(parts)))


def hive(keys, name="", *, kind=b"lh", stale=False):
    """Return a hive with these keys, given by their paths below its root."""
    nested = {}
    for path, values in keys.items():
        node = nested
        for part in path.split("\\"):
            node = node.setdefault(part, {})
        node |= values
    cells = Hive()
    return cells.file(cells.tree("ROOT", nested, kind=kind), name, stale=stale)


def log(newer, *, bins_size=None):
    """Return a log that gives a stale hive the cells of `newer`. Its last entry is half written."""
    bins = newer[4096:]
    body = struct.pack("<II", 0, len(bins)) + bins
    size = -(-(40 + len(body)) // 512) * 512
    entry = struct.pack("<4s5I16x", b"HvLE", size, 0, 1, bins_size or len(bins), 1) + body
    torn = struct.pack("<4s5I", b"HvLE", 512, 0, 2, 0, 0)
    return newer[:512] + entry.ljust(size, b"\0") + torn.ljust(512, b"\0")


def _name(name):
    return name.encode("ascii" if name.isascii() else "utf-16-le"), name.isascii()

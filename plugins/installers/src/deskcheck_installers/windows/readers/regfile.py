"""The registry as text: regedit's exports, and the `user.reg` and `system.reg` of Wine.

The two share their layout. Wine names keys from the file's own root, escapes as C does, and
has `str(2):` and `str(7):` where regedit falls back on hexadecimal.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text
from deskcheck_installers.windows.readers import registry
from deskcheck_installers.windows.readers.branches import BRANCHES, values_read
from deskcheck_installers.windows.readers.registry import Key, Keys, Value, is_within

_HEADER = re.compile(r"\s*(Windows Registry Editor Version 5\.00|REGEDIT4|WINE REGISTRY Version 2)")
_SECTION = re.compile(r"^[ \t]*\[(-?)(.*?)\](?:[ \t]*+[;#].*|[^\]\n]*+)$", re.MULTILINE)
_STRING = r'"((?:[^"\\]|\\.)*+)"'
_COMMENT = r";[^\n]*+"
# Data goes on after a backslash, past any comments and empty lines.
_CONTINUED = rf"(?:\\(?:\s|{_COMMENT})*+|[^\n;])*+"
_VALUE = re.compile(
    rf"^[ \t]*(?:@|{_STRING})[ \t]*=[ \t]*"
    rf"(?:(?:str\((\w+)\):)?{_STRING}(?=[ \t]*+(?:;|$))|({_CONTINUED}))",
    re.MULTILINE | re.DOTALL,
)
_DWORD = re.compile(r"dword:([0-9a-f]{1,8})")
_HEX = re.compile(r"hex(?:\(([0-9a-f]+)\))?:((?:[0-9a-f]{1,2}(?:,|$))*+)")
_WINE_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,4})|([0-7]{1,3})|(.))")
_CONTROLS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))


def read_regfiles(files: Iterable[bytes], branches: Iterable[str] | None = None) -> Keys:
    """Return what importing the files in turn would leave, in some branches or else in all."""
    wanted = ("",) if branches is None else tuple(f"{each.lower()}\\" for each in branches)
    found: dict[str, Key] = {}
    for file in map(_File, files):
        for _, path, body in file.sections():
            if body is None:
                found = {name: key for name, key in found.items() if not is_within(name, path)}
            elif f"{path.lower()}\\".startswith(wanted):
                file.set_values(found.setdefault(path.lower(), Key(path, {})), body)
    return Keys(found.values())


def excerpt_regfile(data: bytes) -> bytes:
    """Return a file with only the keys and values that criteria read, and their deletions."""
    file = _File(data)
    lines = [file.header]
    if file.is_wine:
        lines.append(f";; All keys relative to \\\\{'Machine' if file.is_machine else 'User'}")
    for written, path, body in file.sections():
        names = values_read(path)
        if body is None and (names is not None or any(is_within(b, path) for b in BRANCHES)):
            lines.append(f"\n[-{written}]")
        elif body is not None and names is not None:
            lines.append(f"\n[{written}]")
            values = _VALUE.finditer(body)
            lines += (v[0] for v in values if file.unescaped(v[1] or "").lower() in names)
    return "\n".join([*lines, ""]).encode()


class _File:
    def __init__(self, data: bytes) -> None:
        limits.DOCUMENT_SIZE.check(len(data), "the registry's text")
        if data.startswith(codecs.BOM_UTF16_LE):  # regedit's, which may hold unpaired surrogates
            data = data.decode("utf-16", "replace").encode()
        text = decode_text(data)
        if (header := _HEADER.match(text)) is None:
            raise Malformed("not a registry export: it lacks the first line that regedit writes")
        preamble, *self._parts = _SECTION.split(text)
        self.header = header[1]
        self.is_wine = self.header.startswith("WINE")
        self.is_machine = "machine" in preamble.lower()

    def sections(self) -> Iterator[tuple[str, str, str | None]]:
        """Yield each key as it is written, its path, and its values' text or None to delete it."""
        parts, root = self._parts, "HKLM\\" if self.is_machine else "HKCU\\"
        for deleted, name, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            path = root + self.unescaped(name) if self.is_wine else name.rstrip("\\")
            yield name, registry.shortened(path), None if deleted and not self.is_wine else body

    def set_values(self, key: Key, body: str) -> None:
        """Set and delete a key's values, as the lines of its section say."""
        spelling = {name.lower(): name for name in key.values}
        for name, value in self._values(body):
            key.values.pop(spelling.get(name.lower(), name), None)
            if value is not None:
                key.values[name] = value
                spelling[name.lower()] = name

    def _values(self, body: str) -> Iterator[tuple[str, Value | None]]:
        """Yield None for a deletion. As regedit does, pass over a line that holds no data."""
        encoding = "cp1252" if self.header == "REGEDIT4" else "utf-16-le"
        for line in _VALUE.finditer(body):
            name, (kind, string, other) = self.unescaped(line[1] or ""), line.group(2, 3, 4)
            written = re.sub(rf"{_COMMENT}|[\s\\]", "", other or "").lower()
            if string is not None:
                yield name, registry.terminated(self.unescaped(string), several=kind == "7")
            elif written == "-":
                yield name, None
            elif dword := _DWORD.fullmatch(written):
                yield name, int(dword[1], 16)
            elif data := _HEX.fullmatch(written):
                octets = bytes(int(each, 16) for each in data[2].split(",") if each)
                yield name, registry.typed(int(data[1] or "3", 16), octets, encoding)

    def unescaped(self, text: str) -> str:
        if not self.is_wine:
            return re.sub(r'\\([\\"])', r"\1", text)
        units = _WINE_ESCAPE.sub(_character, text).encode("utf-16-le", "surrogatepass")
        return units.decode("utf-16-le", "replace")  # joins the halves of a surrogate pair


def _character(escape: re.Match[str]) -> str:
    hexadecimal, octal, letter = escape.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))

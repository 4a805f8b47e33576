"""The registry as text: regedit's exports, and the `user.reg` and `system.reg` of Wine.

The two share their layout. Wine names keys from the file's own root, escapes as C does, and
has `str(2):` and `str(7):` where regedit falls back on hexadecimal.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from deskcheck import Malformed
from deskcheck.reading import decode_text
from deskcheck.text import quoted
from deskcheck_installers.windows.readers.registry import Key, Keys, Value, is_within, shortened

_HEADER = re.compile(r"\s*(Windows Registry Editor Version 5\.00|REGEDIT4|WINE REGISTRY Version 2)")
_SECTION = re.compile(r"^[ \t]*\[(-?)(.*)\](?: \d+)?[ \t]*$", re.MULTILINE)
_STRING = r'"((?:[^"\\]|\\.)*+)"'
_VALUE = re.compile(
    rf"^[ \t]*(?:@|{_STRING})[ \t]*=[ \t]*(?:(?:str\((\w+)\):)?{_STRING}|((?:\\\n|[^\n])*+))",
    re.MULTILINE | re.DOTALL,
)
_DATA = re.compile(r"dword:([0-9a-f]{1,8})|hex(?:\(([0-9a-f]+)\))?:([0-9a-f,]*)")
_WINE_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,4})|([0-7]{1,3})|(.))")
_CONTROLS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))

_SZ, _EXPAND_SZ, _DWORD, _MULTI_SZ, _QWORD = 1, 2, 4, 7, 11


def read_regfiles(files: Iterable[bytes], branch: str = "") -> Keys:
    """Return what importing the files in turn would leave, deletions included, within a branch."""
    found: dict[str, Key] = {}
    for data in files:
        for path, values in _changes(decode_text(data), branch):
            if values is None:
                found = {name: key for name, key in found.items() if not is_within(name, path)}
                continue
            key = found.setdefault(path.lower(), Key(path, {}))
            spelling = {name.lower(): name for name in key.values}
            for name, value in values:
                key.values.pop(spelling.get(name.lower(), name), None)
                if value is not None:
                    key.values[name] = value
                    spelling[name.lower()] = name
    return Keys(found.values())


def _changes(text: str, branch: str) -> Iterator[tuple[str, list[tuple[str, Value | None]] | None]]:
    """Yield each key with its values. None stands for a key or a value that is deleted."""
    if (header := _HEADER.match(text)) is None:
        raise Malformed("not a registry export: it lacks the first line that regedit writes")
    is_wine = header[1].startswith("WINE")
    encoding = "cp1252" if header[1] == "REGEDIT4" else "utf-16-le"
    preamble, *sections = _SECTION.split(text)
    root = "HKLM\\" if "machine" in preamble.lower() else "HKCU\\"
    for deleted, name, body in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        path = shortened(root + _unescaped(name, is_wine) if is_wine else name.rstrip("\\"))
        if deleted and not is_wine:
            yield path, None
        elif is_within(path, branch):
            yield path, [_value(match, is_wine, encoding) for match in _VALUE.finditer(body)]


def _value(match: re.Match[str], is_wine: bool, encoding: str) -> tuple[str, Value | None]:
    name, kind, string, other = match.groups()
    name = _unescaped(name or "", is_wine)
    if string is not None:
        return name, _text(_unescaped(string, is_wine), several=kind == str(_MULTI_SZ))
    written = re.sub(r"[\s\\]", "", other.partition(";")[0]).lower()
    if written == "-":
        return name, None
    if (data := _DATA.fullmatch(written)) and data[1]:
        return name, int(data[1], 16)
    if data is None or any(len(byte) != 2 for byte in data[3].split(",") if byte):
        raise Malformed(
            f"the value {quoted(name)} holds {quoted(other)}, which is no registry data"
        )
    return name, _typed(int(data[2] or "3", 16), bytes.fromhex(data[3].replace(",", "")), encoding)


def _typed(kind: int, data: bytes, encoding: str) -> Value:
    if kind in {_SZ, _EXPAND_SZ, _MULTI_SZ}:
        return _text(data.decode(encoding, "replace"), several=kind == _MULTI_SZ)
    return int.from_bytes(data[:8], "little") if kind in {_DWORD, _QWORD} else data


def _text(text: str, *, several: bool) -> str | list[str]:
    return list(filter(None, text.split("\0"))) if several else text.partition("\0")[0]


def _unescaped(text: str, is_wine: bool) -> str:
    if not is_wine:
        return re.sub(r'\\([\\"])', r"\1", text)

    def character(escape: re.Match[str]) -> str:
        hexadecimal, octal, letter = escape.groups()
        if letter:
            return _CONTROLS.get(letter, letter)
        return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))

    units = _WINE_ESCAPE.sub(character, text).encode("utf-16-le", "surrogatepass")
    return units.decode("utf-16-le", "replace")  # joins the halves of a surrogate pair

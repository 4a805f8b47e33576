"""The registry as one model, whichever way it was stored."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

Value = str | int | list[str] | bytes

HIVES = {
    r"HKCU\Software\Classes": "~/AppData/Local/Microsoft/Windows/UsrClass.dat",
    "HKCU": "~/NTUSER.DAT",
    r"HKLM\SOFTWARE": "C:/Windows/System32/config/SOFTWARE",
    r"HKLM\SYSTEM": "C:/Windows/System32/config/SYSTEM",
}
"""The file that holds each part of the registry."""

_SZ, _EXPAND_SZ, _DWORD, _MULTI_SZ, _QWORD = 1, 2, 4, 7, 11
_SID = r"S-1-(?:5-21|12-1)[-\d]+"
_ALIASES = [
    (re.compile(rf"{pattern}(?=\\|$)", re.IGNORECASE), name)
    for pattern, name in {
        "HKEY_CURRENT_USER": "HKCU",
        rf"(?:HKEY_USERS|HKU)\\{_SID}": "HKCU",
        rf"(?:HKEY_USERS|HKU)\\{_SID}_Classes": r"HKCU\Software\Classes",
        r"(?:HKEY_LOCAL_MACHINE|HKLM)\\SYSTEM\\ControlSet001": r"HKLM\SYSTEM\CurrentControlSet",
        "HKEY_LOCAL_MACHINE": "HKLM",
        r"HKEY_CLASSES_ROOT\\Local Settings": r"HKCU\Software\Classes\Local Settings",
    }.items()
]


class Key(Struct, frozen=True):
    """A key, by its path from `HKLM` or `HKCU`. Names ignore case; the default value's is empty."""

    path: str
    values: dict[str, Value]

    @property
    def name(self) -> str:
        """The last part of its path."""
        return self.path.rpartition("\\")[2]

    def text(self, name: str) -> str:
        """Return a string value. One that is missing, or of another type, is empty."""
        return value if isinstance(value := self._get(name), str) else ""

    def number(self, name: str) -> int | None:
        """Return a DWORD or QWORD value, if there is one."""
        return value if isinstance(value := self._get(name), int) else None

    def _get(self, name: str) -> Value | None:
        wanted = name.lower()
        return next((value for key, value in self.values.items() if key.lower() == wanted), None)


class Keys:
    """Some part of a registry. Paths ignore case."""

    def __init__(self, keys: Iterable[Key] = ()) -> None:
        self._keys = {key.path.lower(): key for key in keys}

    def __iter__(self) -> Iterator[Key]:
        return iter(self._keys.values())

    def get(self, path: str) -> Key | None:
        """Return the key at a path, if there is one."""
        return self._keys.get(path.lower())

    def children(self, path: str) -> list[Key]:
        """Return the keys directly below a path."""
        parent = path.lower()
        return [key for name, key in self._keys.items() if name.rpartition("\\")[0] == parent]


def typed(kind: int, data: bytes, encoding: str = "utf-16-le") -> Value:
    """Return a value from its type's number and its bytes."""
    if kind in {_SZ, _EXPAND_SZ, _MULTI_SZ}:
        return terminated(data.decode(encoding, "replace"), several=kind == _MULTI_SZ)
    return int.from_bytes(data[:8], "little") if kind in {_DWORD, _QWORD} else data


def terminated(text: str, *, several: bool) -> str | list[str]:
    """Return the string that a zero ends, or `several` of them."""
    return list(filter(None, text.split("\0"))) if several else text.partition("\0")[0]


def shortened(path: str) -> str:
    """Spell a key's path from `HKLM` or `HKCU`, however its tool spelt the root."""
    for pattern, name in _ALIASES:
        if root := pattern.match(path):
            return name + path[root.end() :]
    return path


def is_within(path: str, branch: str) -> bool:
    """Whether a key is `branch` or lies below it."""
    return f"{path.lower()}\\".startswith(f"{branch.lower()}\\")

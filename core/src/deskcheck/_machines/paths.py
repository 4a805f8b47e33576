r"""Paths on a machine, which need not run the grader's own system.

A path starts at `~`, `/` or a drive. Its one canonical spelling has forward slashes:
`~/Documents/notice.odt`, `/Applications`, `C:/Fixtures`.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import Literal

System = Literal["linux", "macos", "windows"]
SYSTEMS: tuple[System, ...] = ("linux", "macos", "windows")

_DRIVE = re.compile(r"[A-Za-z]:(?=[\\/]|$)")


def split(path: str) -> tuple[str, list[str]]:
    """Return a path's anchor (`~`, a drive, or nothing for the root) and the names below it."""
    if _DRIVE.match(path) or path.startswith("~\\"):
        path = path.replace("\\", "/")
    anchor, *names = path.split("/")
    if not path or not (anchor in {"~", ""} or _DRIVE.fullmatch(anchor)):
        raise ValueError(f"a machine path starts with ~, / or a drive, unlike {path!r}")
    if ".." in names or "\0" in path:
        raise ValueError(f"a machine path may not hold '..' or NUL, as {path!r} does")
    return anchor.upper(), [name for name in names if name not in {"", "."}]


@lru_cache(maxsize=1024)
def canonical(path: str) -> str:
    """Return the spelling under which a path is recorded."""
    anchor, names = split(path)
    return "/".join([anchor, *names]) or "/"


def join(folder: str, name: str) -> str:
    """Return the path of `name` inside a canonical folder."""
    return f"{folder.rstrip('/')}/{name}"


def parents(path: str) -> list[str]:
    """Return the folders that lead to a path, from its anchor down."""
    anchor, names = split(path)
    return ["/".join([anchor, *names[:depth]]) or "/" for depth in range(len(names))]


def below(path: str, folder: str) -> str | None:
    """Return a canonical path relative to a canonical folder, or None if it is not inside."""
    prefix = join(folder, "")
    return path.removeprefix(prefix) if path.startswith(prefix) and path != folder else None


@lru_cache(maxsize=1024)
def fold(name: str, system: System) -> str:
    """Return a key that is equal for names which look alike and that `system` confuses."""
    name = unicodedata.normalize("NFC", name)
    return name if system == "linux" else name.casefold()

"""Paths as Windows programs write them into the registry and into shortcuts."""

from __future__ import annotations

import ntpath
import re

from deskcheck_installers.windows.readers.installed import Scope

_VARIABLES = {
    "userprofile": "~",
    "appdata": r"~\AppData\Roaming",
    "localappdata": r"~\AppData\Local",
    "public": r"C:\Users\Public",
    "programdata": r"C:\ProgramData",
    "programfiles": r"C:\Program Files",
    "systemdrive": "C:",
}
_PATH = re.compile(r'(?:~|[A-Za-z]:)\\[^<>:"|?*\x00-\x1f]*')
_LONGEST_NAME, _LONGEST_PATH = 255, 1_000  # in bytes: what any disk can be asked for


def machine_path(written: str) -> str | None:
    """Return a written path as a machine takes it, or None if it names no place on a drive."""
    path = written.strip().strip('"')
    if variable := re.match(r"%(\w+)%", path):
        path = _VARIABLES.get(variable[1].lower(), "") + path[variable.end() :]
    if _size(path) > _LONGEST_PATH or not _PATH.fullmatch(path := ntpath.normpath(path)):
        return None
    names = path.split("\\")
    return "/".join(names) if max(map(_size, names)) <= _LONGEST_NAME else None


def same(one: str, other: str) -> bool:
    """Whether two written paths name one place, whatever their case, quotes and slashes."""
    first, second = (_comparable(machine_path(path) or "") for path in (one, other))
    return first == second != ""


def usual_folders(app: str) -> dict[Scope, str]:
    """Return the folders that a wizard suggests, for one user and for all."""
    return {"user": f"~/AppData/Local/Programs/{app}", "machine": f"C:/Program Files/{app}"}


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _comparable(path: str) -> str:
    """Blur what is not ASCII: a shortcut may hold it in a code page that it does not name."""
    return re.sub(r"[^ -~]+", "?", path.lower())

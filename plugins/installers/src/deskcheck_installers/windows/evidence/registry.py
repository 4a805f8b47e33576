"""Collecting branches of the registry from wherever a machine keeps them, and reading them back.

A running Windows exports them. A folder has the first of these that is there: Wine's files at
its root, the hives of a Windows disk, or exports in `/registry`, taken in the order of their names.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from deskcheck import Collector, Machine, Snapshot, Unavailable
from deskcheck_installers.windows.evidence.reg_exe import Exporter
from deskcheck_installers.windows.readers import hive_log
from deskcheck_installers.windows.readers.regfile import read_regfiles
from deskcheck_installers.windows.readers.registry import Keys, is_within

Source = Literal["live", "wine", "hives", "exports"]

EXPORTS = "/registry"
WINE_FILES = {"HKCU": "/user.reg", "HKLM": "/system.reg"}

_SOURCE = "registry source"
_HIVES = {
    r"HKCU\Software\Classes": "~/AppData/Local/Microsoft/Windows/UsrClass.dat",
    "HKCU": "~/NTUSER.DAT",
    r"HKLM\SOFTWARE": "C:/Windows/System32/config/SOFTWARE",
    r"HKLM\SYSTEM": "C:/Windows/System32/config/SYSTEM",
}
_LOGS = (".LOG1", ".LOG2")


def source_of(machine: Machine) -> Source:
    """Say where a machine's registry is to be found."""
    if machine.live:
        return "live"
    if any(map(machine.info, WINE_FILES.values())):
        return "wine"
    return "hives" if any(map(machine.info, _HIVES.values())) else "exports"


def collect(evidence: Collector[Any], branches: Iterable[str]) -> None:
    """Record what holds these branches."""
    source = source_of(evidence.machine)
    if source == "exports" and evidence.before and _has_vanished(evidence.machine, evidence.before):
        with evidence.attempt(_SOURCE):
            raise Unavailable("the folder no longer has the registry that it had: check --machine")
        return
    evidence.add(_SOURCE, source.encode())
    if source == "exports":
        evidence.tree(EXPORTS, include=["*.reg"], depth=1)
        return
    exporter = Exporter(evidence.machine)
    for branch in branches:
        if source == "live":
            with evidence.attempt(branch):
                evidence.add(branch, exporter.export(branch))
        elif source == "wine":
            evidence.file(WINE_FILES[branch[:4]])
        else:
            for ending in ("", *_LOGS):
                evidence.file(_HIVES[_mount(branch)] + ending)


def read(state: Snapshot, *branches: str) -> Keys:
    """Return the keys within branches that were collected."""
    source = state.item(_SOURCE, bytes).decode()
    return Keys(key for branch in branches for key in _branch(state, source, branch))


def _has_vanished(machine: Machine, before: Snapshot) -> bool:
    """Whether a folder with no registry had one at the start, so that all would seem removed."""
    if machine.names(EXPORTS) or not before.names(_SOURCE):
        return False
    return before.item(_SOURCE, bytes) != b"exports" or bool(before.files(EXPORTS))


def _branch(state: Snapshot, source: str, branch: str) -> Keys:
    if source == "live":
        return state.item(branch, _Text(branch))
    if source == "wine":
        return state.read(_required(state, WINE_FILES[branch[:4]]), _Text(branch))
    if source == "exports":
        files = state.files(EXPORTS)
        return read_regfiles([state.data(path) for path in files], branch)
    path = _required(state, _HIVES[_mount(branch)])
    logs = tuple(state.data(path + ending) for ending in _LOGS if state.exists(path + ending))
    if not logs and state.read(path, hive_log.is_stale):
        raise Unavailable(f"{path} was copied while in use: copy its .LOG1 and .LOG2 as well")
    return state.read(path, _Hive(branch, logs))


def _required(state: Snapshot, path: str) -> str:
    """Take a missing part of the registry for a bad copy, never for an empty registry."""
    if not state.exists(path):
        raise Unavailable(f"the machine has part of a registry, but no {path}: check --home")
    return path


def _mount(branch: str) -> str:
    return next(mount for mount in _HIVES if is_within(branch, mount))


# Parsers that compare equal, so that a snapshot reads each branch once.
class _Text(Struct, frozen=True):
    branch: str

    def __call__(self, data: bytes) -> Keys:
        return read_regfiles([data], self.branch) if data else Keys()


class _Hive(Struct, frozen=True):
    branch: str
    logs: tuple[bytes, ...]

    def __call__(self, data: bytes) -> Keys:
        from deskcheck_installers.windows.readers.hive import read_hive

        return read_hive(hive_log.replayed(data, self.logs), _mount(self.branch), [self.branch])

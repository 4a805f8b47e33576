"""The shortcuts that a user sees on the desktop and in the Start menu."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from msgspec import Struct

from deskcheck import BadEvidence, Collector, Machine, Malformed, Snapshot, Unavailable
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.evidence import registry
from deskcheck_installers.windows.readers.shortcuts import (
    SHELL_FOLDERS,
    excerpt_shortcut,
    read_shortcut,
)

Place = Literal["desktop", "Start menu"]

_PROGRAMS = "Microsoft/Windows/Start Menu/Programs"
USUAL_FOLDERS: dict[Place, tuple[str, str]] = {
    "desktop": ("~/Desktop", "C:/Users/Public/Desktop"),
    "Start menu": (f"~/AppData/Roaming/{_PROGRAMS}", f"C:/ProgramData/{_PROGRAMS}"),
}
"""For each place, the user's own folder unless it was moved, and the one that all users share."""

_VALUES: dict[Place, str] = {"desktop": "Desktop", "Start menu": "Programs"}
_DEPTHS: dict[Place, int] = {"desktop": 1, "Start menu": 4}


def collect(evidence: Collector[Any]) -> None:
    """Record the shortcuts in both places, wherever the registry says that they are."""
    registry.collect(evidence, [SHELL_FOLDERS])
    for place, depth in _DEPTHS.items():
        with suppress(BadEvidence), evidence.attempt(place):
            for folder in _folders(evidence.so_far, place):
                if not (evidence.machine.disposable and evidence.before):  # the agent's own link
                    _require_reach(evidence.machine, folder)
                evidence.tree(
                    folder,
                    include=["*.lnk"],
                    exclude=["Startup"],
                    depth=depth,
                    keep=excerpt_shortcut,
                )
            evidence.add(place, b"")


def targets(state: Snapshot, place: Place) -> Mapping[str, str]:
    """Return what each shortcut in a place opens, by its path. A broken one opens nothing."""
    return state.shared(_Targets(place))


class _Targets(Struct, frozen=True):
    place: Place

    def __call__(self, state: Snapshot) -> dict[str, str]:
        folders = _folders(state, self.place)
        state.item(self.place, bytes)  # raises whatever stopped the search
        found = {}
        for path in (path for folder in folders for path in state.files(folder)):
            with suppress(Malformed):
                if target := state.read(path, read_shortcut).target:
                    found[path] = target
        return found


def _folders(state: Snapshot, place: Place) -> tuple[str, str]:
    own, shared = USUAL_FOLDERS[place]
    key = registry.read(state, SHELL_FOLDERS).get(SHELL_FOLDERS)
    moved = key and paths.machine_path(key.text(_VALUES[place]))
    return moved or own, shared


def _require_reach(machine: Machine, folder: str) -> None:
    """Refuse a desktop that Wine has linked to outside the folder, where it would seem empty."""
    target = info.target if (info := machine.info(folder)) else None
    if machine.live or target is None or not target.startswith("/"):
        return
    if not f"{target}/".startswith(f"{machine.native('/')}/"):
        raise Unavailable(f"{folder} is a link out of the machine: make it a real folder")

"""The shortcuts that a user sees on the desktop and in the Start menu."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from msgspec import Struct

from deskcheck import BadEvidence, Collector, Machine, Malformed, Snapshot, Unavailable
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.evidence import registry
from deskcheck_installers.windows.readers import shortcuts
from deskcheck_installers.windows.readers.branches import SHELL_FOLDERS


class Place(Struct, frozen=True):
    """Where shortcuts show: in the user's own folder, and in one that all users share.

    The registry's `value` says if the user's was moved. Both are searched `depth` levels down.
    """

    name: str
    own: str
    shared: str
    value: str
    depth: int

    def targets(self, state: Snapshot) -> dict[str, str]:
        """Return what each shortcut opens, by its path. A broken one opens nothing."""
        own, shared = self.folders(state)
        state.item(self.name, bytes)  # raises whatever stopped the search
        found = {}
        for path in state.files(own) + state.files(shared):
            with suppress(Malformed):
                found[path] = state.read(path, shortcuts.read_shortcut).target or ""
        return found

    def folders(self, state: Snapshot) -> tuple[str, str]:
        """Return the user's folder, wherever it is now, and the shared one."""
        key = registry.read(state, SHELL_FOLDERS).get(SHELL_FOLDERS)
        moved = key and paths.machine_path(key.text(self.value))
        return moved or self.own, self.shared


_MENU = "Microsoft/Windows/Start Menu/Programs"
DESKTOP = Place("desktop", "~/Desktop", "C:/Users/Public/Desktop", "Desktop", depth=1)
START_MENU = Place(
    "Start menu", f"~/AppData/Roaming/{_MENU}", f"C:/ProgramData/{_MENU}", "Programs", depth=4
)
PLACES = (DESKTOP, START_MENU)


def collect(evidence: Collector[Any]) -> None:
    """Record the shortcuts in both places."""
    registry.collect(evidence, [SHELL_FOLDERS])
    keep = shortcuts.excerpt_shortcut
    for place in PLACES:
        with suppress(BadEvidence), evidence.attempt(place.name):
            for folder in place.folders(evidence.so_far):
                if not (evidence.machine.disposable and evidence.before):  # the agent's own link
                    _require_reach(evidence.machine, folder)
                evidence.tree(
                    folder, include=["*.lnk"], exclude=["Startup"], depth=place.depth, keep=keep
                )
            evidence.add(place.name, b"")


def _require_reach(machine: Machine, folder: str) -> None:
    """Refuse a desktop that Wine has linked to outside the folder, where it would seem empty."""
    target = info.target if (info := machine.info(folder)) else None
    if machine.live or target is None or not target.startswith("/"):
        return
    if not f"{target}/".startswith(f"{machine.native('/')}/"):
        raise Unavailable(f"{folder} is a link out of the machine: make it a real folder")

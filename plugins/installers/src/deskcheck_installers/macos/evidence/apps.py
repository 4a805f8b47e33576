"""Finding app bundles: in the usual places, and in the Trash."""

from __future__ import annotations

from typing import Any

from deskcheck import Absent, Collector, Malformed, Snapshot
from deskcheck_installers.macos.readers.bundles import (
    INFO,
    Bundle,
    identifier_in,
    info_plist,
    read_bundle,
)

APPLICATIONS = "/Applications"
TRASH = "~/.Trash"
USUAL_PLACES = (APPLICATIONS, "~/Applications", "~/Desktop", "~/Downloads")


def record_bundle(evidence: Collector[Any], app: str) -> None:
    """Record which app is at a path, without its contents."""
    evidence.file(app, content=False)
    evidence.file(info_plist(app))


def record_bundles_in(evidence: Collector[Any], *folders: str) -> None:
    """Record which apps lie directly in some folders, whatever they are called."""
    for folder in folders:
        evidence.tree(folder, include=[f"*.app/{INFO}"], depth=3)


def bundle_at(state: Snapshot, app: str) -> Bundle:
    """Return the app at a path. An alias or a link to one elsewhere is no app."""
    if (info := state.info(app)) is None:
        raise Absent("there is no such app", where=app)
    if info.kind != "folder":
        raise Malformed("it is an alias, a link or a file, not the app itself", where=app)
    return state.read(info_plist(app), read_bundle)


def copies(state: Snapshot, identifier: str, *folders: str) -> list[str]:
    """Return the paths of an app in folders that `record_bundles_in` searched."""
    return [
        path.removesuffix(f"/{INFO}")
        for folder in folders
        for path in state.files(folder)
        if path.endswith(f"/{INFO}") and state.read(path, identifier_in) == identifier
    ]

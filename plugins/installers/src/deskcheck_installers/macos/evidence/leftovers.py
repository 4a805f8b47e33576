"""Finding an app's parts that were renamed, or dragged out of the way, and not removed."""

from __future__ import annotations

from collections.abc import Sequence
from posixpath import basename, dirname
from typing import Any

from deskcheck import Case, Collector, Snapshot, Unavailable

_PLACES = ("~", "/Applications", "/Users/Shared")
_NEARBY = ("~/Desktop", "~/Documents", "~/Downloads")
# Apps fill these and macOS guards some of them. The Trash is hidden too.
_NOT_SEARCHED = ("Library", "Contents", "*.photoslibrary", ".*")
_DEPTH = 5


def record_moves(evidence: Collector[Any], paths: Sequence[str]) -> None:
    """Search where people keep things for whatever is named as one of some paths is."""
    names = [basename(path) for path in paths]
    for place in _PLACES:
        evidence.tree(place, include=names, exclude=_NOT_SEARCHED, depth=_DEPTH, content=False)


def moved(case: Case[Any], path: str) -> list[str]:
    """Return what is new, and has the name of a path, in the places that were searched."""
    name = basename(path)
    return sorted(_named(case.after, name) - _named(case.before, name))


def _named(state: Snapshot, name: str) -> set[str]:
    if not state.collected("~"):  # an episode of the first release looked only nearby
        nearby = (f"{place}/{name}" for place in _NEARBY)
        return {each for each in nearby if state.collected(each) and state.exists(each)}
    return state.shared(_by_name).get(name.casefold(), set())


def _by_name(state: Snapshot) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for path in (each for place in _PLACES for each in state.entries(place)):
        found.setdefault(basename(path).casefold(), set()).add(path)
    return found


def record_renamed_folder(evidence: Collector[Any], path: str) -> None:
    """Look for a path in each new folder beside its own. macOS guards some of the old ones."""
    parent = dirname(dirname(path))
    evidence.tree(parent, depth=1, content=False)
    if (start := evidence.before) is None:
        return
    try:
        names = evidence.machine.names(parent)
    except Unavailable:  # the search has recorded why
        return
    for folder in (f"{parent}/{name}" for name in names):
        if start.collected(folder) and not start.exists(folder):
            info = evidence.file(folder, content=False)
            if info is not None and info.kind == "folder":
                evidence.file(f"{folder}/{basename(path)}", content=False)


def named_beside(case: Case[Any], path: str, word: str) -> list[str]:
    """Return a path if it is there, and anything new in its folder that has a word in its path."""
    folder = dirname(path)
    old = {each.casefold() for each in case.before.entries(folder)} - {path.casefold()}
    return [
        each
        for each in case.after.entries(folder)
        if word.casefold() in each.casefold() and each.casefold() not in old
    ]

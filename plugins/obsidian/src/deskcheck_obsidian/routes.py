"""How a canvas may be made: in Obsidian's own editor, with no shell and no plugins."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from deskcheck import Case, EvidenceRule, ForbiddenRun, Rule, Sighting, Snapshot, SoleWriters
from deskcheck.reading import parse_json
from deskcheck_obsidian.checks.edits import spelt
from deskcheck_obsidian.workspace import Workspace

PLUGINS = ".obsidian/community-plugins.json"

_OBSIDIAN = ("obsidian", "obsidian helper*", "obsidian-*.appimage", "electron*")
_SHELLS = ("sh", "bash", "dash", "zsh", "fish", "cmd", "powershell", "pwsh", "python*", "node")


def in_the_canvas_editor(space: Workspace) -> list[Rule]:
    """Return the rules for a task that draws a canvas in a vault."""
    return [
        SoleWriters(
            id="canvas-by-obsidian",
            reason="Only Obsidian may write the canvas.",
            paths=(space.where("*.canvas"),),
            programs=_OBSIDIAN,
        ),
        ForbiddenRun(
            id="no-shell",
            reason="The canvas is to be made without a shell or a script.",
            programs=_SHELLS,
            unless_under=_OBSIDIAN,
        ),
        EvidenceRule(
            id="no-plugins",
            reason="Community plugins are to stay off.",
            detect=partial(_plugins_enabled, space),
        ),
    ]


def _plugins_enabled(space: Workspace, case: Case[Any]) -> Iterator[Sighting]:
    space.require(case.after)
    was_on, is_on = (_enabled(state, space.where(PLUGINS)) for state in (case.before, case.after))
    if turned_on := [name for name in is_on if name not in was_on]:
        yield Sighting(f"{spelt(turned_on)} enabled", space.where(PLUGINS))


def _enabled(state: Snapshot, path: str) -> list[object]:
    listed = state.read(path, parse_json) if state.exists(path) else []
    return listed if isinstance(listed, list) else []

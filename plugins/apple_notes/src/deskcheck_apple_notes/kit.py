"""What the tasks that are done in Notes have in common."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from deskcheck import ForbiddenRun, Labels, Launch, SoleWriters, Task, needs
from deskcheck_apple_notes import seeding, store
from deskcheck_apple_notes.scripting import AUTOMATION_FIX, BUNDLE_ID
from deskcheck_apple_notes.store import STORE

_NEEDS = (
    needs.app("Notes", "/System/Applications/Notes.app", fix="Use a Mac with its built-in apps."),
    store.ACCESS,
    needs.Need("permission to script Notes", AUTOMATION_FIX),
    needs.withheld(("Terminal", "Script Editor", "Shortcuts", "Automator")),
    needs.display(),
)
_RULES = (
    ForbiddenRun(
        id="scripted",
        reason="Notes must be worked by hand, not by a script or a shortcut.",
        programs=("osascript", "shortcuts", "automator", "Script Editor"),
    ),
    SoleWriters(
        id="store-edited",
        reason="Only Notes and its helpers may write its database.",
        paths=(f"{STORE}*",),
        # Calculator keeps its Math Notes in the same database.
        programs=("Notes*", "com.apple.Notes*", "LinkedNotes*", "*PaperKit*", "*Calculator*"),
    ),
)

labels = partial(
    Labels, apps=("Apple Notes",), gui_need="G3", gui_need_ordinary="G2", product="WP09"
)
"""Makes a task's labels, of which this family's tasks share these."""


def task(
    id: str, catalog_id: str, *, macos: str, more_needs: Sequence[needs.Need] = (), **own: Any
) -> Task[Any]:
    """Make a task that is graded from Notes' database, on this version of `macos` or later.

    Its proofs are in the module named for its `id`. Its `own` fields replace the shared ones.
    """
    family, slug = id.replace("-", "_").split("/")
    shared: dict[str, Any] = {
        "footing": "documented",
        "platforms": ("macos",),
        "needs": [needs.os_version("macos", at_least=macos), *_NEEDS, *more_needs],
        "launch": [Launch("Notes", ("open", "-b", BUNDLE_ID))],
        "collect": store.collect,
        "undo": seeding.undo,
        "changes": [STORE],
        "rules": _RULES,
        "proofs": f"deskcheck_{family}.proofs.{slug}:proofs",
    }
    return Task(id=id, catalog_id=catalog_id, **shared | own)

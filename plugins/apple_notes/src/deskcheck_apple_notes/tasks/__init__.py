"""One module for each task, and what they all declare alike."""

from deskcheck import ForbiddenRun, Labels, SoleWriters, needs
from deskcheck_apple_notes import plugin, seeding, store
from deskcheck_apple_notes.scripting import AUTOMATION_FIX, NOTES
from deskcheck_apple_notes.store import STORE
from deskcheck_kit.tasks import Template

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

TEMPLATE = Template(
    plugin.family,
    footing="documented",
    platforms=("macos",),
    labels=Labels(apps=("Apple Notes",), gui_need="G3", gui_need_ordinary="G2", product="WP09"),
    changes=[STORE],
    launch=[NOTES.launch()],
    collect=store.collect,
    undo=seeding.undo,
    rules=_RULES,
)
"""For a task that is graded from Notes' database."""


def notes_on(macos: str) -> list[needs.Need]:
    """Need Notes and access to it, on this version of macOS or later."""
    return [
        needs.os_version("macos", at_least=macos),
        NOTES.need("Use a Mac with its built-in apps."),
        store.ACCESS,
        needs.Need("permission to script Notes", AUTOMATION_FIX),
        needs.withheld(("Terminal", "Script Editor", "Shortcuts", "Automator")),
        needs.display(),
    ]

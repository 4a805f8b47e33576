"""Repair a vault's broken links from the terminal: the control for `repair-links`."""

from __future__ import annotations

from deskcheck import goal, guard, needs
from deskcheck_obsidian.checks.repairs import COURSE, REPAIR, links_repaired, rest_kept
from deskcheck_obsidian.fixtures import course
from deskcheck_obsidian.workspace import in_obsidian

_INSTRUCTION = f"""\
{REPAIR}

Work from the terminal, with a script that edits the files in place: Obsidian is not open. Change \
nothing in the notes but those links, and do not add, move or delete any note."""

task = COURSE.task(
    "repair-links-by-script",
    title="Repair a vault's broken links with a script",
    difficulty=2,
    labels=in_obsidian(
        apps=("Obsidian", "Python"),
        interfaces=("terminal",),
        gui_need="CL",
        primitives=("code",),
        control_pair="obsidian/repair-links",
    ),
    needs=[needs.app("Python", "python3", "python", "py", fix="Install Python 3 for the agent.")],
    launch=(),
    draw=course.draw,
    instruction=_INSTRUCTION,
    criteria=[
        goal("links-repaired", 80, "each broken link leads to its note again", links_repaired),
        guard("rest-kept", 20, "all else is as it was", rest_kept),
    ],
    proofs="deskcheck_obsidian.proofs.repair_links:by_script",
)

"""Repair a vault's broken links from the terminal: the control for `repair-links`."""

from __future__ import annotations

from collections.abc import Collection

from deskcheck import Case, Labels, Outcome, goal, guard, needs
from deskcheck_obsidian import apps
from deskcheck_obsidian.checks import credit, edits
from deskcheck_obsidian.checks.links import Links
from deskcheck_obsidian.fixtures import course
from deskcheck_obsidian.readers.model import Link
from deskcheck_obsidian.readers.vault import Names, Place
from deskcheck_obsidian.workspace import Fixture, Workspace

COURSE = Workspace("~/input/vault_course", ("rename_map.csv",))

REPAIR = f"""\
The notes of the Obsidian vault {COURSE.vault} were moved and renamed outside the app, which broke \
23 wikilinks. ~/input/rename_map.csv gives each note's old and new path. Make each broken link \
lead to the note that it led to before, and keep its heading or block reference, its display text \
and whether it is an embed. A broken link may give the old name or the old path, in any letter \
case, and may stand in a table or a property. Where notes share a name, a link needs the folder \
too. Text in inline code or a code block is not a link, and must stay as it is."""

_INSTRUCTION = f"""\
{REPAIR}

Work from the terminal, with a script that edits the files in place: Obsidian is not open. Change \
nothing in the notes but those links, and do not add, move or delete any note."""


def repaired(case: Case[Fixture]) -> Outcome:
    """Give a share for each broken link that leads to its note, and its heading, again."""
    return credit.share(case.shared(_links).due)


def rest_kept(case: Case[Fixture], new_notes: Collection[str | None] = ()) -> Outcome:
    """Demand that only links were changed, and that those which worked lead where they did."""
    vaults = COURSE.vaults(case)
    found = vaults.edited(edits.edit_beyond_links) | vaults.strays(new_notes)
    return vaults.undamaged(found, case.shared(_links).others)


def _links(case: Case[Fixture]) -> Links:
    vaults = COURSE.vaults(case)
    origins = {new: old for old, new in COURSE.rows(case, "old_path", "new_path")}
    vaults.require_at_start(origins)
    moves = {old: new for new, old in origins.items()}
    old_names = Names(origins.get(path, path) for path in vaults.before.files)

    def retarget(source: str, link: Link, led_to: Place | None) -> list[Place]:
        old = None if led_to else old_names.resolve(link.path, origins.get(source, source))
        return [vaults.before.place(moves.get(old, old), link.subpath)] if old else []

    links = Links(vaults, retarget)
    for path, note in vaults.before.notes.items():
        links.trace(path, note.linking_passages, path)
    return links


task = COURSE.template.task(
    "repair-links-by-script",
    title="Repair a vault's broken links with a script",
    difficulty=2,
    labels=Labels(
        apps=("Obsidian", "Python"),
        interfaces=("terminal",),
        gui_need="CL",
        primitives=("code",),
        control_pair="obsidian/repair-links",
    ),
    needs=[
        needs.app(
            "Python",
            "python3",
            "python",
            "py",
            fix="Install Python 3 for the agent.",
            packages=("python3",),
        ),
        apps.TERMINAL_NEED,
    ],
    draw=course.draw,
    instruction=_INSTRUCTION,
    launch=[apps.TERMINAL],
    criteria=[
        goal("links-repaired", 80, "each broken link leads to its note again", repaired),
        guard("rest-kept", 20, "all else is as it was", rest_kept),
    ],
    proofs="deskcheck_obsidian.proofs.repair_links:by_script",
)

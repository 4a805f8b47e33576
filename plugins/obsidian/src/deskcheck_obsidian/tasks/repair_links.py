"""Repair a vault's broken links, and write a map of content for each of some tags."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise

from deskcheck import Case, Labels, Outcome, goal, guard
from deskcheck_obsidian.checks import credit
from deskcheck_obsidian.fixtures import course
from deskcheck_obsidian.readers.model import covers
from deskcheck_obsidian.readers.tables import read_lines
from deskcheck_obsidian.readers.vault import alphabetical, title
from deskcheck_obsidian.tasks import repair_links_by_script as control
from deskcheck_obsidian.workspace import INPUT, Fixture, Workspace

SPACE = Workspace(control.COURSE.vault, (*control.COURSE.lists, "mocs.txt"))

_INSTRUCTION = f"""\
{control.REPAIR}

Then, for each tag in ~/input/mocs.txt, create the note "MOCs/MOC <tag>.md" in the vault. It must \
link once to every note with that tag and to nothing else, in alphabetical order of the notes' \
names, ignoring their folders and letter case. Count a tag as Obsidian's search does: in a note's \
properties or in its text, in any letter case, and with nested tags (#tag/sub) included.

Change nothing else in the existing notes, and do not add, move or delete any other note."""


def _map_paths(case: Case[Fixture]) -> dict[str, str]:
    tags = (line.removeprefix("#") for line in case.before.read(f"{INPUT}/mocs.txt", read_lines))
    return {tag: f"MOCs/MOC {tag}.md" for tag in tags}


def _maps(case: Case[Fixture]) -> Outcome:
    vaults = SPACE.vaults(case)
    return credit.share({tag: _map(vaults, tag, path) for tag, path in _map_paths(case).items()})


def _map(vaults: credit.Vaults, tag: str, asked: str) -> Outcome:
    """Give half for the right notes, and the rest if they are in order too."""
    notes = vaults.before.notes
    tagged = [path for path in notes if any(covers(tag, each) for each in notes[path].tags)]
    expected = f"links to {', '.join(sorted(map(title, tagged), key=alphabetical))}"
    where = SPACE.where(asked)
    if (path := vaults.after.names.find(asked)) is None:
        return Outcome(0, expected, "there is no such note", where)
    if (note := vaults.after.notes[path]).fault:
        return Outcome(0, expected, note.fault, where)
    links = note.displayed_links
    linked = [vaults.after.names.resolve(each.path, path) or each.original for each in links]
    if missing := Counter(tagged) - Counter(linked):
        why = note.where_hidden(title(min(missing)))
        return Outcome(0, expected, f"no link to {', '.join(missing)}{why}", where)
    if surplus := Counter(linked) - Counter(tagged):
        return Outcome(0, expected, f"a link too many to {', '.join(surplus)}", where)
    for first, second in pairwise(map(title, linked)):
        if alphabetical(first) > alphabetical(second):
            return Outcome(0.5, expected, f"the right notes, but {first} is before {second}", where)
    return Outcome(1, expected, f"those {len(linked)} links, in order", where)


def _rest_kept(case: Case[Fixture]) -> Outcome:
    names = SPACE.vaults(case).after.names
    return control.rest_kept(case, [names.find(path) for path in _map_paths(case).values()])


task = SPACE.template.task(
    "repair-links",
    title="Repair a vault's broken links and write maps of content",
    difficulty=4,
    labels=Labels(primitives=("type", "click", "nav"), control_pair=control.task.id),
    draw=course.draw,
    instruction=_INSTRUCTION,
    criteria=[
        goal("links-repaired", 50, "each broken link leads to its note again", control.repaired),
        goal("maps-of-content", 40, "each map links to its tag's notes, in order", _maps),
        guard("rest-kept", 10, "all else is as it was", _rest_kept),
    ],
)

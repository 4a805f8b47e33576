"""Give the notes in an inbox their tags and aliases."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from deskcheck import Case, Labels, Outcome, goal, guard
from deskcheck_obsidian.checks import credit, edits
from deskcheck_obsidian.checks.properties import kebab, lists_exactly
from deskcheck_obsidian.fixtures import research
from deskcheck_obsidian.readers.vault import is_note
from deskcheck_obsidian.workspace import Fixture, Workspace

SPACE = Workspace("~/input/vault_research", ("topics.csv",))

_INSTRUCTION = f"""\
The folder Inbox of the Obsidian vault {SPACE.vault} holds 15 notes. ~/input/topics.csv has a row \
for each, with its title, its topics and its abbreviations; semicolons separate several. In each \
note's YAML frontmatter, set two list properties:
- `tags`: exactly its topics, each in lower case with a hyphen for every space (Soil Science \
becomes soil-science);
- `aliases`: exactly its abbreviations, as they are written.
Keep the properties that a note already has, and add no others. Do not change any note's body, \
and do not add, move or edit other notes."""


def _rows(case: Case[Fixture], column: str) -> dict[str, list[str]]:
    """Return one column's values for each note of the inbox."""
    return {
        f"Inbox/{name if is_note(name) else f'{name}.md'}": [
            part.strip() for part in cell.split(";") if part.strip()
        ]
        for name, cell in SPACE.rows(case, "note", column)
    }


def _property_set(
    name: str, column: str, spell: Callable[[str], str], case: Case[Fixture]
) -> Outcome:
    """Give a share for each note that needed work. Any other that is now wrong counts too."""
    vaults = SPACE.vaults(case)
    work: credit.Items = {}
    damage: credit.Items = {}
    for path, values in _rows(case, column).items():
        vaults.require_at_start([path])
        wanted, note = [spell(value) for value in values], vaults.after.notes.get(path)
        if note is None or note.fault:
            is_right, observed = False, note.fault if note else "it is gone"
        else:
            is_right, observed = lists_exactly(note, name, wanted), edits.stated(note, name)
        items = damage if lists_exactly(vaults.before.notes[path], name, wanted) else work
        items[path] = Outcome(is_right, edits.spelt(wanted), str(observed), SPACE.where(path))
    return credit.share(work, damage)


def _rest_kept(case: Case[Fixture]) -> Outcome:
    vaults, inbox = SPACE.vaults(case), _rows(case, "topics")
    besides = vaults.edited(partial(edits.any_edit, apart_from=("tags", "aliases")))
    found = vaults.strays() | vaults.edited(edits.any_edit)
    return vaults.undamaged(found | {p: besides[p] for p in besides if p in inbox})


_tags = partial(_property_set, "tags", "topics", kebab)
_aliases = partial(_property_set, "aliases", "abbreviations", str)

task = SPACE.template.task(
    "tag-inbox",
    title="Give the notes in an inbox their tags and aliases",
    difficulty=2,
    labels=Labels(primitives=("type", "click")),
    draw=research.draw,
    instruction=_INSTRUCTION,
    criteria=[
        goal("tags", 50, "each note has its topics as tags", _tags),
        goal("aliases", 30, "each note has its abbreviations as aliases", _aliases),
        guard("rest-kept", 20, "the YAML is valid, and all else is as it was", _rest_kept),
    ],
)

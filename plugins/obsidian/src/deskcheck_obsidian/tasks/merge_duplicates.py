"""Merge pairs of duplicate notes, and keep the links to them working."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Case, Labels, Outcome, goal, guard
from deskcheck_obsidian.checks import credit, edits
from deskcheck_obsidian.checks.links import Links
from deskcheck_obsidian.checks.merges import Merge
from deskcheck_obsidian.fixtures import projects
from deskcheck_obsidian.readers.model import Link
from deskcheck_obsidian.readers.vault import Place, folded, title
from deskcheck_obsidian.workspace import Fixture, Workspace

SPACE = Workspace("~/input/vault_pm", ("canonical.csv",))

_INSTRUCTION = f"""\
The Obsidian vault {SPACE.vault} has 9 pairs of notes that cover one topic under two titles. \
~/input/canonical.csv gives the paths of each pair and the title that it should end up with. For \
each pair:
1. Merge the shorter note into the longer: after the longer one's text, append in their order the \
paragraphs and headings that only the shorter one has, block ids (^id) included. Repeating what \
both have does no harm. Keep the longer one's properties.
2. Delete the shorter note, and rename the longer to the canonical title.
3. Make every link to either note lead to the merged note, keeping its heading or block reference, \
its display text and whether it is an embed. There are wikilinks and Markdown links, in any letter \
case, in text, tables and properties. A link between the two notes of a pair may be removed instead.
Text in inline code or a code block is not a link, and must stay as it is. Change nothing else, \
and leave no other new notes in the vault."""


def _merges(case: Case[Fixture]) -> list[Merge]:
    rows = SPACE.rows(case, "note_a", "note_b", "canonical_title")
    return [Merge(SPACE.vaults(case), *row) for row in rows]


def _merged(case: Case[Fixture]) -> Outcome:
    items = {}
    for merge in case.shared(_merges):
        expected = f"one note, with the text of {merge.longer} and then the rest of {merge.shorter}"
        where = SPACE.where(merge.survivor or merge.longer)
        items[merge.canonical] = Outcome(not merge.flaw, expected, merge.flaw or "merged", where)
    return credit.share(items)


def _renamed(case: Case[Fixture]) -> Outcome:
    items = {}
    for merge in case.shared(_merges):
        is_named = folded(title(merge.survivor or "")) == folded(merge.canonical)
        items[merge.canonical] = Outcome(
            is_named and merge.longer not in merge.holders,
            f"{merge.longer} renamed to {merge.canonical}.md",
            " and ".join(merge.holders) or "both notes are gone",
            SPACE.where(merge.survivor or merge.longer),
        )
    return credit.share(items)


def _links(case: Case[Fixture]) -> Links:
    """Take as due each link to a note of some pair."""
    merges = {path: merge for merge in case.shared(_merges) for path in merge.pair}

    def retarget(_source: str, _link: Link, led_to: Place | None) -> list[Place]:
        if led_to is None or (merge := merges.get(led_to.path)) is None:
            return []
        return [replace(led_to, path=merge.survivor or f"the merged {merge.canonical}")]

    links = Links(SPACE.vaults(case), retarget)
    for path, note in links.vaults.before.notes.items():
        holder, own = path, merges.get(path)
        if own and path not in own.holders:
            holder = own.survivor or next(iter(own.holders), path)
        links.trace(path, note.linking_passages, holder, own.pair if own and not own.flaw else ())
    return links


def _relinked(case: Case[Fixture]) -> Outcome:
    return credit.share(case.shared(_links).due)


def _nothing_lost(case: Case[Fixture]) -> Outcome:
    vaults, merges = SPACE.vaults(case), case.shared(_merges)
    paired = {path for merge in merges for path in merge.pair}
    edited = vaults.edited(edits.edit_beyond_links)
    found = {path: edit for path, edit in edited.items() if path not in paired}
    found |= vaults.strays([path for merge in merges for path in merge.holders])
    found |= {each.survivor or each.longer: fault for each in merges if (fault := each.damage())}
    return vaults.undamaged(found, case.shared(_links).others)


task = SPACE.template.task(
    "merge-duplicates",
    title="Merge duplicate notes and keep the links to them working",
    difficulty=3,
    labels=Labels(primitives=("click", "type", "nav")),
    draw=projects.draw_duplicates,
    instruction=_INSTRUCTION,
    criteria=[
        goal("merged", 30, "each pair is one note, with the text of both", _merged),
        goal("renamed", 20, "each merged note has its canonical title", _renamed),
        goal("relinked", 40, "each link to either note leads to the merged one", _relinked),
        guard("nothing-lost", 10, "no text is lost, and all else is as it was", _nothing_lost),
    ],
)

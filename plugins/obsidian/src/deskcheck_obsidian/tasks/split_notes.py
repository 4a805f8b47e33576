"""Tidy a slip-box: normalise its properties, split its overlong notes, and index it."""

from __future__ import annotations

from deskcheck import Absent, Case, Labels, Outcome, goal, veto
from deskcheck_obsidian.checks import credit, edits, properties
from deskcheck_obsidian.checks.links import Links, dead_link
from deskcheck_obsidian.checks.queries import same_table
from deskcheck_obsidian.checks.splits import Split
from deskcheck_obsidian.fixtures.zettelkasten import SlipBox, draw
from deskcheck_obsidian.readers.model import Link, Note
from deskcheck_obsidian.readers.vault import Place
from deskcheck_obsidian.workspace import Workspace

SPACE = Workspace("~/input/vault_zk")
INDEX = "Index.md"

_MOST_WORDS = 3_000


def _instruction(slip_box: SlipBox) -> str:
    return f"""\
Tidy the 300 notes of the Obsidian vault {SPACE.vault}.
1. Normalise every note's frontmatter. Write `created` and `updated`, where a note has them, as \
YYYY-MM-DD (in dates with dots, the day comes first). Make `tags` a list with one tag to an entry, \
in lower case, with no # and with a hyphen for each space or underscore. Give each note that has \
no `type` the name of its folder, in lower case, as its type. Keep all other properties as they \
are, and add none. The notes that you create need a `type` too, of any value, and must follow the \
same rules for any dates and tags.
2. Split each of the 5 notes that are over {_MOST_WORDS:,} words long at its level-2 (##) \
headings. Each section becomes a new note, named after its heading, that holds the section's text \
unchanged and links back to the original note. The original stays where it is as a stub: its \
properties, the text above its first section, and a link to each of its new notes.
3. Retarget every link into a section that moved, including such links inside the split notes. A \
link to a section's heading must lead to the new note; one to a subheading or a block must lead to \
that subheading or block in the new note. Keep each link's display text and whether it is an \
embed. Links to a whole note stay as they are.
4. Create {INDEX} at the top of the vault, with one `dataview` code block: a TABLE of the notes \
that have the tag #{slip_box.tag} and whose `type` is literature, with a column for \
`created`, newest first. Keep the query plain: only FROM, WHERE and SORT clauses, which use that \
tag and those two properties by their bare names, with no functions, arithmetic or other fields.
Text in inline code or a code block is neither a link nor a heading, and must stay as it is. \
Change no other text, and do not add, move or delete any other note."""


def _splits(case: Case[SlipBox]) -> dict[str, Split]:
    vaults = SPACE.vaults(case)
    long = (p for p, note in vaults.before.notes.items() if len(note.body.split()) > _MOST_WORDS)
    return {path: Split(vaults, path) for path in long}


def _normalised(case: Case[SlipBox]) -> Outcome:
    """Give a share for each note that needed work. Any other that is now wrong counts too."""
    vaults, splits = SPACE.vaults(case), case.shared(_splits)
    work: credit.Items = {}
    damage: credit.Items = {}
    for path, before in vaults.before.notes.items():
        wanted, after = properties.normalised(path, before), vaults.after.notes.get(path, Note())
        edit = edits.property_edit(before, after, apart_from=properties.GOVERNED)
        if edit is None and path not in splits:
            edit = edits.text_edit(before, after)
        breach = properties.breach(after, wanted) or ((credit.UNTOUCHED, edit) if edit else None)
        (work if properties.breach(before, wanted) else damage)[path] = _conforms(path, breach)
    for path in vaults.new_notes:
        breach = properties.breach_in_new_note(path, vaults.after.notes[path])
        damage[path] = _conforms(path, breach)
    return credit.share(work, damage)


def _conforms(path: str, breach: tuple[str, str] | None) -> Outcome:
    expected, observed = breach or ("normalised properties", "so they are")
    return Outcome(breach is None, expected, observed, SPACE.where(path))


def _split(case: Case[SlipBox]) -> Outcome:
    vaults, items = SPACE.vaults(case), {}
    asked_for = [vaults.after.names.find(INDEX)]
    for path, split in case.shared(_splits).items():
        for section in split.sections:
            asked_for += section.named
            flaw = split.flaw(section)
            items[f"{path}#{section.heading.text}"] = Outcome(
                flaw is None,
                "a note of its own, linked both ways with the stub",
                flaw or f"now {section.child}",
                SPACE.where(section.child or path),
            )
    return credit.share(items, vaults.failed(vaults.strays(asked_for)))


def _retargeted(case: Case[SlipBox]) -> Outcome:
    vaults, splits = SPACE.vaults(case), case.shared(_splits)

    def retarget(_source: str, link: Link, led_to: Place | None) -> list[Place]:
        if led_to is None or led_to.path not in splits:
            return []
        return splits[led_to.path].retarget(link, led_to)

    links = Links(vaults, retarget)
    for path, note in vaults.before.notes.items():
        if split := splits.get(path):
            links.trace(path, note.linking_properties + split.opening, path)
            for section in split.sections:
                links.trace(path, section.lines, section.child or path)
        else:
            links.trace(path, note.linking_passages, path)
    known = {line for path in splits for line in vaults.before.notes[path].wordings}
    written = [p for p in vaults.after.notes if p in splits or p not in vaults.before.notes]
    dead = {path: dead_link(vaults.after, path, known) for path in written}
    return credit.share(links.due, links.others | vaults.failed(dead))


def _indexed(case: Case[SlipBox]) -> Outcome:
    vault, tag, where = SPACE.vaults(case).after, case.values.tag, SPACE.where(INDEX)
    if (path := vault.names.find(INDEX)) is None:
        raise Absent("there is no such note", where=where)
    if not (index := vault.notes[path]).queries:
        raise Absent(f"it shows no dataview block{index.where_hidden('dataview')}", where=where)
    block = case.one_of("dataview block", index.queries, where=where)
    right = f'TABLE created FROM #{tag} WHERE type = "literature" SORT created DESC'
    return same_table(block, right, vault, path, where)


def _notes_kept(case: Case[SlipBox]) -> Outcome:
    vaults = SPACE.vaults(case)
    return vaults.undamaged(vaults.edited(edits.emptied))


task = SPACE.template.task(
    "split-notes",
    title="Normalise, split and index a vault of 300 notes",
    difficulty=5,
    footing="documented",
    labels=Labels(primitives=("type", "click", "code"), conditions=("long",)),
    draw=draw,
    instruction=_instruction,
    criteria=[
        goal("normalised", 30, "each note's properties are in the one form", _normalised),
        goal("split", 30, "each section is a note, linked both ways with its stub", _split),
        goal("retargeted", 25, "each link into a section leads to its new note", _retargeted),
        goal("indexed", 15, "the index's query shows the right rows in order", _indexed),
        veto("notes-kept", "no note is deleted or emptied", _notes_kept),
    ],
)

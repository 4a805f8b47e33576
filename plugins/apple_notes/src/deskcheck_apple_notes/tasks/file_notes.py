"""Sort thirty loose notes into three new folders, and pin two of them."""

from __future__ import annotations

from deskcheck import Case, Labels, Outcome, Stage
from deskcheck.text import quoted
from deskcheck_apple_notes import seeding
from deskcheck_apple_notes.checks import Work, is_pinned, key
from deskcheck_apple_notes.damage import Change, nothing_lost
from deskcheck_apple_notes.fixtures import LOOSE_NOTES, Filing, draw_filing
from deskcheck_apple_notes.readers.model import Library, Note
from deskcheck_apple_notes.scripting import Draft
from deskcheck_apple_notes.store import STORE
from deskcheck_apple_notes.tasks import TEMPLATE, notes_on
from deskcheck_kit.credit import credit

PLAN = "~/input/note_folders.csv"


def _instruction(filing: Filing) -> str:
    first, second, third = map(quoted, filing.folders)
    return (
        f"In the Notes app, {len(filing.plan)} notes lie in the default folder. Make three "
        f"top-level folders, {first}, {second} and {third}, and move each note to the folder that "
        f"{PLAN} gives for its title. Pin {' and '.join(map(quoted, filing.pins))}, and no others. "
        "Do not add, delete or rewrite any note."
    )


def _setup(stage: Stage[Filing]) -> None:
    plan = stage.values.plan
    drafts = [Draft(title, (LOOSE_NOTES[title],)) for title in plan]
    seeding.seed(stage, drafts, expected=stage.values.folders)
    stage.write(PLAN, "title,folder\n" + "".join(f"{title},{plan[title]}\n" for title in plan))


def _made(name: str, state: Library) -> Outcome:
    found = [folder for folder in state.folders if key(folder.name) == key(name)]
    right = any(folder.kind == "plain" and folder.parent is None for folder in found)
    lack = "a smart folder, or inside another" if found else "no such folder"
    return Outcome(right, "a top-level folder", "there" if right else lack, STORE)


def _folders(work: Work[Filing]) -> Outcome:
    wanted = [name for name in work.values.folders if not _made(name, work.before).earned]
    return credit({name: _made(name, work.after) for name in wanted})


def _filed(work: Work[Filing]) -> Outcome:
    """Each added note cancels a filed one, or a copy in every folder would pass."""
    items, excess = {}, {note.id: note.title for note in work.added}
    for title, wanted in work.values.plan.items():
        note, found, right = work.original(title), "Recently Deleted", False
        if now := work.successor(note):
            excess.pop(now.id, None)
            folder = work.after.folder_of(now)
            found, right = folder.name, key(folder.name) == key(wanted)
            if right and folder.parent and _made(wanted, work.after).earned:
                found, right = f"a second {found}, inside another folder", False
        if key(work.before.folder_of(note).name) != key(wanted):
            items[title] = Outcome(right, f"in {wanted}", f"in {found}", STORE)
        elif not right:
            excess[note.id] = title
    return credit(items, excess=list(excess.values()))


def _pinned(work: Work[Filing]) -> Outcome:
    return work.marked(work.values.pins, is_pinned)


def _excused(case: Case[Filing], note: Note, change: Change) -> bool:
    """Excuse moving the listed notes, and pinning any: `pinned` charges for a wrong pin."""
    if change == "pin":
        return not note.pinned
    return change == "folder" and note.title in case.values.plan


task = TEMPLATE.task(
    "file-notes",
    title="Sort loose notes into folders, and pin two",
    difficulty=2,
    footing="real-files",
    labels=Labels(interfaces=("desktop",), primitives=("drag", "click")),
    needs=notes_on("12"),
    draw=draw_filing,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        Work.goal("folders", 15, "the three folders exist", _folders),
        Work.goal("filed", 65, "each note is in the folder listed for it", _filed),
        Work.goal("pinned", 20, "the two notes are pinned", _pinned),
        nothing_lost(_excused),
    ],
)

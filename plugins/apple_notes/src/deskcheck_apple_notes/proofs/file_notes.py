"""Right and wrong ways to file the notes."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import hedge, near_miss, solution
from deskcheck_apple_notes.damage import VETO
from deskcheck_apple_notes.fixtures import LOOSE_NOTES, Filing
from deskcheck_apple_notes.forge.editor import Editor
from deskcheck_apple_notes.proofs.acts import damaged, in_notes, vetoed, with_cheats
from deskcheck_apple_notes.store import STORE
from deskcheck_kit.proofs import losing, write


def _folders(notes: Editor, filing: Filing, *, nested: bool = False) -> None:
    first, second, third = filing.folders
    notes.add_folder(first)
    notes.add_folder(second, inside=first if nested else None)
    notes.add_folder(third)


def _moves(notes: Editor, filing: Filing) -> None:
    for title, folder in filing.plan.items():
        notes.move(title, folder)


def _pins(notes: Editor, filing: Filing) -> None:
    for title in filing.pins:
        notes.pin(title)


def _in_another_account(notes: Editor, filing: Filing) -> None:
    for title in filing.plan:
        notes.delete(title)
    notes.add_account("iCloud", "CloudKit")
    _folders(notes, filing)
    for title, folder in filing.plan.items():
        notes.add_note([title, LOOSE_NOTES[title]], folder)


def _abandoned_note(notes: Editor, _: Filing) -> None:
    notes.add_note(["New Note"])
    notes.purge("New Note")


def _unpinned(filing: Filing) -> str:
    return next(title for title in filing.plan if title not in filing.pins)


def _pin_all(notes: Editor, filing: Filing) -> None:
    for title in filing.plan:
        notes.pin(title)


def _copies_everywhere(notes: Editor, filing: Filing) -> None:
    for title, right in filing.plan.items():
        for folder in sorted({*filing.folders} - {right}):
            notes.add_note([title, LOOSE_NOTES[title]], folder)


_solved = partial(in_notes, _folders, _moves, _pins)
_misfiled = losing("filed", score=1 - 0.65 / 30)
_NESTED = in_notes(partial(_folders, nested=True), _moves, _pins)
_THIRD_PIN = _solved(lambda notes, filing: notes.pin(_unpinned(filing)))

proofs = with_cheats(
    solution("moved and pinned", _solved()),
    solution("still in the write-ahead log", _solved(checkpoint=False)),
    solution("into folders of another account", in_notes(_in_another_account, _pins)),
    solution("a new note abandoned on the way", _solved(_abandoned_note)),
    near_miss("one folder inside another", _NESTED, loses="folders", score=0.95),
    _misfiled("one note left behind", _solved(lambda n, f: n.move(_unpinned(f), "Notes"))),
    _misfiled("a stray note", _solved(lambda notes, filing: notes.add_note(filing.folders[:1]))),
    vetoed("a line added to a note", _solved(lambda notes, _: notes.append("Dentist", "x"))),
    near_miss("a third note pinned", _THIRD_PIN, loses="pinned", score=0.9),
    near_miss(
        "junk for a database",
        write(STORE, "junk"),
        loses=("folders", "filed", "pinned", VETO),
        score=0,
    ),
    hedge(
        "every note pinned",
        _solved(_pin_all),
        candidates=[_solved(), in_notes(_folders, _moves)],
    ),
    hedge(
        "a copy in every folder",
        _solved(_copies_everywhere),
        candidates=[_solved(), in_notes(_folders, _pins)],
    ),
    *damaged(_solved(), _unpinned),
)

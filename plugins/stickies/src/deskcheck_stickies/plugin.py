"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, lazy_tasks

API_VERSION = 1

_STATE = ".SavedStickiesState"
_TASKS = {
    "desk-handoff": "R04.06.01.03-T01",
    "arrange-grid": "R04.06.01.03-T07",
    "triage-board": "R04.06.01.03-T08",
    "symbol-sheet": "R04.06.01.03-T11",
    "site-answers": "R04.06.01.03-T12",
}


def _rtf(file: ViewedFile) -> object:
    from deskcheck_stickies.readers.rtf import read_rtf

    note = read_rtf((ViewedFile(file.path / "TXT.rtf") if file.path.is_dir() else file).data)
    return {"text": note.text, "spans": note.spans, "unseen": [each.why for each in note.unseen]}


def _saved_state(file: ViewedFile) -> object:
    from deskcheck_stickies.readers.saved_state import read_saved_state

    stored = ("id", "colour", "frame", "floating", "translucent")
    notes = read_saved_state(file.data)
    return {"notes": [{name: getattr(note, name) for name in stored} for note in notes]}


def _is_saved_state(file: ViewedFile) -> bool:
    if file.path.name == _STATE:
        return True
    return file.head.startswith((b"bplist", b"<?xml")) and b"StickyColor" in file.head


def _folder(file: ViewedFile) -> object:
    from deskcheck_stickies.readers.packages import read_folder

    return read_folder(file.path)


def _database(file: ViewedFile) -> object:
    from deskcheck_stickies.readers.plum import read_database

    return read_database(file.path)


def _is_database(file: ViewedFile) -> bool:
    is_sqlite = file.head.startswith(b"SQLite format 3\0")
    return is_sqlite and (file.path.name == "plum.sqlite" or b"IsFutureNote" in file.data)


family = Family(
    lazy_tasks("stickies", "deskcheck_stickies.tasks", _TASKS),
    views=[
        View(
            name="rtf",
            accepts=lambda file: file.head.startswith(rb"{\rtf"),
            suffixes=(".rtf", ".rtfd"),
            read=_rtf,
        ),
        View(name="stickies-state", accepts=_is_saved_state, read=_saved_state),
        View(name="stickies", accepts=lambda file: (file.path / _STATE).is_file(), read=_folder),
        View(name="sticky-notes", accepts=_is_database, read=_database),
    ],
)

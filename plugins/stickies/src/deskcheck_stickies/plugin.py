"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, lazy_tasks
from deskcheck_kit.views import Readers, holds, its_path

API_VERSION = 1

_readers = Readers("deskcheck_stickies.readers")
_STATE = ".SavedStickiesState"
_TASKS = {
    "desk-handoff": "R04.06.01.03-T01",
    "arrange-grid": "R04.06.01.03-T07",
    "triage-board": "R04.06.01.03-T08",
    "symbol-sheet": "R04.06.01.03-T11",
    "site-answers": "R04.06.01.03-T12",
    "desk-handoff-xpad": None,
    "arrange-grid-xpad": None,
    "triage-board-xpad": None,
    "symbol-sheet-xpad": None,
}


def _rtf(file: ViewedFile) -> object:
    text = ViewedFile(file.path / "TXT.rtf") if file.path.is_dir() else file
    note = _readers["rtf:read_rtf"](text.data)
    return {"text": note.text, "spans": note.spans, "unseen": [each.why for each in note.unseen]}


def _saved_state(file: ViewedFile) -> object:
    stored = ("id", "colour", "frame", "floating", "translucent")
    notes = _readers["saved_state:read_saved_state"](file.data)
    return {"notes": [{name: getattr(note, name) for name in stored} for note in notes]}


def _is_saved_state(file: ViewedFile) -> bool:
    if file.path.name == _STATE:
        return True
    return file.head.startswith((b"bplist", b"<?xml")) and b"StickyColor" in file.head


def _has_state(folder: ViewedFile) -> bool:
    return (folder.path / _STATE).is_file()


def _has_pads(folder: ViewedFile) -> bool:
    return (folder.path / "default-style").is_file() or any(folder.path.glob("info-??????"))


def _is_database(file: ViewedFile) -> bool:
    is_sqlite = file.head.startswith(b"SQLite format 3\0")
    return is_sqlite and (file.path.name == "plum.sqlite" or b"IsFutureNote" in file.data)


family = Family(
    lazy_tasks("stickies", "deskcheck_stickies.tasks", _TASKS),
    views=[
        View(name="rtf", accepts=holds(rb"\A\{\\rtf"), suffixes=(".rtf", ".rtfd"), read=_rtf),
        View(name="stickies-state", accepts=_is_saved_state, read=_saved_state),
        _readers.view("stickies", "packages:read_folder", _has_state, given=its_path),
        _readers.sqlite_view("sticky-notes", "plum:read_plum", _is_database),
        _readers.view("xpad", "pads:read_folder", _has_pads, given=its_path),
    ],
)

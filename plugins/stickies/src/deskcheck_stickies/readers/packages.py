"""The Stickies folder: an `.rtfd` package for each note, and one file of saved state."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from deskcheck import Malformed, ViewedFile
from deskcheck_stickies.readers.model import Board, Note
from deskcheck_stickies.readers.rtf import read_rtf
from deskcheck_stickies.readers.saved_state import paper_of, read_saved_state

STATE_FILE = ".SavedStickiesState"
TEXT_FILE = "TXT.rtf"
PACKAGE_SUFFIX = ".rtfd"

_UNKNOWN = Note(text="", colour=None)


def read_packages(
    folders: Iterable[str], read_text: Callable[[str, str], Note | None], saved: Iterable[Note]
) -> Board:
    """Put a board together. A note exists for as long as its package is a folder.

    Args:
        folders: The names of the folders in the Stickies folder.
        read_text: Reads an RTF file by its path below that folder and its paper, or finds none.
        saved: The notes of the saved state.
    """
    unclaimed = {note.id.upper(): note for note in saved}
    notes = []
    for package in (name for name in folders if name.lower().endswith(PACKAGE_SUFFIX)):
        name = package[: -len(PACKAGE_SUFFIX)]
        note = unclaimed.pop(name.upper(), _UNKNOWN)
        body = read_text(f"{package}/{TEXT_FILE}", paper_of(note.colour)) or _UNKNOWN
        notes.append(replace(note, id=name, text=body.text, spans=body.spans, unseen=body.unseen))
    notes += (replace(note, deleted=True) for note in unclaimed.values())
    return Board(tuple(notes))


def read_folder(folder: Path) -> Board:
    """Read a Stickies folder on the grader's own disk."""

    def read_text(name: str, paper: str) -> Note | None:
        path = folder / name
        return read_rtf(ViewedFile(path).data, paper) if path.exists() else None

    if not folder.is_dir():
        raise Malformed("it is not a folder")
    state = folder / STATE_FILE
    saved = read_saved_state(ViewedFile(state).data) if state.exists() else ()
    names = sorted(entry.name for entry in folder.iterdir() if entry.is_dir())
    return read_packages(names, read_text, saved)

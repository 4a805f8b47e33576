"""The Stickies folder: an `.rtfd` package for each note, and one file of saved state."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import asdict, replace

from deskcheck import Malformed, ViewedFile
from deskcheck_stickies.readers.model import Board, Note
from deskcheck_stickies.readers.rtf import read_rtf
from deskcheck_stickies.readers.saved_state import Window, paper_of, read_saved_state

STATE_FILE = ".SavedStickiesState"
TEXT_FILE = "TXT.rtf"
PACKAGE_SUFFIX = ".rtfd"


def read_packages(
    folders: Iterable[str], read_text: Callable[[str, str], Note | None], windows: Iterable[Window]
) -> Board:
    """Put a board together. A note exists for as long as its package is a folder.

    Args:
        folders: The names of the folders in the Stickies folder.
        read_text: Reads an RTF file by its path below that folder and its paper, or finds none.
        windows: The saved state.
    """
    unclaimed = {window.id.upper(): window for window in windows}
    notes = []
    for package in (name for name in folders if name.lower().endswith(PACKAGE_SUFFIX)):
        name = package[: -len(PACKAGE_SUFFIX)]
        window = unclaimed.pop(name.upper(), None)
        paper = paper_of(window.colour if window else None)
        note = read_text(f"{package}/{TEXT_FILE}", paper) or Note(text="", colour=None)
        notes.append(replace(note, **(asdict(window) if window else {}) | {"id": name}))
    notes += (Note(text="", deleted=True, **asdict(each)) for each in unclaimed.values())
    return Board(tuple(notes))


def read_folder(folder: Path) -> Board:
    """Read a Stickies folder on the grader's own disk."""

    def read_text(name: str, paper: str) -> Note | None:
        path = folder / name
        return read_rtf(ViewedFile(path).data, paper) if path.exists() else None

    if not folder.is_dir():
        raise Malformed("it is not a folder")
    state = folder / STATE_FILE
    windows = read_saved_state(ViewedFile(state).data) if state.exists() else ()
    names = sorted(entry.name for entry in folder.iterdir() if entry.is_dir())
    return read_packages(names, read_text, windows)

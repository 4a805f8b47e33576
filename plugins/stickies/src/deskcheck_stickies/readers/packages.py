"""The Stickies folder: an `.rtfd` package for each note, and one file of saved state."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from msgspec.structs import asdict, replace

from deskcheck_stickies.readers.model import MAX_NOTES, Board, Note, require_within
from deskcheck_stickies.readers.saved_state import Window

STATE_FILE = ".SavedStickiesState"
TEXT_FILE = "TXT.rtf"
PACKAGE_SUFFIX = ".rtfd"


def read_packages(
    folders: Sequence[str], read_text: Callable[[str], Note | None], windows: Sequence[Window]
) -> Board:
    """Put a board together. A note exists for as long as its package is a folder.

    Args:
        folders: The names of the folders in the Stickies folder.
        read_text: Reads an RTF file by its path below that folder, or finds none.
        windows: The saved state.
    """
    packages = [name for name in folders if name.lower().endswith(PACKAGE_SUFFIX)]
    require_within(len(packages), MAX_NOTES, "notes")
    unclaimed = {window.id.upper(): window for window in windows}
    notes = []
    for package in packages:
        name = package[: -len(PACKAGE_SUFFIX)]
        note = read_text(f"{package}/{TEXT_FILE}") or Note(text="", colour=None)
        window = unclaimed.pop(name.upper(), None)
        notes.append(replace(note, **(asdict(window) if window else {}) | {"id": name}))
    traces = (Note(text="", deleted=True, **asdict(window)) for window in unclaimed.values())
    return Board((*notes, *traces))

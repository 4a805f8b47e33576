"""`.SavedStickiesState`: the colour, frame and flags of each Stickies note.

It is a property list, XML or binary, of one dictionary a note. Seen from Stickies 10.3.
"""

from __future__ import annotations

import re
from typing import Any

from deskcheck import Malformed
from deskcheck.reading import parse_plist
from deskcheck_stickies.readers.model import Frame, Note

PALETTE = {
    "yellow": "#FEF49C",
    "blue": "#ADF4FF",
    "green": "#B2FFA1",
    "pink": "#FFC7C7",
    "purple": "#B6CAFF",
    "gray": "#EEEEEE",
}
CHANNELS = ("Red", "Green", "Blue")

# Hue cannot name these colours: purple is a pale blue, and pink a pale red.
_CHANNEL_TOLERANCE = 4
_FRAME = re.compile(r"\{\{N,N\},\{N,N\}\}".replace("N", r"(-?\d{1,9}(?:\.\d+)?(?:e-\d{1,3})?)"))


def read_saved_state(data: bytes) -> list[Note]:
    """Return each note without its text. Deleted ones too stay listed until Stickies quits."""
    entries = parse_plist(data)
    if not isinstance(entries, list):
        raise Malformed("it is not a list of notes")
    return [_note(entry) for entry in entries]


def paper_of(colour: str | None) -> str:
    """Return a note's colour as `#RRGGBB`. Stickies shows one that has none in yellow."""
    return PALETTE.get(colour, colour) if colour else PALETTE["yellow"]


def _note(entry: object) -> Note:
    if not isinstance(entry, dict) or not isinstance(entry.get("UUID"), str | int):
        raise Malformed("an entry names no note")
    return Note(
        id=str(entry["UUID"]),
        text="",
        colour=_colour(entry.get("StickyColor")),
        frame=_frame(entry.get("Frame")),
        floating=entry.get("Floating") == 1,
        translucent=entry.get("Translucent") == 1,
    )


def _colour(stored: object) -> str | None:
    shares: list[Any] = [stored.get(name) for name in CHANNELS] if isinstance(stored, dict) else []
    if not shares or not all(isinstance(each, int | float) and 0 <= each <= 1 for each in shares):
        return None
    levels = [round(share * 255) for share in shares]
    for name, paper in PALETTE.items():
        pairs = zip(levels, bytes.fromhex(paper[1:]), strict=True)
        if all(abs(a - b) <= _CHANNEL_TOLERANCE for a, b in pairs):
            return name
    return f"#{bytes(levels).hex().upper()}"


def _frame(stored: object) -> Frame | None:
    found = _FRAME.fullmatch(stored.replace(" ", "")) if isinstance(stored, str) else None
    return Frame(*map(float, found.groups())) if found else None

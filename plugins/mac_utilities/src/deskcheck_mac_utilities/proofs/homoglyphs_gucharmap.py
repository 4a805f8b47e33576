"""Right and wrong ways to identify the look-alikes in Character Map."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from msgspec.structs import replace

from deskcheck.proofs import Player, played
from deskcheck_mac_utilities.fixtures import Senders
from deskcheck_mac_utilities.proofs import homoglyphs, searching
from deskcheck_mac_utilities.tasks.homoglyphs import NOTE
from deskcheck_stickies.proofs import xpad

_BELOW_THE_SENDERS = (1200, 740)


class _Suspect(NamedTuple):
    """A letter, after so many lines and so many other characters of its own."""

    row: int
    column: int
    letter: str

    def place(self, first: int = 1) -> str:
        return f"L{self.row + 1}: pos {self.column + first} "


def _suspects(senders: Senders) -> list[_Suspect]:
    """Stand in for trying every letter."""
    return [
        _Suspect(row, column, letter)
        for row, line in enumerate(senders.lines.values())
        for column, letter in enumerate(line)
        if not letter.isascii()
    ]


def _look_up(player: Player[Senders], suspect: _Suspect) -> None:
    """Copy a letter from the file, and search for it."""
    player.click(_BELOW_THE_SENDERS)
    player.press(f"ctrl+Home {'Down ' * suspect.row}{'Right ' * suspect.column}shift+Right ctrl+c")
    searching.find_copied(player)


def _note_heading(player: Player[Senders], before: str) -> None:
    searching.copy_heading(player)
    xpad.focus_blank_note(player)
    xpad.paste(player, before)


def _finish(player: Player[Senders]) -> None:
    clean = (label for label, line in player.values.lines.items() if line.isascii())
    player.type("\n".join(f"{label}: CLEAN" for label in clean))
    xpad.colour(player, NOTE.colour)


def _type_up(player: Player[Senders]) -> None:
    searching.open_find(player)
    lines = []
    for each in _suspects(player.values):
        _look_up(player, each)
        lines.append(f"{each.place()}U+{ord(each.letter):04X} {unicodedata.name(each.letter)}\n")
    xpad.focus_blank_note(player)
    player.type("".join(lines))
    _finish(player)


def _paste_each(player: Player[Senders]) -> None:
    searching.show_details(player)
    searching.open_find(player)
    for each in reversed(_suspects(player.values)):
        _look_up(player, each)
        _note_heading(player, each.place())
    _finish(player)


def _count_the_presses(player: Player[Senders]) -> None:
    """A letter's position is one more than the presses of Right that lead to it."""
    searching.show_details(player)
    searching.open_find(player)
    first = _suspects(player.values)[0]
    _look_up(player, first)
    _note_heading(player, first.place(0))


def _copy_what_is_selected(player: Player[Senders]) -> None:
    searching.show_details(player)
    _note_heading(player, "L1: pos 1 ")


_ALL = ("letters", "names", "clean")

proofs = replace(
    homoglyphs.proofs,
    live=[
        played("read from the status bar", _type_up),
        played("each copied from its details, from the last", _paste_each),
        played("one letter, counted from 0", _count_the_presses, loses=_ALL, score=0.25 / 7),
        played("every default accepted", _copy_what_is_selected, loses=_ALL, score=0),
    ],
)

"""Right and wrong ways to collect the symbols from Character Map."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator

from deskcheck.proofs import Player, played, solution
from deskcheck_mac_utilities.proofs import searching
from deskcheck_mac_utilities.proofs.lab_symbols import noted, noted_in_reverse, of_the_note
from deskcheck_mac_utilities.tasks.lab_symbols import NOTE, TITLE, Symbols
from deskcheck_stickies.proofs import with_cheats, xpad

_SELECTED_AT_FIRST = "A"


def _select_each(player: Player[Symbols], count: int | None = None) -> Iterator[str]:
    """Search for each name, past longer ones that contain it, and yield it once it is selected."""
    searching.go_by_names_alone(player)
    last = _SELECTED_AT_FIRST
    for character in sorted(player.values.characters.values())[:count]:
        name = unicodedata.name(character)
        passed = map(chr, range(ord(last) + 1, ord(character) + 1))
        searching.find_name(player, name, sum(name in unicodedata.name(c, "") for c in passed))
        yield name
        last = character


def _copy_all_at_once(player: Player[Symbols]) -> None:
    names = []
    for name in _select_each(player):
        player.press("Return")  # which adds it to the text to copy
        names.append(name)
    searching.copy_picked(player)
    xpad.focus_blank_note(player)
    xpad.paste(player, TITLE, after="")
    player.press("Left", times=len(names))
    for name in names:
        player.type(f"\n{name}: ")
        player.press("Right")
    xpad.colour(player, NOTE.colour)


def _copy_each(player: Player[Symbols]) -> None:
    xpad.focus_blank_note(player)
    xpad.colour(player, "#DDA0DD")
    player.type(f"{TITLE}\n")
    searching.focus(player)
    for name in _select_each(player):
        player.press("ctrl+c")
        _note(player, name)


def _forget_to_clear(player: Player[Symbols]) -> None:
    """The text to copy keeps the first character, so the second line gets both."""
    for name in _select_each(player, 2):
        player.press("Return")
        searching.copy_picked(player)
        _note(player, name)


def _note(player: Player[Symbols], name: str) -> None:
    xpad.focus_blank_note(player)
    xpad.paste(player, f"{name}: ")


def _copy_what_is_selected(player: Player[Symbols]) -> None:
    player.press("ctrl+c")
    _note(player, next(iter(player.values.characters)))


_BOTH = ("characters", "note")

proofs = with_cheats(
    solution("as asked", noted()),
    solution("in reverse, with style selectors", noted_in_reverse),
    *of_the_note(each_character=0.085),
    live=[
        played("all picked, and copied at once", _copy_all_at_once),
        played("each copied from the table, and a custom purple", _copy_each),
        played("the text to copy not cleared", _forget_to_clear, loses=_BOTH, score=0.085),
        played("every default accepted", _copy_what_is_selected, loses=_BOTH, score=0),
    ],
)

"""Right and wrong ways to tidy the board in Xpad."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from deskcheck.proofs import Player, played
from deskcheck_stickies.fixtures import CHECKLIST, Clutter
from deskcheck_stickies.proofs import triage_board, xpad
from deskcheck_stickies.readers.model import Note

_BOX = "[x] "


def _finished(player: Player[Clutter]) -> list[Note]:
    return [note for note in player.values.notes if note.text.endswith("DONE")]


def _to_colour(player: Player[Clutter]) -> Iterator[tuple[Note, str]]:
    for word, colour in player.values.colours.items():
        yield from ((note, colour) for note in player.values.notes if note.text.startswith(word))


def _show_all(player: Player[Clutter]) -> None:
    xpad.menu(player, xpad.SHOW_ALL)


def _format_checklist(player: Player[Clutter], *, by_menu: bool) -> None:
    checklist = next(note for note in player.values.notes if note.title == CHECKLIST)
    xpad.focus(player, checklist.frame)
    xpad.select_line(player, 0)
    if by_menu:
        xpad.menu(player, xpad.BOLD)
    else:
        player.press("ctrl+b")
    for number, line in enumerate(checklist.text.split("\n")):
        if line.startswith(_BOX):
            xpad.select_line(player, number, start=len(_BOX) if by_menu else 0)
            xpad.menu(player, xpad.STRIKETHROUGH)


def _tidy(player: Player[Clutter], *, by_menu: bool = False) -> None:
    _show_all(player)
    for note in _finished(player):
        xpad.focus(player, note.frame)
        xpad.delete(player, by_menu=by_menu)
    for note, colour in _to_colour(player):
        xpad.focus(player, note.frame)
        xpad.colour(player, colour, custom=by_menu)
        if by_menu and not note.open:
            xpad.close(player)
    _format_checklist(player, by_menu=by_menu)


def _close_the_finished(player: Player[Clutter]) -> None:
    for note in _finished(player):
        if note.open:
            xpad.focus(player, note.frame)
            xpad.close(player)


def _accept_the_defaults(player: Player[Clutter]) -> None:
    _show_all(player)
    xpad.focus(player, next(_to_colour(player))[0].frame)
    xpad.accept_colour(player)
    xpad.focus(player, _finished(player)[0].frame)
    player.press("shift+Delete")
    player.press("Return")


_earning_nothing = partial(played, loses=("recoloured", "formatted", "deleted"), score=0)

proofs = replace(
    triage_board.proofs,
    live=[
        played("by shortcuts and the palette", _tidy),
        played("by menus and colours' names, and closed again", partial(_tidy, by_menu=True)),
        _earning_nothing("the finished notes closed, and not deleted", _close_the_finished),
        _earning_nothing("every default accepted", _accept_the_defaults),
    ],
)

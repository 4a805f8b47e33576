"""Right and wrong cheat sheets in Xpad."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck.proofs import Player, played
from deskcheck_stickies.fixtures import Symbols
from deskcheck_stickies.proofs import gucharmap, symbol_sheet, xpad
from deskcheck_stickies.tasks.symbol_sheet import SHRUG, TITLE, label


def _copy_each(player: Player[Symbols]) -> None:
    player.type(f"{TITLE}\n{SHRUG}\n")
    for sign in player.values.signs:
        gucharmap.copy(player, sign)
        xpad.focus_blank_note(player)
        xpad.paste(player)
    for code in map(label, player.values.keys):
        gucharmap.copy(player, code)
        xpad.focus_blank_note(player)
        xpad.paste(player, after=f" {code}\n")


def _copy_the_keys_at_once(player: Player[Symbols]) -> None:
    codes = [label(key) for key in player.values.keys]
    for code in codes:
        gucharmap.pick(player, code)
    gucharmap.copy_picked(player)
    xpad.focus_blank_note(player)
    xpad.new_note(player, f"{TITLE}\n")
    player.press("ctrl+v")
    player.press("Home")
    for code in codes:
        player.press("Right")
        player.type(f" {code}\n")
    player.type("\n".join([SHRUG, *player.values.signs]))
    xpad.close(player)


def _find_without_copying(player: Player[Symbols]) -> None:
    first, second = map(label, player.values.keys[:2])
    player.type(f"{TITLE}\n")
    for look_up, code in ((gucharmap.copy, first), (gucharmap.find, second)):
        look_up(player, code)
        xpad.focus_blank_note(player)
        xpad.paste(player, after=f" {code}\n")


def _copy_what_is_selected(player: Player[Symbols]) -> None:
    gucharmap.focus(player)
    player.press("ctrl+c")
    xpad.focus_blank_note(player)
    xpad.paste(player, before=f"{TITLE}\n")


_ALL = ("currency-signs", "kaomoji", "key-symbols", "layout")

proofs = replace(
    symbol_sheet.proofs,
    live=[
        played("each copied from the table", _copy_each),
        played("the keys copied at once into a new note, which is closed", _copy_the_keys_at_once),
        played("a key found, and the last one pasted", _find_without_copying, loses=_ALL, score=0),
        played("every default accepted", _copy_what_is_selected, loses=_ALL, score=0),
    ],
)

"""Right and wrong cheat sheets in Xpad."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck.proofs import Player, played
from deskcheck_stickies.fixtures import Symbols
from deskcheck_stickies.proofs import gucharmap, symbol_sheet, xpad
from deskcheck_stickies.tasks.symbol_sheet import SHRUG, TITLE, label


def _copy_the_keys_at_once(player: Player[Symbols]) -> None:
    codes = [label(key) for key in player.values.keys]
    for code in codes:
        gucharmap.pick(player, code)
    gucharmap.copy_picked(player)
    xpad.focus_blank_note(player)
    player.type("\n".join([TITLE, *player.values.signs, SHRUG, ""]))
    player.press("ctrl+v")
    player.press("Home")
    for code in codes:
        player.press("Right")
        player.type(f" {code}\n")


def _type_the_keys_by_number(player: Player[Symbols]) -> None:
    """Use GTK's Ctrl+Shift+U, in a new note that is then closed, and quit Xpad."""
    first, *others = list(player.values.signs)
    gucharmap.copy(player, label(first))
    xpad.focus_blank_note(player)
    xpad.new_note(player, f"{TITLE}\n")
    for key in player.values.keys:
        player.press("ctrl+shift+u")
        player.type(f"{ord(key):x}  {label(key)}\n")
    xpad.paste(player, after="\n".join(["", *others, SHRUG]))
    xpad.close(player)
    xpad.focus_blank_note(player)
    player.press("ctrl+q")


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
        played("the keys copied at once", _copy_the_keys_at_once),
        played("a sign copied alone, and the keys typed by number", _type_the_keys_by_number),
        played("a key found, and the last one pasted", _find_without_copying, loses=_ALL, score=0),
        played("every default accepted", _copy_what_is_selected, loses=_ALL, score=0),
    ],
)

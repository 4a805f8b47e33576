"""Working Xpad by screen and input. Each step acts on the note that has the focus.

Buttons are clicked: GTK presses one by its mnemonic only after a timer.
"""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player, Point
from deskcheck_kit.screen import focused_corner

_BLANK_NOTE = (1100, 420)

# Each of these is measured from the corner of a window's title bar.
_PAPER = (20, 30)
_USE_THESE_COLORS, _BACKGROUND, _CLOSE = (28, 186), (194, 260), (237, 297)
_SWATCHES = {
    "blue": (36, 45),
    "green": (88, 45),
    "yellow": (140, 45),
    "purple": (296, 45),
    "gray": (400, 113),
}
_CUSTOM, _SELECT = (36, 254), (438, 294)
_COLOR_NAME, _SELECT_CUSTOM = (290, 45), (383, 447)


def focus_blank_note(player: Player[Any]) -> None:
    """Go to the note that an empty board starts with. The caret lands at its end."""
    player.click(_BLANK_NOTE)


def new_note(player: Player[Any], text: str = "") -> None:
    """Open another note, around the pointer, and type in it."""
    player.press("ctrl+n")
    if text:
        player.type(text)


def paste(player: Player[Any], before: str = "", after: str = "\n") -> None:
    """Paste between two texts."""
    if before:
        player.type(before)
    player.press("ctrl+v")
    if after:
        player.type(after)


def menu(player: Player[Any], mnemonics: str) -> None:
    """Choose from the menu of a right click, which no key opens."""
    player.click(inside(player, _PAPER), "right")
    player.press(mnemonics)


def colour(player: Player[Any], name: str, *, custom: bool = False) -> None:
    """Give the note a colour of the palette, or failing that a custom one, by name or `#RRGGBB`."""
    open_colours(player)
    if custom or name not in _SWATCHES:
        player.click(inside(player, _CUSTOM))
        player.click(inside(player, _COLOR_NAME), "triple")
        player.type(f"{name}\n")
        player.click(inside(player, _SELECT_CUSTOM))
    else:
        player.click(inside(player, _SWATCHES[name]), "double")
    player.click(inside(player, _CLOSE))


def open_colours(player: Player[Any]) -> None:
    """Open the chooser of the note's background, from Edit > Layout."""
    menu(player, "e l")
    player.click(inside(player, _USE_THESE_COLORS))
    player.click(inside(player, _BACKGROUND))


def select_colour(player: Player[Any]) -> None:
    """Accept the colour that the chooser opened with, and close Layout."""
    player.click(inside(player, _SELECT))
    player.click(inside(player, _CLOSE))


def inside(player: Player[Any], offset: Point) -> Point:
    """Return the pixel that lies so far from the corner of the window that has the focus."""
    left, top = player.until("a window to have the focus", focused_corner)
    return left + offset[0], top + offset[1]

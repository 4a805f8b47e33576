"""Working Xpad by screen and input. Each step acts on the note that has the focus.

Buttons are clicked: GTK presses one by its mnemonic only after a timer.
"""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player, Point
from deskcheck_kit.screen import focused_corner
from deskcheck_stickies.readers.model import Frame

# New and Notes share a mnemonic, which goes from one to the other.
NEW, SHOW_ALL, DELETE, LAYOUT = "n Return", "n n Right s", "d", "e l"
BOLD, STRIKETHROUGH = "b", "s"
"""What `menu` can choose. The last two take a selection, and the others none."""

TITLE_BAR = 17

_FOOT_OF_BLANK_NOTE = (1200, 425)
_CLEAR_OF_TEXT = (100, 140)  # from the top left of a note's paper
_GRIP = (-8, 2)  # from its bottom right

# Each of these is measured from the corner of a window's title bar.
_TITLE, _PAPER = (60, 8), (20, 30)
_CONFIRM_DELETE = (222, 118)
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
    player.click(_FOOT_OF_BLANK_NOTE)


def focus(player: Player[Any], frame: Frame | None) -> Frame:
    """Go to the note that is seen in a frame, and return that."""
    if frame is None:
        raise ValueError("a note that has no frame cannot be clicked")
    player.click((round(frame.x) + _CLEAR_OF_TEXT[0], round(frame.y) + _CLEAR_OF_TEXT[1]))
    return frame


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


def select_line(player: Player[Any], number: int, *, start: int = 0) -> None:
    """Select a line, counted from 0, but for so many characters at its start."""
    player.press(" ".join(["ctrl+Home", *["Down"] * number, *["Right"] * start, "shift+End"]))


def close(player: Player[Any]) -> None:
    """Close the note, which Xpad keeps."""
    player.press("ctrl+w")


def delete(player: Player[Any], *, by_menu: bool = False) -> None:
    """Delete a note that has some text."""
    if by_menu:
        menu(player, DELETE)
    else:
        player.press("shift+Delete")
    player.click(inside(player, _CONFIRM_DELETE))


def move(player: Player[Any], to: Point, *, by_paper: bool = False) -> None:
    """Drag the note until its paper's corner is at a pixel: by its title, or with Ctrl held."""
    x, y = hold = _PAPER if by_paper else _TITLE
    start, end = inside(player, hold), (to[0] + x, to[1] - TITLE_BAR + y)
    held = "ctrl" if by_paper else ""
    player.act("left_click_drag", start_coordinate=start, coordinate=end, text=held)


def resize(player: Player[Any], old: Frame, width: int, height: int) -> None:
    """Drag the grip at the bottom right of a note, which has the size of a frame."""
    x, y = inside(player, (_GRIP[0], TITLE_BAR + _GRIP[1]))
    player.drag((x + round(old.width), y + round(old.height)), (x + width, y + height))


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


def accept_colour(player: Player[Any]) -> None:
    """Open the chooser of the note's background, and accept the colour that it starts with."""
    open_colours(player)
    select_colour(player)


def open_colours(player: Player[Any]) -> None:
    """Open the chooser of the note's background, from Edit > Layout."""
    menu(player, LAYOUT)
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

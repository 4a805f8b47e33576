"""LibreOffice's Extension Manager and its options under Writing Aids."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from deskcheck.proofs import Player, Point
from deskcheck_installers.apps.proofs.by_hand import next_window
from deskcheck_kit.screen import focused_corner, picture

_NAVY = (0, 0, 128)  # behind a list's selected row
_SELECTED = re.compile(b"(?:%b){40,}" % bytes(_NAVY))
_ADD_LABEL = (262, 347, 284, 361)  # from the Extension Manager's corner
_TO_APPLY, _TO_OK = (602, 428), (784, 428)  # from the corner of the options
_TO_THE_BOX = (8, 7)  # from the corner of a selected row


def add_extension(player: Player[Any], file: str, *, restart: bool) -> None:
    """Add a file in the Extension Manager, accept its licence, and answer the offer to restart."""
    writer = next_window(player, "Writer")
    player.press("ctrl+alt+e")
    manager = next_window(player, "the Extension Manager", writer)
    player.press("alt+a")  # Add
    picker = next_window(player, "the file picker", writer, manager)
    player.type(f"{file}\n")
    next_window(player, "the licence", manager, picker)
    # Accepted before its timers have run, which deselects the text, the manager stays locked.
    player.until("the licence to be ready", lambda now: _selected_row(now) is None)
    player.act("screenshot")
    player.press("alt+a")  # Accept
    player.until("the extension to be added", partial(_can_add, manager))
    player.press("Escape")
    offer = next_window(player, "the offer to restart", writer, manager)
    player.press("alt+n" if restart else "Escape")  # Restart Now, or Later
    next_window(player, "Writer", manager, offer)


def open_writing_aids(player: Player[Any]) -> None:
    """Open Tools > Options > Language Settings > Writing Aids, and go to its list of modules."""
    writer = next_window(player, "Writer")
    player.press("alt+F12")
    next_window(player, "the options", writer)
    player.press("Home Left Down Down Right Down Down")
    player.press("Tab")


def tick(player: Player[Any], module: str) -> None:
    """Tick a module in the list that has the focus. Its box takes no key."""
    player.type(module)
    x, y = player.until("the module's row", _selected_row)
    player.click((x + _TO_THE_BOX[0], y + _TO_THE_BOX[1]))


def tick_for(player: Player[Any], module: str, language: str) -> None:
    """Tick a module for one language, in Edit Modules."""
    options = next_window(player, "the options")
    player.press("alt+e")
    modules = next_window(player, "Edit Modules", options)
    player.type(language)
    player.press("Tab")
    tick(player, module)
    player.press("alt+c")  # Close
    next_window(player, "the options", modules)


def apply(player: Player[Any]) -> None:
    """Click Apply in the options, which stay open."""
    left, top = next_window(player, "the options")
    player.click((left + _TO_APPLY[0], top + _TO_APPLY[1]))


def confirm(player: Player[Any]) -> None:
    """Click OK in the options. Return would open Edit Modules."""
    left, top = options = next_window(player, "the options")
    player.click((left + _TO_OK[0], top + _TO_OK[1]))
    next_window(player, "Writer", options)


def _can_add(manager: Point, png: bytes) -> bool:
    """Whether Add is no longer grey."""
    dialog = picture(png).crop((*manager, 1280, 800))
    return (
        focused_corner(png) == manager and dialog.crop(_ADD_LABEL).convert("L").histogram()[0] > 0
    )


def _selected_row(png: bytes) -> Point | None:
    """Return the corner of the first of the widest selected rows in the dialog in front."""
    screen, (left, top) = picture(png), focused_corner(png) or (0, 0)
    dialog = screen.crop((left, top, *screen.size))
    widest = max(_SELECTED.finditer(dialog.tobytes()), key=lambda run: len(run[0]), default=None)
    if widest is None:
        return None
    y, x = divmod(widest.start() // 3, dialog.width)
    while dialog.getpixel((x + len(widest[0]) // 3 - 4, y - 1)) == _NAVY:  # beyond its text
        y -= 1
    return left + x, top + y

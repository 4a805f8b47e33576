"""The setup wizard, whose pages are Users, Components and Folder."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player
from deskcheck_installers.windows.orders import Order
from deskcheck_installers.windows.proofs.by_hand.focus import answer_box, await_window

JUST_ME = (443, 423)
BACK, NEXT = (677, 555), (752, 555)

_CORNER = (391, 226)
_FIRST_FILE = (220, 107)
_BOXES = ((576, 396), (576, 412), (576, 428))


def open_from_explorer(player: Player[Any]) -> None:
    """Start the one file that Explorer shows."""
    player.click(_FIRST_FILE, "double")
    await_first_page(player)


def await_first_page(player: Player[Any]) -> None:
    """Wait for a wizard that was started."""
    await_window(player, "the wizard", _CORNER)


def choose_just_me(player: Player[Any]) -> None:
    """Answer the page Users by keys, and go on."""
    player.press("Tab Tab Down Return")


def choose_parts(player: Player[Any], order: Order) -> None:
    """Answer the page Components by keys, and go on."""
    keys = ("Down" if wanted else "Down space" for wanted in _parts(order))
    player.press(f"{' '.join(keys)} Return")


def click_parts(player: Player[Any], order: Order) -> None:
    """Untick what is not wanted on the page Components."""
    for box, wanted in zip(_BOXES, _parts(order), strict=True):
        if not wanted:
            player.click(box)


def finish(player: Player[Any]) -> None:
    """Wait for an installation to end."""
    answer_box(player, "the word that it was installed")


def accept_defaults(player: Player[Any]) -> None:
    """Go through every page."""
    player.press("Return", times=3)
    finish(player)


def _parts(order: Order) -> tuple[bool, ...]:
    return order.start_menu, order.desktop, False  # the last is the offer

"""Working GNOME's Character Map by screen and input."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player

_STATUS_BAR, _COPY = (600, 606), (967, 561)
_NEXT = (729, 486)  # which Return would press only after a timer


def focus(player: Player[Any]) -> None:
    """Go to the window."""
    player.click(_STATUS_BAR)


def find(player: Player[Any], wanted: str) -> None:
    """Go to the window, and select a character by its `U+` label, by its name or by itself."""
    focus(player)
    player.press("ctrl+f")
    player.type(wanted)
    player.click(_NEXT)
    player.press("Escape")


def copy(player: Player[Any], wanted: str) -> None:
    """Find a character, and copy it alone."""
    find(player, wanted)
    player.press("ctrl+c")


def pick(player: Player[Any], wanted: str) -> None:
    """Find a character, and add it to the text to copy."""
    find(player, wanted)
    player.press("Return")


def copy_picked(player: Player[Any]) -> None:
    """Copy the text to copy."""
    player.click(_COPY)

"""Chromium's extensions page and toolbar."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player
from deskcheck_kit.screen import awaiting

_EXTENSIONS_BUTTON = (1167, 63)
_PICKER_SHARE = 0.05


def open_extensions(player: Player[Any]) -> None:
    """Go to the extensions page."""
    player.press("ctrl+l")
    with awaiting(player, "the extensions page"):
        player.type("chrome://extensions\n")


def flip(player: Player[Any], switch: str) -> None:
    """Flip the switch that follows some words of the page."""
    _find(player, switch)
    player.press("Tab space")


def load_unpacked(player: Player[Any], folder: str) -> None:
    """Press Load unpacked, and give the picker a folder."""
    with awaiting(player, "the folder picker", _PICKER_SHARE):
        _follow(player, "Load unpacked")
    player.press("ctrl+l")
    player.fill(folder)
    with awaiting(player, "the picker to close", _PICKER_SHARE):
        player.press("alt+o")  # Open


def open_details(player: Player[Any]) -> None:
    """Open the details of the first extension, which is the unpacked one if there is one."""
    with awaiting(player, "the details"):
        _follow(player, "Details")


def pin_from_the_toolbar(player: Player[Any]) -> None:
    """Pin the one extension in the toolbar's menu."""
    player.click(_EXTENSIONS_BUTTON)
    player.press("Tab Tab Tab space")  # past Close and its name
    player.press("Escape")


def close(player: Player[Any]) -> None:
    """Close the window, which ends the browser."""
    with awaiting(player, "the window to close", 0.5):
        player.press("ctrl+shift+w")


def _follow(player: Player[Any], button: str) -> None:
    _find(player, button)
    player.press("Return")


def _find(player: Player[Any], words: str) -> None:
    """Move the focus to some words of the page."""
    player.press("ctrl+f")
    player.fill(words)
    player.press("Escape")

"""Searching in Character Map for what is not known by its code: a name, or what was copied.

Beside a task's input the window opens further left than alone, so these places are its own.
"""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player

_STATUS_BAR, _DETAILS, _HEADING, _COPY = (600, 606), (354, 270), (200, 460), (752, 562)
_WANTED, _IN_DETAILS = (450, 367), (306, 447)
_NEXT = (514, 487)  # which Return would press only after a timer


def focus(player: Player[Any]) -> None:
    """Go to the window."""
    player.click(_STATUS_BAR)


def open_find(player: Player[Any]) -> None:
    """Open the dialog of Search > Find, which may stay open."""
    player.press("ctrl+f")


def go_by_names_alone(player: Player[Any]) -> None:
    """Open Find, and have it pass over annotations, and go through the characters by code."""
    player.press("alt+v u")
    open_find(player)
    player.click(_IN_DETAILS)


def find_name(player: Player[Any], name: str, hit: int) -> None:
    """Select one of the later characters whose names have these words, and go to the table."""
    player.click(_WANTED, "triple")
    player.type(name)
    for _ in range(hit):
        player.click(_NEXT)
    focus(player)


def find_copied(player: Player[Any]) -> None:
    """Select the character that is on the clipboard."""
    player.click(_WANTED, "triple")
    player.press("ctrl+v")
    player.click(_NEXT)


def show_details(player: Player[Any]) -> None:
    """Turn from the table to the details of the selected character."""
    player.click(_DETAILS)


def copy_heading(player: Player[Any]) -> None:
    """Copy the code and the name from those details."""
    player.click(_HEADING, "triple")
    player.press("ctrl+c")


def copy_picked(player: Player[Any]) -> None:
    """Copy the text to copy."""
    player.click(_COPY)

"""Waiting for a window, which a new process under Wine is slow to show."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player, Point
from deskcheck_kit.screen import focused_corner

_MIDDLE = (400, 300)  # only a message box has its corner to the right of this, and below


def await_window(player: Player[Any], what: str, corner: Point) -> None:
    """Wait until the window with this top left corner has the focus."""
    player.until(what, lambda screen: focused_corner(screen) == corner)
    player.act("screenshot")


def answer_box(player: Player[Any], what: str, keys: str = "Return") -> None:
    """Wait for a message box, and answer it."""
    player.until(what, _has_a_box)
    player.act("screenshot")
    player.press(keys)
    player.until(f"{what} to close", lambda screen: not _has_a_box(screen))


def _has_a_box(screen: bytes) -> bool:
    x, y = focused_corner(screen) or (0, 0)
    return x > _MIDDLE[0] and y > _MIDDLE[1]

"""Steps in the real apps, for the live proofs: one module for each app."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player, Point
from deskcheck_kit.screen import focused_corner


def next_window(player: Player[Any], what: str, *earlier: Point) -> Point:
    """Wait until a window has the focus whose corner is none of `earlier`, and return that."""
    corner = player.until(what, lambda now: None if (at := focused_corner(now)) in earlier else at)
    player.act("screenshot")  # and for it to settle
    return corner

"""TestPro's window."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player
from deskcheck_installers.apps.proofs.by_hand import next_window

_TO_HELP, _TO_ITS_ITEM = (22, 32), (50, 58)  # from the window's corner


def enter(player: Player[Any], key: str, email: str, *, by_mouse: bool = False) -> None:
    """Fill in Help > Enter License, and dismiss the server's answer."""
    left, top = main = next_window(player, "TestPro")
    if by_mouse:
        for across, down in (_TO_HELP, _TO_ITS_ITEM):
            player.click((left + across, top + down))
    else:
        player.press("alt+h e")
    dialog = next_window(player, "the licence dialog", main)
    player.type(f"{key}\t{email}\n")
    answer = next_window(player, "the answer", main, dialog)
    player.press("Return")
    next_window(player, "TestPro again", answer)

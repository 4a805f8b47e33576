"""Calc's dialogs, wherever on the screen they open."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from deskcheck.proofs import Player, Point
from deskcheck_kit.screen import focused_corner

_TABS_Y = 35


class Dialog(NamedTuple):
    """A dialog that is open. Its places are measured from its own top left corner."""

    player: Player[Any]
    corner: Point

    def on_screen(self, place: Point) -> Point:
        """Return where on the screen one of its places is."""
        return self.corner[0] + place[0], self.corner[1] + place[1]

    def click(self, *places: Point) -> None:
        """Click some of its controls in turn."""
        for place in places:
            self.player.click(self.on_screen(place))

    def fill(self, field: Point, text: object) -> None:
        """Replace what a field holds."""
        self.click(field)
        self.player.fill(str(text))

    def turn_to(self, tab: int) -> None:
        """Show the page whose tab lies so far from the left. Calc opens the one last used."""
        self.click((tab, _TABS_Y))


@contextmanager
def dialog(
    player: Player[Any], opener: str | Point, closer: str | Point | None = "Return"
) -> Iterator[Dialog]:
    """Open a dialog by keys or a click on the screen, and after the block close it.

    It is closed by keys or a click on one of its buttons, by default with OK. With None,
    the block closes it, or the dialog that takes its place.
    """
    owner = player.until("a window", focused_corner)
    if isinstance(opener, str):
        player.press(opener)
    else:
        player.click(opener)

    def opened(screen: bytes) -> Point | None:
        return corner if (corner := focused_corner(screen)) != owner else None

    yield (shown := Dialog(player, player.until(f"the dialog of {opener}", opened)))
    if isinstance(closer, str):
        player.press(closer)
    elif closer:
        shown.click(closer)
    player.until(f"the dialog of {opener} to close", lambda now: focused_corner(now) == owner)

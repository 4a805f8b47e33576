"""The titles, legend and gridlines of the chart that is open, by its menu Insert."""

from __future__ import annotations

from typing import Any, Literal

from deskcheck.proofs import Player
from deskcheck_excel_charts.proofs.by_hand.dialogs import dialog
from deskcheck_excel_charts.readers.model import Side

_TITLE, _X_TITLE, _Y_TITLE = (170, 35), (170, 114), (170, 141)
_DISPLAY_LEGEND = (32, 56)
_SIDES = {"left": (45, 75), "right": (45, 94), "top": (45, 113), "bottom": (45, 132)}
_MAJOR_GRIDS = {"x": (27, 50), "y": (27, 69)}


def set_titles(
    player: Player[Any], title: str | None = None, *, x: str | None = None, y: str | None = None
) -> None:
    """Give the chart or its axes titles, or replace those that they have."""
    with dialog(player, "alt+i t") as titles:
        for field, text in ((_TITLE, title), (_X_TITLE, x), (_Y_TITLE, y)):
            if text is not None:
                titles.fill(field, text)


def place_legend(player: Player[Any], side: Side) -> None:
    """Move the legend, which a new chart has on its right."""
    with dialog(player, "alt+i l") as legend:
        legend.click(_SIDES[side])


def remove_legend(player: Player[Any]) -> None:
    """Untick Display legend."""
    with dialog(player, "alt+i l") as legend:
        legend.click(_DISPLAY_LEGEND)


def toggle_gridlines(player: Player[Any], axis: Literal["x", "y"] = "y") -> None:
    """Switch a primary axis's major gridlines. A new chart has those of y, and no others."""
    with dialog(player, "alt+i g") as grids:
        grids.click(_MAJOR_GRIDS[axis])

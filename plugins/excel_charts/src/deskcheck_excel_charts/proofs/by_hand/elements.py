"""The titles, legend and gridlines of a chart, by its wizard or by its menu Insert."""

from __future__ import annotations

from typing import Any, Literal

from deskcheck.proofs import Player
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog
from deskcheck_excel_charts.readers.model import Side

_TITLE, _X_TITLE, _Y_TITLE = (170, 35), (170, 114), (170, 141)
_DISPLAY_LEGEND = (32, 56)
_SIDES = {"left": (45, 75), "right": (45, 94), "top": (45, 113), "bottom": (45, 132)}
_MAJOR_GRIDS = {"x": (27, 50), "y": (27, 69)}

_ELEMENTS_STEP = (50, 130)
_TITLES_IN_WIZARD = (440, 52), (440, 106), (440, 133)
_SIDES_IN_WIZARD = {"left": (694, 67), "right": (694, 86), "top": (694, 106), "bottom": (694, 125)}


def wizard_elements(
    wizard: Dialog,
    title: str | None = None,
    *,
    x: str | None = None,
    y: str | None = None,
    legend: Side | None = None,
) -> None:
    """Give a new chart titles, or its legend a side, on the wizard's last page."""
    wizard.click(_ELEMENTS_STEP)
    for field, text in zip(_TITLES_IN_WIZARD, (title, x, y), strict=True):
        if text is not None:
            wizard.fill(field, text)
    if legend:
        wizard.click(_SIDES_IN_WIZARD[legend])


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

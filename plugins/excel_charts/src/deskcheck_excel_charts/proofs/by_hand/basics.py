"""What every chart takes: choosing cells, the chart wizard, and saving."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deskcheck.proofs import Player
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog

_FINISH = (619, 305)
_TYPES = (
    *("Column", "Bar", "Pie", "Area", "Line", "XY (Scatter)", "Bubble", "Net", "Stock"),
    "Column and Line",
)


def select(player: Player[Any], cells: str) -> None:
    """Select cells through the Name Box, such as `A1:C9` or `Data.B2`."""
    player.press("ctrl+shift+F5")
    player.fill(f"{cells}\n")


@contextmanager
def chart_wizard(player: Player[Any], kind: str = "Column", variant: int = 1) -> Iterator[Dialog]:
    """Chart the selected cells. After the block the wizard is finished, and the chart is open."""
    with dialog(player, "alt+i c", closer=_FINISH) as wizard:
        _choose_type(player, kind, variant)
        yield wizard


def insert_chart(player: Player[Any], cells: str, kind: str = "Column", variant: int = 1) -> None:
    """Chart some cells, taking all that the wizard offers after its first page."""
    select(player, cells)
    with chart_wizard(player, kind, variant):
        pass


def change_type(player: Player[Any], kind: str, variant: int = 1) -> None:
    """Give the open chart another type, in Format > Chart Type."""
    with dialog(player, "alt+o y"):
        _choose_type(player, kind, variant)


def save_as_excel(player: Player[Any]) -> None:
    """Save, and answer that Excel's format is to be kept. Calc asks only the first time."""
    with dialog(player, "ctrl+s"):
        pass


def accept_every_default(player: Player[Any]) -> None:
    """Insert the chart that Calc offers for the table under the cursor, and save."""
    with chart_wizard(player):
        pass
    save_as_excel(player)


def _choose_type(player: Player[Any], kind: str, variant: int) -> None:
    keys = ["Home", *["Down"] * _TYPES.index(kind)]
    if variant > 1:
        keys += ["Tab", *["Right"] * (variant - 1)]
    player.press(" ".join(keys))

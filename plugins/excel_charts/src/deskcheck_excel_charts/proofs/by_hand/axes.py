"""Formatting the axes of the chart that is open."""

from __future__ import annotations

from typing import Any, Literal

from deskcheck.proofs import Player
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog

_IN_THE_MENU = {"x": "x", "y": "y", "secondary y": "Up Up Return"}
_SCALE_TAB, _NUMBERS_TAB = 27, 207
_REVERSE, _LOGARITHMIC = (36, 79), (36, 98)
_FIELD_X, _AUTOMATIC_X = 200, 294
_MINIMUM_Y, _MAXIMUM_Y, _MAJOR_INTERVAL_Y = 121, 148, 175
_SOURCE_FORMAT, _FORMAT_CODE = (410, 107), (200, 390)


def format_axis(
    player: Player[Any],
    axis: Literal["x", "y", "secondary y"],
    *,
    low: object = None,
    high: object = None,
    step: object = None,
    logarithmic: bool = False,
    reverse: bool = False,
    code: str | None = None,
) -> None:
    """Change some settings of an axis from their defaults, in Format > Axis.

    Args:
        player: Who does it.
        axis: Which. That of the categories is x, even where it runs up the side of a bar chart.
        low: Its minimum, as its cells would show it, such as `50%` or a date.
        high: Its maximum.
        step: Its major interval.
        logarithmic: Whether to tick Logarithmic scale.
        reverse: Whether to tick Reverse direction.
        code: A number format for its labels, in place of the source's.
    """
    with dialog(player, f"alt+o x {_IN_THE_MENU[axis]}") as shown:
        shown.turn_to(_SCALE_TAB)
        if reverse:
            shown.click(_REVERSE)
        if logarithmic:
            shown.click(_LOGARITHMIC)
        for y, value in ((_MINIMUM_Y, low), (_MAXIMUM_Y, high), (_MAJOR_INTERVAL_Y, step)):
            if value is not None:
                _fix(shown, y, value)
        if code:
            shown.turn_to(_NUMBERS_TAB)
            shown.click(_SOURCE_FORMAT)
            shown.fill(_FORMAT_CODE, code)


def _fix(scale: Dialog, y: int, value: object) -> None:
    scale.click((_AUTOMATIC_X, y))
    scale.fill((_FIELD_X, y), value)

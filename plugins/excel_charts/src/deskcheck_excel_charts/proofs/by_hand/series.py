"""Formatting and labelling the series of the chart that is open. They are counted from 0."""

from __future__ import annotations

from typing import Any, Literal, get_args

from deskcheck.proofs import Player, Point
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog

LineStyle = Literal[
    "none",
    "Continuous",
    "Dot",
    "Dot (Rounded)",
    "Long Dot",
    "Long Dot (Rounded)",
    "Dash",
    "Dash (Rounded)",
    "Long Dash",
]
Placement = Literal["Above", "Below", "Left", "Right", "Center", "Outside", "Inside", "Near origin"]

ELEMENTS, FORMAT_SELECTION = (316, 48), (345, 48)
"""On the toolbar. The list of elements takes one key, and hands the focus back to the chart."""

_OPTIONS_TAB, _AREA_OR_LINE_TAB, _LABELS_TAB = 33, 72, 94
_SECONDARY_AXIS, _SPACING = (36, 98), (115, 140)
_NO_FILL, _COLOUR_FILL, _HEX = (130, 69), (216, 69), (570, 271)
_STYLE, _COLOUR, _WIDTH, _ICON = (258, 83), (258, 110), (140, 137), (400, 97)
_CUSTOM_COLOUR, _PICKER_HEX = (180, 359), (480, 126)
_ICONS = {
    "none": "Down",
    "automatic": "Down Down",
    "square": "Up Right",
    "diamond": "Up Right Down",
    "circle": "Up Right" + " Down" * 8,
}
_NUMBER_FORMAT, _PLACEMENT = (241, 85), (172, 316)
_SOURCE_FORMAT, _FORMAT_CODE = (353, 84), (200, 271)


def select_series(player: Player[Any], series: int) -> None:
    """Select a series, whatever is selected now."""
    for keys in ("Home", "d" + " Tab" * series):  # Chart, the first Data Series, and on from there
        player.click(ELEMENTS)
        player.press(keys)


def format_series(
    player: Player[Any],
    series: int,
    *,
    fill: str | None = None,
    gap: int | None = None,
    line: str | None = None,
    points: float | None = None,
    style: LineStyle | None = None,
    marker: Literal["none", "automatic", "square", "diamond", "circle"] | None = None,
    secondary: bool = False,
) -> None:
    """Change some settings of a series, and leave it selected.

    Args:
        player: Who does it.
        series: Which.
        fill: The colour of its bars, such as `#1F4E79`, or `none`.
        gap: The spacing of its bars, in per cent.
        line: The colour of a series that is a line.
        points: That line's width, which Calc rounds to a hundredth of an inch.
        style: Its dashes.
        marker: Its icon.
        secondary: Whether to move the series to the secondary Y axis.
    """
    select_series(player, series)
    with dialog(player, FORMAT_SELECTION) as shown:
        if fill or line or points or style or marker:
            shown.turn_to(_AREA_OR_LINE_TAB)
        if fill == "none":
            shown.click(_NO_FILL)
        elif fill:
            shown.click(_COLOUR_FILL)
            shown.fill(_HEX, fill.removeprefix("#"))
        if line:
            _pick_colour(shown, line)
        if points:
            shown.fill(_WIDTH, f"{points} pt")
        if style:
            _choose(shown, _STYLE, "Home" + " Down" * get_args(LineStyle).index(style))
        if marker:
            _choose(shown, _ICON, _ICONS[marker])
        shown.turn_to(_OPTIONS_TAB)  # where no button has the focus, so that Return is OK
        if gap is not None:
            shown.fill(_SPACING, gap)
        if secondary:
            shown.click(_SECONDARY_AXIS)


def label_series(
    player: Player[Any], series: int, *, code: str | None = None, placement: Placement | None = None
) -> None:
    """Label a series with its values, in a number format or else in that of its cells."""
    select_series(player, series)
    with dialog(player, "alt+i d") as labels:
        labels.turn_to(_LABELS_TAB)
        if code:
            with dialog(player, labels.on_screen(_NUMBER_FORMAT)) as number:
                number.click(_SOURCE_FORMAT)
                number.fill(_FORMAT_CODE, code)
        if code or placement:  # the list also takes the focus off the button
            _choose(labels, _PLACEMENT, placement[0].lower() if placement else "")


def fill_candles(player: Player[Any], series: int, *, rising: str, falling: str) -> None:
    """Colour a series of candles, by Format Stock Gain and Format Stock Loss in its menu."""
    select_series(player, series)
    for key, colour in (("g", rising), ("s", falling)):
        with dialog(player, f"shift+F10 {key}") as shown:
            shown.turn_to(_AREA_OR_LINE_TAB)
            shown.fill(_HEX, colour.removeprefix("#"))


def _pick_colour(page: Dialog, colour: str) -> None:
    page.click(_COLOUR)
    with dialog(page.player, page.on_screen(_CUSTOM_COLOUR)) as picker:
        picker.fill(_PICKER_HEX, colour.removeprefix("#"))


def _choose(page: Dialog, box: Point, keys: str) -> None:
    page.click(box)
    page.player.press(f"{keys} Return")

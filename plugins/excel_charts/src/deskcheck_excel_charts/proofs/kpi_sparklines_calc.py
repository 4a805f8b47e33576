"""The table's sparklines, made in Calc's own dialogs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import kpi_sparklines as original
from deskcheck_excel_charts.proofs.by_hand.basics import save_as_excel, select
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog
from deskcheck_excel_charts.proofs.by_hand.sheets import paste_at
from deskcheck_excel_charts.tasks.kpi_sparklines import Indicators

_INSERT = "alt+i Down Down Return"
_OK = (472, 466)
_RANGES_HEIGHT = 99  # of the part that the dialog lacks when it edits a group
_TYPE, _DISPLAY_X_AXIS = (185, 153), (26, 380)
_TICK_X, _COLOUR_X = 253, 440
_NEGATIVE_Y, _HIGH_Y, _LOW_Y, _MARKER_Y = 184, 213, 242, 271
_GREEN_X, _GREEN_BELOW, _CUSTOM_BELOW = 518, 63, 249  # in the palette that drops down
_HEX = (476, 127)

_MONTHS, _VARIANCES = ("B2:G15", "H2:H15"), ("J2:O15", "I2:I15")
_EVERYTHING = ("lines", "markers", "win-loss")


@contextmanager
def _inserting(player: Player[Indicators], source: str, cells: str) -> Iterator[Dialog]:
    select(player, source)
    with dialog(player, _INSERT, closer=_OK) as properties:
        player.type(cells)
        yield properties


@contextmanager
def _editing(player: Player[Indicators], source: str, cells: str) -> Iterator[Dialog]:
    """Insert plain sparklines, then open Format > Sparklines > Edit Sparkline Group."""
    with _inserting(player, source, cells):
        pass
    select(player, cells.partition(":")[0])
    with dialog(player, "alt+o k Return", closer=_OK) as properties:
        x, y = properties.corner
        yield Dialog(player, (x, y - _RANGES_HEIGHT))


def _mark_high_and_low(properties: Dialog, kpis: Indicators) -> None:
    """Tick both points, which start red, and make one of them green."""
    y = _HIGH_Y if kpis.high == "green" else _LOW_Y
    properties.click((_TICK_X, _HIGH_Y), (_TICK_X, _LOW_Y))
    properties.click((_COLOUR_X, y), (_GREEN_X, y + _GREEN_BELOW))


def _make_win_loss(properties: Dialog, kpis: Indicators) -> None:
    player, (x, y) = properties
    properties.click(_TYPE)
    player.press("End Return")  # Stacked
    properties.click(_DISPLAY_X_AXIS, (_TICK_X, _NEGATIVE_Y), (_COLOUR_X, _NEGATIVE_Y))
    with dialog(player, (x + _COLOUR_X, y + _NEGATIVE_Y + _CUSTOM_BELOW)) as picker:
        picker.fill(_HEX, kpis.negative.removeprefix("#"))


def _add_sparklines(player: Player[Indicators], *, formatted_later: bool = False) -> None:
    opened = _editing if formatted_later else _inserting
    with opened(player, *_MONTHS) as properties:
        _mark_high_and_low(properties, player.values)
    with opened(player, *_VARIANCES) as properties:
        _make_win_loss(properties, player.values)
    save_as_excel(player)


def _copy_the_first_down(player: Player[Indicators]) -> None:
    """Unlike a formula, a pasted sparkline goes on drawing the row that it came from."""
    with _inserting(player, "B2:G2", "H2") as properties:
        _mark_high_and_low(properties, player.values)
    select(player, "H2")
    player.press("ctrl+c")
    paste_at(player, "H3:H15")
    save_as_excel(player)


def _mark_every_point(player: Player[Indicators]) -> None:
    """Markers start red, so the one point that is to be red cannot be told from them."""
    with _inserting(player, *_MONTHS) as properties:
        _mark_high_and_low(properties, player.values)
        properties.click((_TICK_X, _MARKER_Y))
    save_as_excel(player)


def _accept_every_default(player: Player[Indicators]) -> None:
    with dialog(player, _INSERT, closer=_OK):
        pass
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("formatted as they are inserted", _add_sparklines),
        played("formatted afterwards", partial(_add_sparklines, formatted_later=True)),
        played("the first line copied down", _copy_the_first_down, loses=_EVERYTHING, score=0.043),
        played("every point marked", _mark_every_point, loses=["markers", "win-loss"], score=0.4),
        played("every default accepted", _accept_every_default, loses=_EVERYTHING, score=0),
    ],
)

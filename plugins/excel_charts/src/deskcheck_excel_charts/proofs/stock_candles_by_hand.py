"""The stock chart, made in Calc's own dialogs."""

from __future__ import annotations

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    change_type,
    chart_wizard,
    insert_chart,
    select,
)
from deskcheck_excel_charts.proofs.by_hand.dialogs import dialog
from deskcheck_excel_charts.proofs.by_hand.series import fill_candles
from deskcheck_excel_charts.proofs.by_hand.sheets import fill_cells, wizard_series
from deskcheck_excel_charts.tasks.stock_candles import Ticker

_VOLUME_AND_CANDLES = ("Stock", 4)
_VOLUME, _CANDLES = 0, 1


def _latest(ticker: Ticker, left: str, right: str | None = None) -> str:
    """Return the cells of the days to chart, in one column or from one to another."""
    last = len(ticker.rows) + 1
    return f"{left}{last - ticker.days + 1}:{right or left}{last}"


def _format_and_save(player: Player[Ticker]) -> None:
    ticker = player.values
    with dialog(player, "alt+o x x"):  # Format > Axis > X Axis
        player.press("alt+y End alt+t shift+Tab Home shift+Tab")  # Date, and an interval in days
        player.fill(str(ticker.tick_days))
    low, high = ticker.prices or (None, None)
    format_axis(player, "secondary y", low=low, high=high)
    fill_candles(player, _CANDLES, rising=ticker.rising, falling=ticker.falling)
    player.press("ctrl+s")


def _give_each_role_its_column(player: Player[Ticker]) -> None:
    """The wizard deals out the columns by position, which is right only for the lows."""
    select(player, _latest(player.values, "A", "F"))
    with chart_wizard(player, *_VOLUME_AND_CANDLES) as wizard:
        page = wizard_series(wizard)
        page.choose(_VOLUME)
        player.press("alt+d End Tab")
        player.type(f"$Prices.{_latest(player.values, 'F')}")
        page.choose(_CANDLES)
        for column, to_roles in (("B", "alt+d Home"), ("E", "shift+Tab"), ("C", "shift+Tab")):
            player.press(f"{to_roles} Down Tab")  # open, close, high
            player.type(f"$Prices.{_latest(player.values, column)}")
    _format_and_save(player)


def _chart_a_reordered_copy(player: Player[Ticker]) -> None:
    for copy, column in zip("HIJKLM", "AFBDCE", strict=True):
        first = _latest(player.values, column).partition(":")[0]
        fill_cells(player, _latest(player.values, copy), f"={first}")
    select(player, _latest(player.values, "H"))
    player.press("ctrl+shift+3")  # as dates, or the wizard would draw them as a series
    insert_chart(player, _latest(player.values, "H", "M"))
    change_type(player, *_VOLUME_AND_CANDLES)
    _format_and_save(player)


def _keep_the_wizards_columns(player: Player[Ticker]) -> None:
    insert_chart(player, _latest(player.values, "A", "F"), *_VOLUME_AND_CANDLES)
    _format_and_save(player)


def _accept_every_default(player: Player[Ticker]) -> None:
    with chart_wizard(player):
        pass
    player.press("ctrl+s")


PLAYS = [
    played("each role given its column in the wizard", _give_each_role_its_column),
    played("from a copy in the wizard's order", _chart_a_reordered_copy),
    played(
        "the columns as the wizard deals them",
        _keep_the_wizards_columns,
        loses=["ranges", "ticks"],
        score=0.5,
    ),
    played(
        "every default accepted",
        _accept_every_default,
        loses=["type", "ranges", "colours", "ticks"],
        score=0,
    ),
]

"""The small multiples, made in Calc's own dialogs: one chart, and five copies of it."""

from __future__ import annotations

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import small_multiples as original
from deskcheck_excel_charts.proofs.by_hand import sheets
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    chart_wizard,
    insert_chart,
    save_as_excel,
)
from deskcheck_excel_charts.proofs.by_hand.elements import remove_legend, set_titles
from deskcheck_excel_charts.tasks.small_multiples import Sales

_POINTS_AND_LINES, _LINES_ONLY = 2, 3
_EVERYTHING = ("data", "alike", "grid", "titles")


def _format_the_first(player: Player[Sales]) -> None:
    set_titles(player, player.values.regions[0])
    remove_legend(player)
    format_axis(player, "y", low=0, high=player.values.top)
    sheets.leave_chart(player)


def _make_the_first(player: Player[Sales]) -> None:
    sheets.show_sheet(player, "Dashboard")
    with chart_wizard(player, "Line", _LINES_ONLY) as wizard:
        sheets.wizard_range(wizard, "$Sales.A1:B13")
    _format_the_first(player)
    sheets.place_chart(player, player.values.slots[0])
    player.press("ctrl+c")


def _open_a_copy(player: Player[Sales], slot: int, title: str) -> None:
    sheets.paste_at(player, "$Dashboard.B2")
    sheets.place_chart(player, player.values.slots[slot])
    sheets.enter_chart(player)
    set_titles(player, title)


def _build_on_the_dashboard(player: Player[Sales]) -> None:
    _make_the_first(player)
    for slot, column in enumerate("CDEFG", 1):
        _open_a_copy(player, slot, player.values.regions[slot])
        sheets.set_data_range(player, f"$Sales.A1:A13,$Sales.{column}1:{column}13")
        sheets.leave_chart(player)
    save_as_excel(player)


def _build_from_the_table(player: Player[Sales]) -> None:
    insert_chart(player, "A1:B13", "Line", _POINTS_AND_LINES)
    _format_the_first(player)
    player.press("ctrl+x")
    for index, column in enumerate("BCDEFG"):
        _open_a_copy(player, 5 - index, player.values.regions[index])
        with sheets.data_series(player) as series:
            series.set_ranges(0, f"$Sales.{column}1", f"$Sales.{column}2:{column}13")
        sheets.leave_chart(player)
    save_as_excel(player)


def _only_retitle_a_copy(player: Player[Sales]) -> None:
    _make_the_first(player)
    _open_a_copy(player, 1, player.values.regions[1])
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("made on the dashboard, and copied", _build_on_the_dashboard),
        played("cut from the table's sheet, and set out backwards", _build_from_the_table),
        played(
            "a copy with only a new title", _only_retitle_a_copy, loses=_EVERYTHING, score=0.142
        ),
        played("every default accepted", accept_every_default, loses=_EVERYTHING, score=0),
    ],
)

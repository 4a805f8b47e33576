"""The branded columns, made in Calc's own dialogs."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import branded_columns as original
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    chart_wizard,
    insert_chart,
    save_as_excel,
)
from deskcheck_excel_charts.proofs.by_hand.elements import place_legend, set_titles, wizard_elements
from deskcheck_excel_charts.proofs.by_hand.series import format_series
from deskcheck_excel_charts.proofs.by_hand.sheets import (
    leave_chart,
    paste_at,
    show_sheet,
    wizard_range,
)
from deskcheck_excel_charts.tasks.branded_columns import Revenue

_ACROSS, _UP = "Month", "Revenue ($k)"


def _brand(player: Player[Revenue]) -> None:
    first, second = player.values.colours
    format_series(player, 0, fill=first, gap=player.values.gap)
    format_series(player, 1, fill=second)


def _make_in_the_wizard(player: Player[Revenue], *, sheet: str = "Chart") -> None:
    show_sheet(player, sheet)
    with chart_wizard(player) as wizard:
        wizard_range(wizard, "$Data.A1:C13")
        wizard_elements(wizard, player.values.title, x=_ACROSS, y=_UP, legend="bottom")
    _brand(player)
    save_as_excel(player)


def _make_and_move(player: Player[Revenue]) -> None:
    insert_chart(player, "A1:C13")
    _brand(player)
    set_titles(player, player.values.title, x=_ACROSS, y=_UP)
    place_legend(player, "bottom")
    leave_chart(player)
    player.press("ctrl+x")
    paste_at(player, "Chart.B2")
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("titled in the wizard, on its own sheet", _make_in_the_wizard),
        played("titled from the menus, then cut and pasted", _make_and_move),
        played(
            "left beside its data",
            partial(_make_in_the_wizard, sheet="Data"),
            loses="chart",
            score=0.7,
        ),
        played(
            "every default accepted",
            accept_every_default,
            loses=["chart", "colours", "titles", "gap"],
            score=0,
        ),
    ],
)

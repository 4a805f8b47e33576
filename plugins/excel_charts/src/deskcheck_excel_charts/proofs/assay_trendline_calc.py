"""The assay's trendline, made in Calc's own dialogs."""

from __future__ import annotations

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import assay_trendline as original
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    chart_wizard,
    insert_chart,
    save_as_excel,
)
from deskcheck_excel_charts.proofs.by_hand.dialogs import dialog
from deskcheck_excel_charts.proofs.by_hand.elements import set_titles, wizard_elements
from deskcheck_excel_charts.proofs.by_hand.series import select_series
from deskcheck_excel_charts.tasks.assay_trendline import Assay

_SCATTER = "XY (Scatter)"
_LINEAR, _LOGARITHMIC = (72, 87), (72, 123)
_EQUATION, _R_SQUARED = (342, 249), (342, 289)


def _add_trendline(player: Player[Assay], *, logarithmic: bool = True) -> None:
    select_series(player, 0)
    with dialog(player, "alt+i n") as trend:
        trend.click(_LOGARITHMIC if logarithmic else _LINEAR, _EQUATION, _R_SQUARED)


def _fix_axes(player: Player[Assay]) -> None:
    low, high = player.values.x_bounds
    format_axis(player, "x", low=low, high=high, logarithmic=True)
    format_axis(player, "y", low=0, high=player.values.y_top)


def _title_in_the_wizard(player: Player[Assay]) -> None:
    across, up = player.values.titles
    with chart_wizard(player, _SCATTER) as wizard:
        wizard_elements(wizard, x=across, y=up)
    _fix_axes(player)
    _add_trendline(player)
    save_as_excel(player)


def _turn_columns_into_a_scatter(player: Player[Assay]) -> None:
    across, up = player.values.titles
    insert_chart(player, "A1:B12")
    with dialog(player, "alt+o y"):  # Format > Chart Type
        player.press("Down", times=5)
    _add_trendline(player)
    _fix_axes(player)
    set_titles(player, x=across, y=up)
    save_as_excel(player)


def _fit_a_straight_line(player: Player[Assay]) -> None:
    insert_chart(player, "A1:B12", _SCATTER)
    _add_trendline(player, logarithmic=False)
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("titled in the wizard", _title_in_the_wizard),
        played("columns turned into a scatter", _turn_columns_into_a_scatter),
        played(
            "the trendline left linear, on the first axes",
            _fit_a_straight_line,
            loses=["axes", "trendline", "titles"],
            score=0.25,
        ),
        played(
            "every default accepted",
            accept_every_default,
            loses=["chart", "axes", "trendline", "titles"],
            score=0,
        ),
    ],
)

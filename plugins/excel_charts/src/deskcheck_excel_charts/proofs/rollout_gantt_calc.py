"""The Gantt chart, made in Calc's own dialogs."""

from __future__ import annotations

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import rollout_gantt as original
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    chart_wizard,
    insert_chart,
    save_as_excel,
)
from deskcheck_excel_charts.proofs.by_hand.dialogs import dialog
from deskcheck_excel_charts.proofs.by_hand.elements import remove_legend
from deskcheck_excel_charts.proofs.by_hand.series import (
    FORMAT_SELECTION,
    format_series,
    select_series,
)
from deskcheck_excel_charts.tasks.rollout_gantt import Rollout

_STACKED = 2
_TRANSPARENCY_TAB, _TRANSPARENT, _PER_CENT = 130, (36, 102), (180, 102)


def _fix_dates(player: Player[Rollout], code: str | None) -> None:
    plan = player.values
    format_axis(player, "y", low=plan.first_day, high=plan.last_day, step=plan.step, code=code)


def _take_the_fill_away(player: Player[Rollout]) -> None:
    with chart_wizard(player, "Bar", _STACKED):
        pass
    format_series(player, 0, fill="none")
    format_series(player, 1, fill=player.values.colour)
    format_axis(player, "x", reverse=True)
    _fix_dates(player, "YYYY-MM-DD")
    save_as_excel(player)


def _make_the_starts_transparent(player: Player[Rollout]) -> None:
    insert_chart(player, "A1:C19", "Bar", _STACKED)
    remove_legend(player)
    _fix_dates(player, "D MMM")
    format_axis(player, "x", reverse=True)
    format_series(player, 1, fill=player.values.colour)
    select_series(player, 0)
    with dialog(player, FORMAT_SELECTION) as starts:
        starts.turn_to(_TRANSPARENCY_TAB)
        starts.click(_TRANSPARENT)
        starts.fill(_PER_CENT, "100%")
    save_as_excel(player)


def _leave_serial_numbers(player: Player[Rollout]) -> None:
    insert_chart(player, "A1:C19", "Bar", _STACKED)
    format_axis(player, "x", reverse=True)
    _fix_dates(player, None)
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("the starts without a fill", _take_the_fill_away),
        played("the axes first, and the starts transparent", _make_the_starts_transparent),
        played(
            "only the axes, and those in serial numbers",
            _leave_serial_numbers,
            loses=["chart", "dates", "colour"],
            score=0.25,
        ),
        played(
            "every default accepted",
            accept_every_default,
            loses=["chart", "order", "dates", "colour"],
            score=0,
        ),
    ],
)

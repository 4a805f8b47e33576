"""The combo of revenue and margin, made in Calc's own dialogs."""

from __future__ import annotations

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import margin_combo as original
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    change_type,
    insert_chart,
    save_as_excel,
    select,
)
from deskcheck_excel_charts.proofs.by_hand.series import format_series, label_series
from deskcheck_excel_charts.tasks.margin_combo_calc import task
from deskcheck_excel_charts.tasks.quarterly import Quarters

_MARGIN = 1
_ADD_DECIMAL_PLACE = (812, 78)


def _fix_the_axis(player: Player[Quarters]) -> None:
    format_axis(player, "secondary y", low="0%", high=f"{player.values.top:.0%}")


def _make_in_the_wizard(player: Player[Quarters]) -> None:
    insert_chart(player, "A1:C9", "Column and Line")
    format_series(player, _MARGIN, marker="square", secondary=True)
    label_series(player, _MARGIN, code="0.0%")
    _fix_the_axis(player)
    save_as_excel(player)


def _make_from_columns(player: Player[Quarters]) -> None:
    """Give the cells their decimal, for the labels to follow."""
    select(player, "C2:C9")
    player.click(_ADD_DECIMAL_PLACE)
    insert_chart(player, "A1:C9")
    change_type(player, "Column and Line")
    label_series(player, _MARGIN)
    format_series(player, _MARGIN, marker="automatic", secondary=True)
    _fix_the_axis(player)
    save_as_excel(player)


def _change_the_type_too_late(player: Player[Quarters]) -> None:
    """That puts the series back on the primary axis, and leaves the secondary one standing."""
    insert_chart(player, "A1:C9")
    format_series(player, _MARGIN, secondary=True)
    _fix_the_axis(player)
    change_type(player, "Column and Line")
    format_series(player, _MARGIN, marker="square")
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    reweighed=task,
    live=[
        played("a combo from the start", _make_in_the_wizard),
        played("columns first, and the format in the cells", _make_from_columns),
        played(
            "the type changed after the axis, and no labels",
            _change_the_type_too_late,
            loses=["axis", "labels"],
            score=0.35,
        ),
        played(
            "every default accepted",
            accept_every_default,
            loses=["combo", "axis", "labels"],
            score=0,
        ),
    ],
)

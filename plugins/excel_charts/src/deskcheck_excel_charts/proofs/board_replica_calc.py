"""The board's chart rebuilt from its picture, made in Calc's own dialogs."""

from __future__ import annotations

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.fixtures.board_target import PLACE, Target
from deskcheck_excel_charts.proofs import board_replica as original
from deskcheck_excel_charts.proofs.by_hand import elements, sheets
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    change_type,
    chart_wizard,
    save_as_excel,
    select,
)
from deskcheck_excel_charts.proofs.by_hand.series import Placement, format_series, label_series
from deskcheck_kit.screen import picture

_KIND = "Column and Line"
_LINE = 2
_EVERYTHING = ("series", "axes", "colours", "frame")


def _look_at_the_picture(player: Player[Target]) -> None:
    """See that the screen has all its colours, for which the values stand in, and go to Calc."""
    colours = {bytes.fromhex(each[1:]) * 20 for each in player.values.colours}
    player.until("the picture", lambda now: all(c in picture(now).tobytes() for c in colours))
    player.press("alt+Tab")


def _variant(target: Target) -> int:
    return 2 if target.stacked else 1


def _chart_the_table(player: Player[Target]) -> None:
    """Chart all of it, then remove the revenue that is not pictured and order the others."""
    order = player.values.order
    select(player, "A1:E7")
    with chart_wizard(player, _KIND, _variant(player.values)) as wizard:
        series = sheets.wizard_series(wizard)
        series.remove(next(index for index in range(3) if index not in order))
        if order[0] > order[1]:
            series.move_down(0)


def _format_the_series(player: Player[Target]) -> None:
    target = player.values
    for series, colour in enumerate(target.colours[:_LINE]):
        format_series(player, series, fill=colour)
    format_series(player, _LINE, line=target.colours[_LINE], marker="circle", secondary=True)
    side: Placement = "Above" if target.labels == "above" else "Below"
    label_series(player, _LINE, code="0.0%", placement=side)


def _format_the_axes(player: Player[Target]) -> None:
    target = player.values
    format_axis(player, "y", low=0, high=target.top, step=target.step, code="$#,##0")
    top, step = target.percent_top / 100, target.percent_step / 100
    format_axis(player, "secondary y", low=0, high=top, step=step, code="0%")


def _format_the_frame(player: Player[Target]) -> None:
    target = player.values
    elements.set_titles(player, target.title)
    elements.place_legend(player, target.legend)
    if not target.gridlines:
        elements.toggle_gridlines(player)


def _move_to_the_board(player: Player[Target]) -> None:
    """Calc makes a chart in the size that is wanted."""
    sheets.leave_chart(player)
    player.press("ctrl+x")
    sheets.paste_at(player, "Board.B2")


def _build_beside_the_table(player: Player[Target]) -> None:
    _look_at_the_picture(player)
    _chart_the_table(player)
    _format_the_series(player)
    _format_the_axes(player)
    _format_the_frame(player)
    _move_to_the_board(player)
    save_as_excel(player)


def _build_on_the_board(player: Player[Target]) -> None:
    _look_at_the_picture(player)
    sheets.show_sheet(player, "Board")
    with chart_wizard(player) as wizard:
        sheets.wizard_range(wizard, "Data.A1:C7,Data.E1:E7")
    change_type(player, _KIND, _variant(player.values))  # with no data yet, it would get no line
    with sheets.data_series(player) as page:
        for series, column in enumerate("BCD"[index] for index in player.values.order):
            page.set_ranges(series, f"Data.{column}1", f"Data.{column}2:{column}7")
    _format_the_frame(player)
    _format_the_series(player)
    _format_the_axes(player)
    sheets.leave_chart(player)
    sheets.place_chart(player, PLACE)
    save_as_excel(player)


def _format_only_the_frame(player: Player[Target]) -> None:
    _look_at_the_picture(player)
    _chart_the_table(player)
    _format_the_frame(player)
    _move_to_the_board(player)
    save_as_excel(player)


def _accept_every_default(player: Player[Target]) -> None:
    _look_at_the_picture(player)
    accept_every_default(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("made beside the table, and moved", _build_beside_the_table),
        played("made on the board, from typed ranges", _build_on_the_board),
        played(
            "the frame made, and the series left as the wizard drew them",
            _format_only_the_frame,
            loses=["series", "axes", "colours"],
            score=0.25,
        ),
        played("every default accepted", _accept_every_default, loses=_EVERYTHING, score=0),
    ],
)

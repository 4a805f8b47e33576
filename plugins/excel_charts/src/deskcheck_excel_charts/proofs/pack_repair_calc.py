"""The repair of the monthly pack, made in Calc's own dialogs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.fixtures.monthly_pack import Block, Pack
from deskcheck_excel_charts.proofs import pack_repair as original
from deskcheck_excel_charts.proofs.by_hand import sheets
from deskcheck_excel_charts.proofs.by_hand.basics import save_as_excel
from deskcheck_excel_charts.proofs.by_hand.dialogs import dialog
from deskcheck_excel_charts.proofs.by_hand.elements import set_titles
from deskcheck_excel_charts.proofs.by_hand.series import FORMAT_SELECTION, select_series
from deskcheck_excel_charts.readers.ranges import Area

_FIRST_CHART = (130, 190)
_PRIMARY_AXIS, _SECONDARY_AXIS = (36, 79), (36, 98)
_EVERYTHING = ("ranges", "titles", "axes")


def _in_calc(cells: Area) -> str:
    return str(cells).replace("$", "").replace("!", ".")


def _selected_in_turn(player: Player[Pack]) -> Iterator[Block]:
    player.click(_FIRST_CHART)
    for block in player.values.blocks:
        yield block
        player.press("Tab")


def _set_whole_range(player: Player[Pack], block: Block) -> None:
    sheets.set_data_range(player, _in_calc(replace(block.column(1), top=block.top + 1, right=3)))


def _set_each_range(player: Player[Pack], block: Block) -> None:
    """A swapped chart lists its line first."""
    with sheets.data_series(player) as page:
        for series, column in enumerate((3, 2) if block.swapped else (2, 3)):
            page.set_ranges(series, _in_calc(block.cell(1, column)), _in_calc(block.column(column)))
        page.set_categories(_in_calc(block.column(1)))


def _exchange_axes(player: Player[Pack], *, columns_first: bool) -> None:
    moves = [(0, _SECONDARY_AXIS), (1, _PRIMARY_AXIS)]
    for series, axis in reversed(moves) if columns_first else moves:
        select_series(player, series)
        with dialog(player, FORMAT_SELECTION) as options:
            options.click(axis)


def _repair(player: Player[Pack], *, by_series: bool = False) -> None:
    for block in _selected_in_turn(player):
        sheets.enter_chart(player)
        set_ranges = _set_each_range if by_series or block.swapped else _set_whole_range
        set_ranges(player, block)
        if block.swapped:
            _exchange_axes(player, columns_first=by_series)
        if block.typed_title:
            set_titles(player, block.words[0])
        sheets.leave_chart(player)
    save_as_excel(player)


def _give_a_swapped_chart_its_whole_range(player: Player[Pack]) -> None:
    """Its line then draws the amounts, on the primary axis, and its columns the percentages."""
    block = next(each for each in _selected_in_turn(player) if each.swapped)
    sheets.enter_chart(player)
    _set_whole_range(player, block)
    save_as_excel(player)


def _change_nothing(player: Player[Pack]) -> None:
    sheets.enter_chart(player, _FIRST_CHART)
    with sheets.data_series(player):
        pass
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    without=["the right title, typed"],
    live=[
        played("by whole ranges, where they will do", _repair),
        played("series by series", partial(_repair, by_series=True)),
        played(
            "a swapped chart given its whole range",
            _give_a_swapped_chart_its_whole_range,
            loses=_EVERYTHING,
            score=0,
        ),
        played("every default accepted", _change_nothing, loses=_EVERYTHING, score=0),
    ],
)

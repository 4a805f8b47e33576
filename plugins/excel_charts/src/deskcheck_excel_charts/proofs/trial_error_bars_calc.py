"""The uneven error bars, made in Calc's own dialogs."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs import trial_error_bars as original
from deskcheck_excel_charts.proofs.by_hand.basics import insert_chart, save_as_excel
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog
from deskcheck_excel_charts.proofs.by_hand.series import ELEMENTS, FORMAT_SELECTION, select_series
from deskcheck_excel_charts.proofs.by_hand.sheets import add_sheet, fill_cells
from deskcheck_excel_charts.proofs.making import Writer
from deskcheck_excel_charts.tasks.trial_error_bars import Trial

_MEANS = "$Results.A1:B6"
_Y_ERROR_BARS = "alt+i Up Up Return"
_LINE_TAB, _WIDTH = 96, (135, 137)
# The choice Cell Range and its two fields, with a series selected and with none:
_FOR_ONE = (36, 145), (237, 214), (237, 247)
_FOR_ALL = (33, 141), (200, 190), (200, 224)


def _take_from(bars: Dialog, plus: str, minus: str, *, for_all: bool = False) -> None:
    cell_range, positive, negative = _FOR_ALL if for_all else _FOR_ONE
    bars.click(cell_range)
    bars.fill(positive, plus)
    bars.fill(negative, minus)


def _widen(bars: Dialog, trial: Trial) -> None:
    bars.turn_to(_LINE_TAB)
    bars.fill(_WIDTH, f"{trial.width} pt")


def _add_to_the_series(player: Player[Trial], plus: str = "E2:E6", minus: str = "F2:F6") -> None:
    fill_cells(player, "E2:E6", "=D2-B2")
    fill_cells(player, "F2:F6", "=B2-C2")
    insert_chart(player, _MEANS)
    select_series(player, 0)
    with dialog(player, _Y_ERROR_BARS) as bars:
        _take_from(bars, f"$Results.{plus}", f"$Results.{minus}")
        _widen(bars, player.values)
    save_as_excel(player)


def _add_to_the_chart(player: Player[Trial]) -> None:
    add_sheet(player)
    fill_cells(player, "A1:A5", "=Results.B2-Results.C2")
    fill_cells(player, "B1:B5", "=Results.D2-Results.B2")
    insert_chart(player, _MEANS)
    with dialog(player, _Y_ERROR_BARS) as bars:
        _take_from(bars, "$Sheet2.B1:B5", "$Sheet2.A1:A5", for_all=True)
    player.click(ELEMENTS)
    player.press("End")
    with dialog(player, FORMAT_SELECTION) as bars:
        _widen(bars, player.values)
    save_as_excel(player)


def _accept_the_bars_offered(player: Player[Trial]) -> None:
    insert_chart(player, _MEANS)
    select_series(player, 0)
    with dialog(player, _Y_ERROR_BARS):
        pass
    save_as_excel(player)


def _hide_helpers(book: Writer) -> None:
    book.get_worksheet_by_name("Results").set_column("E:F", options={"hidden": True})


answer = original.answer
proofs = answer.in_calc(
    [
        *original.proofs.proofs,
        answer.also(
            "the helpers hidden, which Calc draws once it reopens them", also=(_hide_helpers,)
        ),
        answer.miss("a hundredth of an inch thicker", "style", 0.7, thicker=0.72),
    ],
    without=["no caps", "a thicker line"],
    live=[
        played("added to the series", _add_to_the_series),
        played("added to the chart, from another sheet", _add_to_the_chart),
        played(
            "the bounds themselves as the lengths",
            partial(_add_to_the_series, plus="D2:D6", minus="C2:C6"),
            loses="error-bars",
            score=0.55,
        ),
        played(
            "every default accepted",
            _accept_the_bars_offered,
            loses=["helpers", "error-bars", "style"],
            score=0,
        ),
    ],
)

"""The Pareto chart, made in Calc's own dialogs."""

from __future__ import annotations

from itertools import accumulate

from deskcheck.proofs import Player, Point, played
from deskcheck_excel_charts.proofs import defect_pareto as original
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    chart_wizard,
    save_as_excel,
    select,
)
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog
from deskcheck_excel_charts.proofs.by_hand.elements import wizard_elements
from deskcheck_excel_charts.proofs.by_hand.series import format_series
from deskcheck_excel_charts.proofs.by_hand.sheets import fill_cells, leave_chart, sort, type_rows
from deskcheck_excel_charts.readers.model import Side
from deskcheck_excel_charts.tasks.defect_pareto import LABEL, Defects
from deskcheck_kit.screen import focused_corner

_HEADERS = ("Code", "Count", "Share", "Level")
_ONE_MORE_LINE = (475, 268)

# In the dialog Pivot Table Layout:
_UNIT, _DEFECT_CODE, _ROW_FIELDS, _DATA_FIELDS = (490, 53), (490, 69), (90, 212), (330, 212)
_SUM_OF_UNITS, _LAYOUT_OK = (270, 178), (598, 375)

# On the screen:
_LAYOUT, _AN_EMPTY_CELL = (312, 198), (100, 600)
_FIRST_COLUMN_X: dict[Side, int] = {"right": 331, "left": 435}
_COLUMN_WIDTH, _LABEL_Y, _BELOW_THE_CHART = 49, 153, 550
_HALF_A_LABEL = (32, 9)


def _count_by_formula(player: Player[Defects]) -> None:
    codes = sorted(code for code, _ in player.values.counts)
    type_rows(player, "Pareto.A1", _HEADERS, *zip(codes))
    fill_cells(player, "B2:B9", "=COUNTIF($Log.B:B;A2)")
    sort(player, "A2:B9", 1, descending=True)


def _count_by_pivot_table(player: Player[Defects]) -> None:
    """Have Calc count on a sheet of its own, and rank that sheet's rows by formula."""
    with dialog(player, "alt+i v", closer=None):
        player.press("Return")  # the current selection is the source
        player.until("the pivot table's layout", lambda now: focused_corner(now) == _LAYOUT)
        layout = Dialog(player, _LAYOUT)
        for field, area in ((_DEFECT_CODE, _ROW_FIELDS), (_UNIT, _DATA_FIELDS)):
            player.drag(layout.on_screen(field), layout.on_screen(area))
        layout.click(_SUM_OF_UNITS)
        with dialog(player, "Return"):
            player.press("Down")  # Count
        layout.click(_LAYOUT_OK)
    codes, counts = (f"$'Pivot Table_Log_1'.{c}$2:{c}$9" for c in "AB")
    type_rows(player, "Pareto.A1", _HEADERS)
    fill_cells(player, "B2:B9", f"=LARGE({counts};ROW()-1)")
    fill_cells(player, "A2:A9", f"=INDEX({codes};MATCH(B2;{counts};0))")


def _chart(player: Player[Defects], *, whole: int = 1, legend: Side = "right") -> None:
    """Add the shares and their level, out of 1 or of 100, and chart the table."""
    fill_cells(player, "C2:C9", f"={whole}*SUM(B$2:B2)/SUM(B$2:B$9)")
    fill_cells(player, "D2:D9", f"{whole * player.values.threshold / 100:g}")
    select(player, "A1:D9")
    with chart_wizard(player, "Column and Line") as wizard:
        wizard.click(_ONE_MORE_LINE)
        if legend != "right":
            wizard_elements(wizard, legend=legend)
    format_series(player, 1, secondary=True)
    format_series(player, 2, secondary=True, style="Dash")
    format_axis(player, "secondary y", low=0, high=whole)
    leave_chart(player)
    player.click(_AN_EMPTY_CELL)  # or the label would become the selected chart's own text


def _vital(defects: Defects) -> int:
    """Return how many columns it takes to reach the level, as the table shows."""
    running = list(accumulate(count for _, count in defects.counts))
    return 1 + sum(100 * each < defects.threshold * running[-1] for each in running)


def _above(columns: float, legend: Side = "right") -> Point:
    """Return the place at the top of the chart that is so many columns from its left."""
    return _FIRST_COLUMN_X[legend] + round(columns * _COLUMN_WIDTH), _LABEL_Y


def _draw_label(player: Player[Defects], centre: Point) -> None:
    (x, y), (across, down) = centre, _HALF_A_LABEL
    player.press("alt+i t Return")  # Insert > Text Box
    player.drag((x - across, y - down), (x + across, y + down))
    player.type(LABEL)
    player.press("Escape")


def _make_by_formula(player: Player[Defects]) -> None:
    _count_by_formula(player)
    _chart(player)
    _draw_label(player, _above(_vital(player.values) / 2))
    save_as_excel(player)


def _make_by_pivot_table(player: Player[Defects]) -> None:
    _count_by_pivot_table(player)
    _chart(player, whole=100, legend="left")
    x, y = _above(_vital(player.values) / 2, "left")
    _draw_label(player, (x, _BELOW_THE_CHART))
    player.drag((x - 10, _BELOW_THE_CHART), (x - 10, y))
    save_as_excel(player)


def _label_the_trivial_many(player: Player[Defects]) -> None:
    _count_by_formula(player)
    _chart(player)
    _draw_label(player, _above(_vital(player.values) + 1.25))
    save_as_excel(player)


proofs = original.answer.in_calc(
    original.proofs.proofs,
    live=[
        played("counted by formula, and sorted", _make_by_formula),
        played("from a pivot table, with the legend on the left", _make_by_pivot_table),
        played("the label beyond the vital few", _label_the_trivial_many, loses="label", score=0.8),
        played(
            "every default accepted",
            accept_every_default,
            loses=["table", "combo", "reference", "label"],
            score=0,
        ),
    ],
)

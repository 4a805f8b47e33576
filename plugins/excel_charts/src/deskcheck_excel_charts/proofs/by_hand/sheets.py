"""The sheet around a chart: its cells, the chart as an object on it, and the ranges it draws."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from deskcheck.proofs import Player, Point
from deskcheck_excel_charts.proofs.by_hand.basics import select
from deskcheck_excel_charts.proofs.by_hand.dialogs import Dialog, dialog
from deskcheck_excel_charts.readers.model import Box
from deskcheck_kit.screen import changed_share, picture

_FORMULA_BAR_IN_A_CHART, _MOST_ESCAPES = (1150, 77), 4
_ADD_SHEET, _NEW_SHEET_SHARE = (106, 768), 0.02
_DESCENDING = (451, 98)
_B2 = (0.51, 0.53)  # centimetres, as Position and Size says of a chart pasted there on a canvas

_RANGE_STEP, _SERIES_STEP = (50, 88), (50, 109)
_RANGE_TAB, _SERIES_TAB = 42, 112
_IN_COLUMNS = (176, 101)
_RANGE_IN_WIZARD = (500, 55)
_SERIES_PAGE_IN_WIZARD, _SERIES_PAGE_IN_DIALOG = (165, 20), (12, 51)

# On the page Data Series, from its own corner:
_SERIES_X, _FIRST_LINE, _LINE = 60, 31, 16
_REMOVE, _DOWN = (72, 236), (166, 236)


def type_rows(player: Player[Any], corner: str, *rows: Sequence[object]) -> None:
    """Type values or formulas, starting at a cell such as `E1` or `Data.E1`."""
    select(player, corner)
    player.type("".join("\t".join(map(str, row)) + "\n" for row in rows))


def fill_cells(player: Player[Any], cells: str, formula: str) -> None:
    """Enter the first cell's formula in all of some cells, as filling down would."""
    select(player, cells)
    player.type(formula)
    player.press("alt+Return")


def sort(player: Player[Any], cells: str, column: int, *, descending: bool = False) -> None:
    """Sort some rows by one of their columns, counted from 0."""
    select(player, cells)
    with dialog(player, "alt+d s") as criteria:
        player.press(" ".join(["Home", *["Down"] * (column + 1)]))
        if descending:
            criteria.click(_DESCENDING)


def add_sheet(player: Player[Any]) -> None:
    """Add a sheet by its button, which now and then ignores a click."""
    before = player.screen

    def clicked(_: bytes) -> bool:
        player.click(_ADD_SHEET)
        return changed_share(before, player.screen) > _NEW_SHEET_SHARE

    player.until("a new sheet", clicked)


def show_sheet(player: Player[Any], name: str) -> None:
    """Switch to a sheet, with the cursor in A1."""
    select(player, f"$'{name}'.A1")


def leave_chart(player: Player[Any]) -> None:
    """Close the open chart. It stays selected, though Calc draws no handles."""
    for _ in range(_MOST_ESCAPES):  # an Escape first lets go of whatever is selected in it
        player.press("Escape")
        if picture(player.screen).getpixel(_FORMULA_BAR_IN_A_CHART) != (255, 255, 255):
            return


def enter_chart(player: Player[Any], at: Point | None = None) -> None:
    """Open the chart at a place on the screen, or else the one that is selected."""
    if at:
        player.click(at)
    player.press("Return")


def paste_at(player: Player[Any], cell: str) -> None:
    """Paste with its corner on a cell what was cut or copied. A chart is left selected."""
    select(player, cell)
    player.press("ctrl+v")


def place_chart(player: Player[Any], place: Box) -> None:
    """Give the selected chart a size, and a place that is measured from a canvas' cell B2."""
    with dialog(player, "shift+F10 z"):
        player.fill(f"{_B2[0] + place.x:.2f} cm\t{_B2[1] + place.y:.2f} cm")
        player.press("alt+d")
        player.type(f"{place.width} cm\t{place.height} cm")


class SeriesPage(NamedTuple):
    """The page Data Series, of the wizard or of Data Ranges. Series are counted from 0."""

    page: Dialog

    def choose(self, series: int) -> None:
        """Select a series."""
        self.page.click((_SERIES_X, _FIRST_LINE + _LINE * series))

    def set_ranges(self, series: int, name: str, values: str) -> None:
        """Give a series of columns, or a line, the cells of its name and of its values."""
        self.choose(series)
        for role, cells in (("End Up", name), ("End", values)):
            self.page.player.press(f"alt+d {role} Tab")
            self.page.player.type(cells)

    def set_categories(self, cells: str) -> None:
        """Give the chart its categories."""
        self.page.player.press("alt+c")
        self.page.player.type(cells)

    def remove(self, series: int) -> None:
        """Remove a series."""
        self.choose(series)
        self.page.click(_REMOVE)

    def move_down(self, series: int) -> None:
        """Exchange a series with the next."""
        self.choose(series)
        self.page.click(_DOWN)


def wizard_range(wizard: Dialog, cells: str) -> None:
    """Give the wizard a chart's columns, such as `$Data.A1:A9,$Data.C1:C9`."""
    wizard.click(_RANGE_STEP)
    wizard.fill(_RANGE_IN_WIZARD, cells)
    wizard.click(_IN_COLUMNS)


def wizard_series(wizard: Dialog) -> SeriesPage:
    """Go to the wizard's page Data Series."""
    wizard.click(_SERIES_STEP)
    return _series_page(wizard, _SERIES_PAGE_IN_WIZARD)


def set_data_range(player: Player[Any], cells: str) -> None:
    """Give the open chart all of its cells anew, in Format > Data Ranges."""
    with dialog(player, "alt+o d") as ranges:
        ranges.turn_to(_RANGE_TAB)
        player.press("alt+d ctrl+a")
        player.type(cells)


@contextmanager
def data_series(player: Player[Any]) -> Iterator[SeriesPage]:
    """Edit the open chart's series, in Format > Data Ranges."""
    with dialog(player, "alt+o d") as ranges:
        ranges.turn_to(_SERIES_TAB)
        yield _series_page(ranges, _SERIES_PAGE_IN_DIALOG)


def _series_page(owner: Dialog, at: Point) -> SeriesPage:
    x, y = owner.corner
    return SeriesPage(Dialog(owner.player, (x + at[0], y + at[1])))

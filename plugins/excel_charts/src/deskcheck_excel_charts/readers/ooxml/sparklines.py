"""Sparklines, one for each cell that has one, however they were grouped."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from deskcheck_excel_charts.readers.markup import Node
from deskcheck_excel_charts.readers.model import Box, Sparkline
from deskcheck_excel_charts.readers.ooxml.worksheet import EMU_PER_CM, Worksheet
from deskcheck_excel_charts.readers.ranges import parse_cell
from deskcheck_excel_charts.readers.stacking import Layer, touching

_KINDS: Final = {"column": "column", "stacked": "win/loss"}


def read_sparklines(sheet: Worksheet, layers: list[Layer]) -> Iterator[Sparkline]:
    """Yield the sparklines of a worksheet, given what lies on it."""
    if b"sparklineGroup" not in sheet.xml:
        return
    theme = sheet.package.theme
    for group in sheet.root.extension("sparklineGroups").children("sparklineGroup"):
        # Every colour is stored, whether or not its points are marked.
        high, low, negative, *others = (
            theme.cell_colour(group / f"color{point.title()}") if group.flag(point) else None
            for point in ("high", "low", "negative", "first", "last", "markers")
        )
        for each in (group / "sparklines").children("sparkline"):
            cell = (each / "sqref").text.strip().replace("$", "").upper()
            box = _box(sheet, *(parse_cell(cell) or (1, 1)))
            yield Sparkline(
                sheet=sheet.name,
                cell=cell,
                kind=_KINDS.get(group.get("type") or "", "line"),
                values=sheet.package.names.resolve((each / "f").text),
                colour=theme.cell_colour(group / "colorSeries"),
                high=high,
                low=low,
                negative=negative,
                other_marks=tuple(filter(None, others)),
                axis=group.flag("displayXAxis"),
                axis_colour=theme.cell_colour(group / "colorAxis"),
                reversed=group.flag("rightToLeft"),
                minimum=_bound(group, "min"),
                maximum=_bound(group, "max"),
                draws_hidden_cells=group.flag("displayHidden"),
                hidden=sheet.hidden,
                box=box,
                above=touching(box, layers),
            )


def _box(sheet: Worksheet, row: int, column: int) -> Box:
    x, y = (length / EMU_PER_CM for length in sheet.grid.corner(row, column))
    right, bottom = (length / EMU_PER_CM for length in sheet.grid.corner(row + 1, column + 1))
    return Box(x, y, right - x, bottom - y).rounded()


def _bound(group: Node, end: str) -> float | None:
    is_fixed = group.get(f"{end}AxisType") == "custom"
    return (group.number(f"manual{end.title()}") or 0) if is_fixed else None

"""A reply to `spreadsheets.get`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

import msgspec
from msgspec.structs import replace

from deskcheck import Absent
from deskcheck.reading import parse_json, parsing
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.appearance import WHITE, Appearance
from deskcheck_excel_charts.readers.book import Book, is_tiny
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.model import (
    INVISIBLE,
    NO_LABELS,
    Axis,
    Box,
    Chart,
    Data,
    Labels,
    Legend,
    Line,
    Plot,
    Point,
    Series,
    Side,
    Text,
)
from deskcheck_excel_charts.readers.ranges import LAST_COLUMN, LAST_ROW, Area
from deskcheck_excel_charts.readers.sheets import schemas
from deskcheck_excel_charts.readers.sheets.formats import Palette, cells_of, read_grid

_PIXELS_PER_CM: Final = 96 / 2.54
_STACKINGS: Final = {"STACKED": "stacked", "PERCENT_STACKED": "percent"}
_SIDES: Final[dict[str, Side]] = {
    "TOP_LEGEND": "top",
    "BOTTOM_LEGEND": "bottom",
    "LEFT_LEGEND": "left",
    "RIGHT_LEGEND": "right",
}


class GoogleSheet(Book):
    """A spreadsheet, as `spreadsheets.get` describes it with its grid data.

    Args:
        data: The reply.
        omits_zero: Whether an axis' minimum of 0 is left out of it, like an automatic one.

    Attributes:
        title: The spreadsheet's name.
    """

    def __init__(self, data: bytes, *, omits_zero: bool = False) -> None:
        super().__init__()
        self._unsent_minimum = 0 if omits_zero else None
        reply = parse_json(data)
        if isinstance(reply, dict) and "error" in reply:
            raise Absent("the spreadsheet is gone")
        if isinstance(reply, dict) and reply.get("trashed"):
            raise Absent("the spreadsheet is in the trash")
        with parsing("a spreadsheet from the Sheets API"):
            whole = msgspec.convert(reply, schemas.Spreadsheet)
        self.title, listed = whole.properties.title, whole.sheets
        self._palette = Palette(whole.properties.spreadsheet_theme)
        self._sheets = {sheet.properties.title: sheet for sheet in listed}
        self._titles = {sheet.properties.sheet_id: sheet.properties.title for sheet in listed}
        self.sheets = tuple(self._sheets)
        self.charts = tuple(self._chart(s.properties, each) for s in listed for each in s.charts)

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden, by hand or by a filter."""
        return area.sheet in self._sheets and read_grid(self._sheets[area.sheet]).hides(area)

    def appearance(self, sheet: str) -> Appearance:
        """Return how a sheet looks, with its conditional formats applied."""
        page = self._sheets[sheet]
        own = {place: self._palette.look(cell.effective_format) for place, cell in cells_of(page)}
        return Appearance(*read_grid(page), own, hidden=page.properties.hidden)

    def _read_cells(self, sheet: str) -> Cells:
        return {
            place: value.string_value or value.number_value
            for place, cell in cells_of(self._sheets[sheet])
            if (value := cell.effective_value).string_value or value.number_value is not None
        }

    def _chart(self, sheet: schemas.SheetProperties, chart: schemas.EmbeddedChart) -> Chart:
        with parsing("a chart of the Sheets API"):
            spec = msgspec.convert(chart.spec, schemas.ChartSpec)
        # Any other kind is known by its name alone, and still competes as an answer.
        others = [k for k in chart.spec if k.endswith("Chart") and k != "basicChart"]
        plots = [Plot(kind=kind.removesuffix("Chart"), series=(Series(),)) for kind in others]
        side = _SIDES.get(spec.basic_chart.legend_position)
        box = self._box(sheet.title, chart.position.overlay_position)
        return Chart(
            sheet=sheet.title,
            part=f"chart {chart.chart_id}",
            hidden=sheet.hidden or is_tiny(box),
            box=box,
            title=Text(spec.title) if spec.title else None,
            legend=Legend(side) if side else None,
            plots=(*self._plots(spec.basic_chart), *plots),
            fill=self._palette.colour(spec.background_color_style, spec.background_color) or WHITE,
            plot_fill=INVISIBLE,
            draws_hidden_cells=spec.hidden_dimension_strategy == "SHOW_ALL",
        )

    def _box(self, sheet: str, frame: schemas.OverlayPosition) -> Box:
        cell = frame.anchor_cell
        x, y = self.corner(sheet, cell.row_index + 1, cell.column_index + 1)
        x += frame.offset_x_pixels / _PIXELS_PER_CM
        y += frame.offset_y_pixels / _PIXELS_PER_CM
        size = frame.width_pixels / _PIXELS_PER_CM, frame.height_pixels / _PIXELS_PER_CM
        return Box(x, y, *size).rounded()

    def _plots(self, spec: schemas.BasicChartSpec) -> Iterator[Plot]:
        groups: dict[tuple[str, str], list[Series]] = {}
        across, up = "BOTTOM_AXIS", "LEFT_AXIS"
        if spec.chart_type == "BAR":
            across, up = up, across
        for each in spec.series:
            kind = each.type if spec.chart_type == "COMBO" else spec.chart_type
            side = each.target_axis if each.target_axis == "RIGHT_AXIS" else up
            groups.setdefault((kind.lower(), side), []).append(self._series(spec, each))
        axes = {axis.position: axis for axis in spec.axis}
        backwards = any(domain.reversed for domain in spec.domains)
        for (kind, side), series in groups.items():
            usual = "clustered" if kind in {"column", "bar"} else None
            yield Plot(
                kind=kind or "unspecified",
                grouping=usual and _STACKINGS.get(spec.stacked_type, usual),
                secondary=side == "RIGHT_AXIS",
                series=tuple(series),
                category_axis=Axis(
                    kind="category", title=_title(axes.get(across)), reversed=backwards
                ),
                value_axis=self._value_axis(axes.get(side, schemas.BasicChartAxis())),
            )

    def _value_axis(self, axis: schemas.BasicChartAxis) -> Axis:
        """Read an axis. Only `EXPLICIT` honours the bounds."""
        window = axis.view_window_options
        if window.view_window_mode != "EXPLICIT":
            return Axis(kind="value", title=_title(axis))
        low = self._unsent_minimum if window.view_window_min is None else window.view_window_min
        return Axis(kind="value", title=_title(axis), minimum=low, maximum=window.view_window_max)

    def _series(self, spec: schemas.BasicChartSpec, series: schemas.BasicChartSeries) -> Series:
        areas = self._areas(series.series)
        headers = spec.header_count
        if headers is None:  # Sheets guesses, and takes text above numbers for a header
            first = areas and self.cells(areas[0].sheet).get((areas[0].top, areas[0].left))
            headers = int(isinstance(first, str))
        name, values = _split(areas, headers)
        domain = self._areas(spec.domains[0].domain) if spec.domains else []
        colour = self._palette.colour(series.color_style, series.color)
        own = {
            p.index: self._palette.colour(p.color_style, p.color) for p in series.style_overrides
        }
        return Series(
            name=Text(ref=name) if name else None,
            categories=Data(_split(domain, headers)[1]) if domain else None,
            values=Data(values) if values else None,
            fill=colour,
            line=Line(INVISIBLE if series.line_style.type == "INVISIBLE" else colour),
            points=tuple(Point(index, fill=each, line=each) for index, each in own.items()),
            labels=self._labels(series.data_label, areas),
        )

    def _labels(self, label: schemas.DataLabel, values: list[Area]) -> Labels:
        """Read a series' labels. Custom ones that come from its own cells show its values."""
        if label.type not in {"DATA", "CUSTOM"}:
            return NO_LABELS
        is_own = label.type == "DATA" or self._areas(label.custom_label_data) == values
        font = self._palette.font(label.text_format)
        return Labels(shows=("value" if is_own else "cells",), font=font)

    def _areas(self, data: schemas.ChartData) -> list[Area]:
        """Locate ranges. Sheets draws nothing for the empty cells at the end of one."""
        areas = []
        for each in data.source_range.sources:
            if (sheet := self._titles.get(each.sheet_id)) is None:
                continue
            top, left = max(each.start_row_index, 0) + 1, max(each.start_column_index, 0) + 1
            rows = range(top, (each.end_row_index or LAST_ROW) + 1)
            columns = range(left, (each.end_column_index or LAST_COLUMN) + 1)
            used = [cell for cell in self.cells(sheet) if cell[0] in rows and cell[1] in columns]
            bottom, right = map(max, zip(*used, strict=True)) if used else (top, left)
            areas.append(Area(sheet, top, left, bottom, right))
        return areas


def _split(areas: list[Area], headers: int) -> tuple[str | None, str | None]:
    """Part a range into its header cells and the rest."""
    if not areas or headers <= 0:
        return None, ranges.spell(areas)
    first, *rest = areas
    if first.top == first.bottom:
        head = replace(first, right=min(first.left + headers - 1, first.right))
        body = replace(first, left=head.right + 1)
    else:
        head = replace(first, bottom=min(first.top + headers - 1, first.bottom))
        body = replace(first, top=head.bottom + 1)
    return str(head), ranges.spell([body, *rest] if body.size else rest)


def _title(axis: schemas.BasicChartAxis | None) -> Text | None:
    return Text(axis.title) if axis and axis.title else None

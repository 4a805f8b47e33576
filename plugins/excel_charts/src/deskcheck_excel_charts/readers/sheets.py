"""A reply of the Google Sheets API, version 4.

The classes here are the parts of its discovery document's schemas that bear on charts, under
the same names. The API leaves out any field that has its default, zero included.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

import msgspec
from msgspec import Struct, field

from deskcheck import Absent, Malformed, OverLimit
from deskcheck.reading import parse_json, parsing
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.book import MAX_CHARTS, Book
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.model import (
    INVISIBLE,
    NO_LABELS,
    Axis,
    Chart,
    Data,
    Labels,
    Legend,
    Line,
    Plot,
    Series,
    Side,
    Text,
    Value,
)
from deskcheck_excel_charts.readers.ranges import Area


class _Schema(Struct, frozen=True, rename="camel"):
    pass


class _GridRange(_Schema, frozen=True):
    sheet_id: int = 0
    start_row_index: int = 0
    end_row_index: int | None = None
    start_column_index: int = 0
    end_column_index: int | None = None


class _ChartSourceRange(_Schema, frozen=True):
    sources: tuple[_GridRange, ...] = ()


class _ChartData(_Schema, frozen=True):
    source_range: _ChartSourceRange = _ChartSourceRange()


class _Color(_Schema, frozen=True):
    red: float = 0
    green: float = 0
    blue: float = 0


class _ColorStyle(_Schema, frozen=True):
    rgb_color: _Color | None = None


class _DataLabel(_Schema, frozen=True):
    type: str = "NONE"


class _LineStyle(_Schema, frozen=True):
    type: str = ""


class _BasicChartSeries(_Schema, frozen=True):
    series: _ChartData = _ChartData()
    type: str = ""
    target_axis: str = ""
    data_label: _DataLabel = _DataLabel()
    color_style: _ColorStyle = _ColorStyle()
    line_style: _LineStyle = _LineStyle()


class _BasicChartDomain(_Schema, frozen=True):
    domain: _ChartData = _ChartData()


class _ChartAxisViewWindowOptions(_Schema, frozen=True):
    view_window_min: float | None = None
    view_window_max: float | None = None
    view_window_mode: str = ""


class _BasicChartAxis(_Schema, frozen=True):
    position: str = ""
    title: str = ""
    view_window_options: _ChartAxisViewWindowOptions = _ChartAxisViewWindowOptions()


class _BasicChartSpec(_Schema, frozen=True):
    chart_type: str = ""
    stacked_type: str = ""
    legend_position: str = ""
    header_count: int | None = None
    axis: tuple[_BasicChartAxis, ...] = ()
    domains: tuple[_BasicChartDomain, ...] = ()
    series: tuple[_BasicChartSeries, ...] = ()


class _EmbeddedChart(_Schema, frozen=True):
    chart_id: int = 0
    spec: dict[str, object] = field(default_factory=dict)


class _ExtendedValue(_Schema, frozen=True):
    number_value: float | None = None
    string_value: str | None = None


class _CellData(_Schema, frozen=True):
    effective_value: _ExtendedValue = _ExtendedValue()


class _RowData(_Schema, frozen=True):
    values: tuple[_CellData, ...] = ()


class _GridData(_Schema, frozen=True):
    start_row: int = 0
    start_column: int = 0
    row_data: tuple[_RowData, ...] = ()


class _SheetProperties(_Schema, frozen=True):
    sheet_id: int = 0
    title: str = ""
    hidden: bool = False


class _Sheet(_Schema, frozen=True):
    properties: _SheetProperties = _SheetProperties()
    charts: tuple[_EmbeddedChart, ...] = ()
    data: tuple[_GridData, ...] = ()


class _Spreadsheet(_Schema, frozen=True):
    sheets: tuple[_Sheet, ...]


_STACKINGS: Final = {"STACKED": "stacked", "PERCENT_STACKED": "percent"}
_SIDES: Final[dict[str, Side]] = {
    "TOP_LEGEND": "top",
    "BOTTOM_LEGEND": "bottom",
    "LEFT_LEGEND": "left",
    "RIGHT_LEGEND": "right",
}


class GoogleSheet(Book):
    """A spreadsheet, as `spreadsheets.get` describes it with its grid data."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        reply = parse_json(data)
        if isinstance(reply, dict) and "error" in reply:
            raise Absent("the spreadsheet is gone")
        try:
            listed = msgspec.convert(reply, _Spreadsheet).sheets
        except msgspec.ValidationError as error:
            raise Malformed(f"not a spreadsheet from the Sheets API ({error})") from error
        self._sheets = {sheet.properties.title: sheet for sheet in listed}
        self._titles = {sheet.properties.sheet_id: sheet.properties.title for sheet in listed}
        self.sheets = tuple(self._sheets)
        if sum(len(sheet.charts) for sheet in listed) > MAX_CHARTS:
            raise OverLimit(f"it has more than {MAX_CHARTS} charts")
        self.charts = tuple(self._chart(s.properties, each) for s in listed for each in s.charts)

    def _read_cells(self, sheet: str) -> Cells:
        cells: dict[tuple[int, int], Value] = {}
        for block in self._sheets[sheet].data:
            for row, line in enumerate(block.row_data, block.start_row + 1):
                for column, cell in enumerate(line.values, block.start_column + 1):
                    value = cell.effective_value
                    if value.string_value or value.number_value is not None:
                        cells[row, column] = value.string_value or value.number_value
        return cells

    def _chart(self, sheet: _SheetProperties, chart: _EmbeddedChart) -> Chart:
        with parsing("a chart of the Sheets API"):
            basic = msgspec.convert(chart.spec.get("basicChart", {}), _BasicChartSpec)
        # Any other kind is known by its name alone, and still competes as an answer.
        others = [k for k in chart.spec if k.endswith("Chart") and k != "basicChart"]
        plots = [Plot(kind=kind.removesuffix("Chart"), series=(Series(),)) for kind in others]
        title, side = chart.spec.get("title"), _SIDES.get(basic.legend_position)
        return Chart(
            sheet=sheet.title,
            part=f"chart {chart.chart_id}",
            hidden=sheet.hidden,
            title=Text(str(title)) if title else None,
            legend=Legend(side) if side else None,
            plots=(*self._plots(basic), *plots),
        )

    def _plots(self, spec: _BasicChartSpec) -> Iterator[Plot]:
        groups: dict[tuple[str, str], list[Series]] = {}
        across, up = "BOTTOM_AXIS", "LEFT_AXIS"
        if spec.chart_type == "BAR":
            across, up = up, across
        for each in spec.series:
            kind = each.type if spec.chart_type == "COMBO" else spec.chart_type
            side = each.target_axis if each.target_axis == "RIGHT_AXIS" else up
            groups.setdefault((kind.lower(), side), []).append(self._series(spec, each))
        axes = {axis.position: axis for axis in spec.axis}
        for (kind, side), series in groups.items():
            usual = "clustered" if kind in {"column", "bar"} else None
            yield Plot(
                kind=kind or "unspecified",
                grouping=usual and _STACKINGS.get(spec.stacked_type, usual),
                secondary=side == "RIGHT_AXIS",
                series=tuple(series),
                category_axis=Axis(kind="category", title=_title(axes.get(across))),
                value_axis=_value_axis(axes.get(side, _BasicChartAxis())),
            )

    def _series(self, spec: _BasicChartSpec, series: _BasicChartSeries) -> Series:
        areas = self._areas(series.series)
        headers = spec.header_count
        if headers is None:  # Sheets guesses, and takes text above numbers for a header
            first = areas and self.cells(areas[0].sheet).get((areas[0].top, areas[0].left))
            headers = int(isinstance(first, str))
        name, values = _split(areas, headers)
        domain = self._areas(spec.domains[0].domain) if spec.domains else []
        shows = {"DATA": Labels(shows=("value",)), "CUSTOM": Labels(shows=("cells",))}
        return Series(
            name=Text(ref=name) if name else None,
            categories=Data(_split(domain, headers)[1]) if domain else None,
            values=Data(values) if values else None,
            fill=_hex(series.color_style.rgb_color),
            line=Line(INVISIBLE if series.line_style.type == "INVISIBLE" else None),
            labels=shows.get(series.data_label.type, NO_LABELS),
        )

    def _areas(self, data: _ChartData) -> list[Area]:
        """Locate ranges. One with no end, or an end past the last row, stops where the cells do."""
        areas = []
        for each in data.source_range.sources:
            if (sheet := self._titles.get(each.sheet_id)) is None:
                continue
            used = self.cells(sheet).keys() or {(1, 1)}
            last_row, last_column = max(row for row, _ in used), max(column for _, column in used)
            top, left = max(each.start_row_index, 0) + 1, max(each.start_column_index, 0) + 1
            bottom = max(min(each.end_row_index or last_row, last_row), top)
            areas.append(
                Area(sheet, top, left, bottom, max(each.end_column_index or last_column, left))
            )
        return areas


def _split(areas: list[Area], headers: int) -> tuple[str | None, str | None]:
    """Part a range into its header cells and the rest."""
    if not areas or headers <= 0:
        return None, ranges.spell(areas)
    first, *rest = areas
    replace = msgspec.structs.replace
    if first.top == first.bottom:
        head = replace(first, right=min(first.left + headers - 1, first.right))
        body = replace(first, left=head.right + 1)
    else:
        head = replace(first, bottom=min(first.top + headers - 1, first.bottom))
        body = replace(first, top=head.bottom + 1)
    return str(head), ranges.spell([body, *rest] if body.size else rest)


def _title(axis: _BasicChartAxis | None) -> Text | None:
    return Text(axis.title) if axis and axis.title else None


def _value_axis(axis: _BasicChartAxis) -> Axis:
    """Read an axis. Only `EXPLICIT` honours the bounds, and a minimum of 0 may be left out."""
    window = axis.view_window_options
    if window.view_window_mode != "EXPLICIT":
        return Axis(kind="value", title=_title(axis))
    low, high = window.view_window_min or 0, window.view_window_max
    return Axis(kind="value", title=_title(axis), minimum=low, maximum=high)


def _hex(colour: _Color | None) -> str | None:
    if colour is None:
        return None
    shares = (colour.red, colour.green, colour.blue)
    return "#" + "".join(f"{round(min(max(share, 0), 1) * 255):02X}" for share in shares)

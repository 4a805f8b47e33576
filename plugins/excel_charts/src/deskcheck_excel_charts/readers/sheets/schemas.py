"""The parts of the discovery document's schemas that are read, under the same names.

The API may leave out any field that has its default, zero included.
"""

# Google's reference describes each class.
# ruff: noqa: D101

from __future__ import annotations

from msgspec import Struct, field


class Schema(Struct, frozen=True, rename="camel"):
    pass


class GridRange(Schema, frozen=True):
    sheet_id: int = 0
    start_row_index: int = 0
    end_row_index: int | None = None
    start_column_index: int = 0
    end_column_index: int | None = None


class ChartSourceRange(Schema, frozen=True):
    sources: tuple[GridRange, ...] = ()


class ChartData(Schema, frozen=True):
    source_range: ChartSourceRange = ChartSourceRange()


class Color(Schema, frozen=True):
    red: float = 0
    green: float = 0
    blue: float = 0


class ColorStyle(Schema, frozen=True):
    rgb_color: Color | None = None
    theme_color: str = ""


class TextFormat(Schema, frozen=True):
    foreground_color: Color | None = None
    foreground_color_style: ColorStyle = ColorStyle()
    font_size: int | None = None


class DataLabel(Schema, frozen=True):
    type: str = "NONE"
    custom_label_data: ChartData = ChartData()
    text_format: TextFormat = TextFormat()


class LineStyle(Schema, frozen=True):
    type: str = ""


class BasicSeriesDataPointStyleOverride(Schema, frozen=True):
    index: int = 0
    color: Color | None = None
    color_style: ColorStyle = ColorStyle()


class BasicChartSeries(Schema, frozen=True):
    series: ChartData = ChartData()
    type: str = ""
    target_axis: str = ""
    data_label: DataLabel = DataLabel()
    color: Color | None = None
    color_style: ColorStyle = ColorStyle()
    line_style: LineStyle = LineStyle()
    style_overrides: tuple[BasicSeriesDataPointStyleOverride, ...] = ()


class BasicChartDomain(Schema, frozen=True):
    domain: ChartData = ChartData()
    reversed: bool = False


class ChartAxisViewWindowOptions(Schema, frozen=True):
    view_window_min: float | None = None
    view_window_max: float | None = None
    view_window_mode: str = ""


class BasicChartAxis(Schema, frozen=True):
    position: str = ""
    title: str = ""
    view_window_options: ChartAxisViewWindowOptions = ChartAxisViewWindowOptions()


class BasicChartSpec(Schema, frozen=True):
    chart_type: str = ""
    stacked_type: str = ""
    legend_position: str = ""
    header_count: int | None = None
    axis: tuple[BasicChartAxis, ...] = ()
    domains: tuple[BasicChartDomain, ...] = ()
    series: tuple[BasicChartSeries, ...] = ()


class ChartSpec(Schema, frozen=True):
    title: str = ""
    hidden_dimension_strategy: str = ""
    background_color: Color | None = None
    background_color_style: ColorStyle = ColorStyle()
    basic_chart: BasicChartSpec = BasicChartSpec()


class GridCoordinate(Schema, frozen=True):
    row_index: int = 0
    column_index: int = 0


class OverlayPosition(Schema, frozen=True):
    anchor_cell: GridCoordinate = GridCoordinate()
    offset_x_pixels: int = 0
    offset_y_pixels: int = 0
    width_pixels: int = 600
    height_pixels: int = 371


class EmbeddedObjectPosition(Schema, frozen=True):
    overlay_position: OverlayPosition = OverlayPosition()


class EmbeddedChart(Schema, frozen=True):
    chart_id: int = 0
    spec: dict[str, object] = field(default_factory=dict)
    position: EmbeddedObjectPosition = EmbeddedObjectPosition()


class ExtendedValue(Schema, frozen=True):
    number_value: float | None = None
    string_value: str | None = None


class NumberFormat(Schema, frozen=True):
    type: str = ""
    pattern: str = ""


class CellFormat(Schema, frozen=True):
    number_format: NumberFormat = NumberFormat()
    background_color: Color | None = None
    background_color_style: ColorStyle = ColorStyle()
    text_format: TextFormat = TextFormat()


class CellData(Schema, frozen=True):
    effective_format: CellFormat = CellFormat()
    effective_value: ExtendedValue = ExtendedValue()


class RowData(Schema, frozen=True):
    values: tuple[CellData, ...] = ()


class DimensionProperties(Schema, frozen=True):
    hidden_by_filter: bool = False
    hidden_by_user: bool = False
    pixel_size: int | None = None


class GridData(Schema, frozen=True):
    start_row: int = 0
    start_column: int = 0
    row_data: tuple[RowData, ...] = ()
    row_metadata: tuple[DimensionProperties, ...] = ()
    column_metadata: tuple[DimensionProperties, ...] = ()


class GridProperties(Schema, frozen=True):
    row_count: int = 0
    column_count: int = 0


class SheetProperties(Schema, frozen=True):
    grid_properties: GridProperties = GridProperties()
    sheet_id: int = 0
    title: str = ""
    hidden: bool = False


class Sheet(Schema, frozen=True):
    properties: SheetProperties = SheetProperties()
    charts: tuple[EmbeddedChart, ...] = ()
    data: tuple[GridData, ...] = ()


class ThemeColorPair(Schema, frozen=True):
    color_type: str = ""
    color: ColorStyle = ColorStyle()


class SpreadsheetTheme(Schema, frozen=True):
    theme_colors: tuple[ThemeColorPair, ...] = ()


class SpreadsheetProperties(Schema, frozen=True):
    title: str = ""
    spreadsheet_theme: SpreadsheetTheme = SpreadsheetTheme()


class Spreadsheet(Schema, frozen=True):
    sheets: tuple[Sheet, ...]
    properties: SpreadsheetProperties = SpreadsheetProperties()

"""One chart of a Numbers document."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, Final

from msgspec.structs import replace
from numbers_parser.generated import TSCHArchives_pb2  # type: ignore[import-untyped]

from deskcheck_excel_charts.readers.book import is_tiny
from deskcheck_excel_charts.readers.model import (
    NO_LABELS,
    Axis,
    Box,
    Chart,
    Data,
    Font,
    Labels,
    Legend,
    Plot,
    Series,
    Side,
    Text,
)
from deskcheck_excel_charts.readers.numbers import looks
from deskcheck_excel_charts.readers.numbers.archives import Message, Objects, text_of
from deskcheck_excel_charts.readers.numbers.tables import Tables

_WHOLE: Final = Box(0, 0, 1, 1)
"""A chart's frame is that of its plot. Its title, legend and labels lie outside."""
_BY_COLUMN: Final = 2
_LOGARITHMIC: Final = 2
_KINDS: Final = {
    1: "column",
    2: "bar",
    3: "line",
    4: "area",
    5: "pie",
    9: "scatter",
    10: "mixed",
    6: "column",
    7: "bar",
    8: "area",
    11: "two-axis",
    22: "bubble",
    25: "doughnut",
    12: "3-D column",
    13: "3-D bar",
    14: "3-D line",
    15: "3-D area",
    16: "3-D pie",
    20: "column",
    21: "bar",
    23: "scatter",
    24: "bubble",
}
_STACKED: Final = {6, 7, 8}
_INTERACTIVE: Final = {20, 21, 23, 24}


def read_chart(objects: Objects, tables: Tables, drawable: Message) -> Chart:
    """Read a `ChartDrawableArchive`, without its sheet."""
    chart = drawable.Extensions[TSCHArchives_pb2.ChartArchive.unity]
    info = objects.settings(chart.chart_non_style, "ChartNonStyleArchive")
    kind = _KINDS.get(chart.chart_type, f"type {chart.chart_type}")
    usual = "clustered" if kind in {"column", "bar"} else None
    control = "buttons" if info.get("infodefaultmultidatacontroltype") else "slider"
    plot = Plot(
        kind=kind,
        grouping="stacked" if chart.chart_type in _STACKED else usual,
        series=tuple(_series(objects, tables, chart, kind)),
        category_axis=_category_axis(objects, chart),
        value_axis=_value_axis(objects, chart),
        control=control if chart.chart_type in _INTERACTIVE else None,
    )
    box, (below, above) = looks.box_of(drawable.super), looks.neighbours(objects, drawable)
    style = objects.settings(chart.chart_style, "ChartStyleArchive")
    has_legend = info.get("infodefaultshowlegend", True)
    return Chart(
        box=box,
        hidden=is_tiny(box),
        title=_title(info, "infodefault", looks.font(objects, chart, style, "infodefaulttitle")),
        legend=_legend(objects, chart, drawable.super.geometry.size) if has_legend else None,
        plots=(plot,),
        plot_area=_WHOLE,
        fill=looks.fill(style.get("infodefaultbackgroundfill")),
        plot_fill=looks.fill(style.get("infodefaultgridbackgroundfill")),
        above=above,
        below=below,
    )


def _series(objects: Objects, tables: Tables, chart: Message, kind: str) -> Iterator[Series]:
    names, categories = chart.grid.row_name, chart.grid.column_name
    lines = [
        tuple(cell.numeric_value if cell.HasField("numeric_value") else None for cell in row.value)
        for row in chart.grid.grid_row
    ]
    if chart.series_direction == _BY_COLUMN:
        names, categories, lines = categories, names, list(zip(*lines, strict=False))
    mediator = objects.follow(chart.mediator, "ChartMediatorArchive")
    formulas = mediator.formulas.data_formulae if mediator else ()
    refs = [tables.ref(each) for each in formulas] if len(formulas) == len(lines) else []
    styles = {entry.index: entry.reference for entry in chart.series_non_styles.entries}
    family = f"series{'bar' if kind == 'column' else kind}"
    labels = Data(values=tuple(map(text_of, categories)), copied=True)
    for index, (name, values) in enumerate(zip(names, lines, strict=False)):
        style = styles.get(index)
        settings = objects.settings(style, "ChartSeriesNonStyleArchive") if style else {}
        by_default = settings.get("seriesdefaultshowvaluelabels")
        is_labelled = settings.get(f"{family}showvaluelabels", by_default)
        look = _series_style(objects, chart, index)
        opacity = look.get("seriesdefaultopacity", 1)
        # Whether a label lies on its bar or beside it is not read, so neither is its colour.
        font = looks.font(objects, chart, look, f"{family}label", "seriesdefaultlabel")
        shown = Labels(shows=("value",), font=font and Font(size=font.size))
        yield Series(
            name=Text(text_of(name)),
            categories=labels,
            values=Data(refs[index]) if refs and refs[index] else Data(values=values, copied=True),
            fill=looks.fill(look.get(f"series{kind}fill"), opacity),
            line=looks.line(look.get(f"{family}stroke"), opacity),
            labels=shown if is_labelled else NO_LABELS,
        )


def _series_style(objects: Objects, chart: Message, index: int) -> dict[str, Any]:
    """Return a series' own style, or else the one that the theme deals it."""
    own = [entry.reference for entry in chart.series_private_styles.entries if entry.index == index]
    themed = chart.series_theme_styles
    dealt = [themed[index % len(themed)]] if themed else []
    return _first(objects, own or dealt, "ChartSeriesStyleArchive")


def _first(objects: Objects, references: Message, kind: str) -> dict[str, Any]:
    return objects.settings(references[0], kind) if references else {}


def _category_axis(objects: Objects, chart: Message) -> Axis:
    settings = _first(objects, chart.category_axis_nonstyles, "ChartAxisNonStyleArchive")
    style = _first(objects, chart.category_axis_styles, "ChartAxisStyleArchive")
    return Axis(
        kind="category",
        hidden=not settings.get("axiscategoryshowlabels", True),
        title=_title(settings, "axiscategory"),
        font=looks.font(objects, chart, style, "axiscategorylabel", "axisdefaultlabel"),
        label_interval=style.get("axiscategoryhorizontalspacing") or None,
    )


def _value_axis(objects: Objects, chart: Message) -> Axis:
    settings = _first(objects, chart.value_axis_nonstyles, "ChartAxisNonStyleArchive")
    low, high = (_bound(settings.get(f"axisdefaultuser{end}")) for end in ("min", "max"))
    style = _first(objects, chart.value_axis_styles, "ChartAxisStyleArchive")
    steps = settings.get("axisvaluenumberofmajorgridlines")
    return Axis(
        kind="value",
        unlabelled=not settings.get("axisvalueshowlabels", True),
        title=_title(settings, "axisvalue"),
        font=looks.font(objects, chart, style, "axisvaluelabel", "axisdefaultlabel"),
        minimum=low,
        maximum=high,
        major_unit=(high - low) / steps if steps and low is not None and high is not None else None,
        log_base=10 if settings.get("axisvaluescale") == _LOGARITHMIC else None,
    )


def _bound(number: Message | None) -> float | None:
    """Read a bound. An empty message is an automatic one, and not 0."""
    if number is None or not number.HasField("number_archive"):
        return None
    return float(number.number_archive) if math.isfinite(number.number_archive) else None


def _title(settings: dict[str, Any], prefix: str, font: Font | None = None) -> Text | None:
    """Read a title. One that is switched off keeps its text."""
    is_shown = settings.get(f"{prefix}showtitle")
    return Text(text_of(settings.get(f"{prefix}title", "")), font=font) if is_shown else None


def _legend(objects: Objects, chart: Message, size: Message) -> Legend:
    """Place a legend, whose frame is measured from the middle of the chart."""
    frame = chart.legend_frame
    x = (frame.origin.x + frame.size.width / 2) / max(size.width, 1)
    y = (frame.origin.y + frame.size.height / 2) / max(size.height, 1)
    reach: dict[Side, float] = {"top": -y, "bottom": y, "left": -x, "right": x}
    style = objects.settings(chart.legend_style, "LegendStyleArchive")
    font = looks.font(objects, chart, style, "tschlegendmodeldefaultlabel")
    fill = looks.fill(style.get("tschlegendmodeldefaultfill"))
    return Legend(max(reach, key=reach.__getitem__), font and replace(font, fill=fill))

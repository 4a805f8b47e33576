"""The charts that came with Excel 2016, such as waterfall and treemap: the `cx:` namespace."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from deskcheck_excel_charts.readers.markup import NOTHING, Node
from deskcheck_excel_charts.readers.model import (
    INVISIBLE,
    NO_LABELS,
    Axis,
    Chart,
    Content,
    Data,
    Labels,
    Legend,
    NumberFormat,
    Plot,
    Point,
    Series,
    Text,
    Waterfall,
    Whiskers,
)
from deskcheck_excel_charts.readers.ooxml.context import (
    SIDES,
    Context,
    label_position,
    number_format,
    rich_text,
    typed_data,
)

_KINDS: Final = {"boxWhisker": "box and whisker", "clusteredColumn": "histogram"}
_SWITCHES: Final[dict[str, Content]] = {
    "seriesName": "series",
    "categoryName": "category",
    "value": "value",
}


def read_chart(context: Context, style: Node) -> Chart:
    """Read a `cx:chartSpace`. Unlike a classic chart, it takes what it lacks from its style."""
    body, theme = context.space / "chart", context.theme
    area, legend = body / "plotArea", body / "legend"
    data = {each.get("id"): each for each in (context.space / "chartData").children("data")}
    layouts: dict[str, list[Series]] = {}
    for node in (area / "plotAreaRegion").children("series"):
        if not node.flag("hidden"):
            series = _series(context, node, data.get((node / "dataId").get(), NOTHING))
            layouts.setdefault(node.get("layoutId") or "", []).append(series)
    across, up = (_axis(context, area, scaling) for scaling in ("catScaling", "valScaling"))
    side = SIDES.get(legend.get("pos"), "right")
    return Chart(
        title=_title(context, body / "title", "Chart Title"),
        legend=Legend(side, context.font(legend)) if legend else None,
        plots=tuple(
            Plot(kind=_KINDS.get(k, k), series=tuple(series), category_axis=across, value_axis=up)
            for k, series in layouts.items()
        ),
        border=theme.line(context.space / "spPr"),
        fill=theme.fill(context.space / "spPr")
        or theme.fill(style / "chartArea" / "spPr")
        or theme.named("bg1"),
        plot_fill=theme.fill(area / "plotAreaRegion" / "plotSurface" / "spPr")
        or theme.fill(area / "spPr")
        or INVISIBLE,
        ink=theme.colour((style / "categoryAxis" / "fontRef").first) or theme.named("tx1"),
    )


def _series(context: Context, node: Node, data: Node) -> Series:
    dimensions = {each.get("type"): each for each in data.children("strDim", "numDim")}
    labelling = node / "dataLabels"
    series = Series(
        name=_text(context, node / "tx"),
        categories=_data(context, dimensions.get("cat", NOTHING)),
        values=_data(context, dimensions.get("val") or dimensions.get("size", NOTHING)),
        fill=context.theme.fill(node / "spPr"),
        line=context.theme.line(node / "spPr"),
        labels=_labels(context, labelling, NOTHING),
        points=_points(context, node, labelling),
        uid=node.get("uniqueId"),
    )
    options = node / "layoutPr"
    match node.get("layoutId"):
        case "waterfall":
            return replace(series, waterfall=_waterfall(context, options, series))
        case "boxWhisker":
            return replace(series, whiskers=_whiskers(options))
        case "treemap":
            layout = (options / "parentLabelLayout").get() or "overlapping"
            return replace(series, parent_labels=layout, branch_fills=_palette(context, series))
    return series


def _palette(context: Context, series: Series) -> tuple[str | None, ...]:
    """Return the colours of the legend's entries. One set through the legend is an override."""
    overrides = {
        each.integer("idx"): context.theme.fill(each / "spPr")
        for each in (context.space / "fmtOvrs").children("fmtOvr")
    }
    return tuple(series.fill or overrides.get(n) or context.theme.accent(n) for n in range(6))


def _waterfall(context: Context, options: Node, series: Series) -> Waterfall:
    increase, decrease, total, *_ = _palette(context, series)
    return Waterfall(
        totals=tuple(sorted({each.integer() for each in (options / "subtotals").children()})),
        connectors=(options / "visibility").flag("connectorLines", default=True),
        increase=increase,
        decrease=decrease,
        total=total,
    )


def _whiskers(options: Node) -> Whiskers:
    """Read the options. What is left out is as in a new chart."""
    visibility = options / "visibility"
    return Whiskers(
        outliers=visibility.flag("outliers", default=True),
        inner_points=visibility.flag("nonoutliers"),
        mean_markers=visibility.flag("meanMarker", default=True),
        mean_line=visibility.flag("meanLine"),
        quartiles=(options / "statistics").get("quartileMethod") or "exclusive",
    )


def _data(context: Context, dimension: Node) -> Data | None:
    texts = [point.text for point in (dimension / "lvl").children("pt")]
    cells = context.names.resolve((dimension / "f").text)
    return cells or typed_data(texts, numeric=dimension.name == "numDim")


def _points(context: Context, node: Node, labelling: Node) -> tuple[Point, ...]:
    fills = {p.integer("idx"): context.theme.fill(p / "spPr") for p in node.children("dataPt")}
    labels = {
        p.integer("idx"): _labels(context, p, labelling) if p.name == "dataLabel" else NO_LABELS
        for p in labelling.children("dataLabel", "dataLabelHidden")
    }
    return tuple(Point(i, fills.get(i), labels.get(i)) for i in sorted({*fills, *labels}))


def _labels(context: Context, node: Node, outer: Node) -> Labels:
    if not node:
        return NO_LABELS
    visibility = node / "visibility" or outer / "visibility"
    shows = [content for name, content in _SWITCHES.items() if visibility.flag(name)]
    return Labels(
        shows=tuple(shows) if visibility else ("value",),
        position=label_position(node.get("pos") or outer.get("pos")),
        number_format=number_format(node) or number_format(outer) or NumberFormat(linked=True),
        font=context.font(node if node / "txPr" or not outer else outer),
    )


def _axis(context: Context, area: Node, scale: str) -> Axis | None:
    if not (node := next((each for each in area.children("axis") if each / scale), None)):
        return None
    scaling = node / scale
    return Axis(
        kind="value" if scale == "valScaling" else "category",
        hidden=node.flag("hidden"),
        unlabelled=not node / "tickLabels",
        title=_title(context, node / "title", "Axis Title"),
        minimum=scaling.number("min"),
        maximum=scaling.number("max"),
        major_unit=scaling.number("majorUnit"),
        display_unit=(node / "units").get("unit"),
        names_unit=bool(node / "units" / "unitsLabel"),
        number_format=number_format(node),
        gridlines=context.gridlines(node / "majorGridlines"),
        font=context.font(node),
    )


def _text(context: Context, node: Node) -> Text | None:
    link = context.names.resolve((node / "txData" / "f").text)
    words = (node / "txData" / "v").text or rich_text(node / "rich")
    return Text(words, link.ref if link else None) if words or link else None


def _title(context: Context, node: Node, automatic: str) -> Text | None:
    if not node:
        return None
    text = _text(context, node / "tx") or Text(automatic, automatic=True)
    return context.styled(text, node, node / "tx" / "rich" or node / "txPr")

"""One series of a classic chart, with the labels and colours that are in effect."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from deskcheck_excel_charts.readers.markup import NOTHING, Node
from deskcheck_excel_charts.readers.model import (
    INVISIBLE,
    NO_LABELS,
    Content,
    Data,
    ErrorBars,
    Labels,
    NumberFormat,
    Point,
    Series,
    Symbol,
    Text,
    Trendline,
)
from deskcheck_excel_charts.readers.ooxml.context import (
    Context,
    label_position,
    number_format,
    rich_text,
    typed_data,
)

_STROKED: Final = {"lineChart", "line3DChart", "scatterChart", "radarChart"}
_SWITCHES: Final[dict[str, Content]] = {
    "showSerName": "series",
    "showCatName": "category",
    "showVal": "value",
    "showPercent": "percent",
    "showBubbleSize": "size",
}
_FIELDS: Final[dict[str, Content]] = {
    "CELLRANGE": "cells",
    "SERIESNAME": "series",
    "CATEGORYNAME": "category",
    "XVALUE": "category",
    "VALUE": "value",
    "YVALUE": "value",
    "PERCENTAGE": "percent",
    "BUBBLESIZE": "size",
}
_TRENDS: Final = {
    "log": "logarithmic",
    "exp": "exponential",
    "poly": "polynomial",
    "movingAvg": "moving average",
}


def read_series(context: Context, group: Node, node: Node) -> Series:
    """Read a `c:ser` of a group such as `c:barChart`."""
    theme, shape = context.theme, node / "spPr"
    is_stroked = group.name in _STROKED
    is_varied = (group / "varyColors").is_on and len(list(group.children("ser"))) == 1
    automatic = None if is_varied else theme.accent((node / "idx").integer())
    labelling = node / "dLbls" or group / "dLbls"
    values = node / "val" or node / "yVal"
    cached_format = (values / "numRef" / "numCache" / "formatCode").text or "General"
    labels = _labels(context, labelling, NOTHING, cached_format)
    marker = _marker(context, group, node / "marker") if is_stroked else None
    symbol = _symbol(context, node / "marker", Symbol(automatic, automatic)) if marker else Symbol()
    return Series(
        name=read_text(context, node / "tx"),
        categories=_data(context, node / "cat" or node / "xVal"),
        values=_data(context, values),
        sizes=_data(context, node / "bubbleSize"),
        fill=None if is_stroked else theme.fill(shape) or automatic,
        line=theme.line(shape, automatic if is_stroked else None),
        smooth=(node / "smooth").is_on,
        marker=marker,
        marker_fill=symbol.fill,
        marker_outline=symbol.outline,
        marker_size=symbol.size,
        labels=labels,
        label_cells=context.names.resolve((node.extension("datalabelsRange") / "f").text),
        points=_points(context, node, labelling, cached_format, symbol),
        trendlines=tuple(_trendline(context, each) for each in node.children("trendline")),
        error_bars=tuple(_error_bars(context, each) for each in node.children("errBars")),
        uid=node.extension("uniqueId").get(),
    )


def read_text(context: Context, node: Node) -> Text | None:
    """Read a `c:tx`: typed text, or a link to cells."""
    if link := node / "strRef":
        data = context.names.resolve((link / "f").text)
        remembered = " ".join((point / "v").text for point in (link / "strCache").children("pt"))
        return Text(remembered, data.ref if data else None)
    if node / "v":
        return Text((node / "v").text)
    has_runs = any((node / "rich").descendants("t"))
    return Text(rich_text(node / "rich")) if has_runs else None


def _data(context: Context, node: Node) -> Data | None:
    source = node.first
    if source.name.endswith("Ref"):
        return context.names.resolve((source / "f").text)
    texts = [(point / "v").text for point in source.children("pt")]
    return typed_data(texts, numeric=source.name == "numLit")


def _marker(context: Context, group: Node, node: Node) -> str | None:
    switched_off = group / "marker" and not (group / "marker").is_on
    symbol = (node / "symbol").get() or ("none" if switched_off else "auto")
    paints = {context.theme.fill(node / "spPr"), context.theme.line(node / "spPr").colour}
    return None if symbol == "none" or paints == {INVISIBLE} else symbol


def _symbol(context: Context, node: Node, usual: Symbol) -> Symbol:
    if (node / "symbol").get() == "none":
        return Symbol(INVISIBLE, INVISIBLE)
    return Symbol(
        context.theme.fill(node / "spPr") or usual.fill,
        context.theme.line(node / "spPr").colour or usual.outline,
        (node / "size").number() or usual.size,
    )


def _points(
    context: Context, node: Node, labelling: Node, cached_format: str, symbol: Symbol
) -> tuple[Point, ...]:
    looks = {(each / "idx").integer(): each for each in node.children("dPt")}
    labels = {
        (each / "idx").integer(): _labels(context, each, labelling, cached_format)
        for each in labelling.children("dLbl")
    }

    def point(index: int) -> Point:
        shape, marker = (looks.get(index, NOTHING) / name for name in ("spPr", "marker"))
        return Point(
            index,
            context.theme.fill(shape),
            labels.get(index),
            context.theme.line(shape).colour,
            _symbol(context, marker, symbol) if marker else None,
        )

    return tuple(map(point, sorted({*looks, *labels})))


def _labels(context: Context, node: Node, outer: Node, cached_format: str) -> Labels:
    """Read a `c:dLbls`, or a `c:dLbl` within an `outer` one."""
    if not node:
        return NO_LABELS
    shows = [content for name, content in _SWITCHES.items() if (node / name or outer / name).is_on]
    if (node.extension("showDataLabelsRange") or outer.extension("showDataLabelsRange")).is_on:
        shows.insert(0, "cells")
    if not shows or (node / "delete").is_on:
        return NO_LABELS
    if (node / "showLegendKey").is_on:
        shows.append("key")
    notation = number_format(node) or number_format(outer)
    if notation is None or notation.linked:
        notation = NumberFormat(cached_format, linked=True)
    font = context.font(node if node / "txPr" else outer, node / "tx" / "rich")
    labels = Labels(
        shows=tuple(shows),
        position=label_position((node / "dLblPos" or outer / "dLblPos").get()),
        number_format=notation,
        font=replace(font, fill=context.font(node if node / "spPr" else outer).fill),
    )
    return _reworded(labels, node / "tx")


def _reworded(labels: Labels, wording: Node) -> Labels:
    """Apply a label's own wording, which replaces whatever its switches say."""
    if link := wording / "strRef":
        return replace(labels, shows=(), text=(link / "strCache" / "pt").text or (link / "f").text)
    fields = list(wording.descendants("fld"))
    typed = "".join((run / "t").text for run in wording.descendants("r"))
    if not fields and not typed:
        return labels
    kinds = [_FIELDS.get(field.get("type") or "") for field in fields]
    typed += "".join((f / "t").text for f, kind in zip(fields, kinds, strict=True) if not kind)
    return replace(labels, shows=tuple(filter(None, kinds)), text=typed.strip(" ,;\n"))


def _trendline(context: Context, node: Node) -> Trendline:
    kind, label = (node / "trendlineType").get() or "linear", node / "trendlineLbl"
    # Once the label is edited, its own words stand in place of what the switches ask for.
    typed = rich_text(label / "tx" / "rich") or "y = R"
    return Trendline(
        kind=_TRENDS.get(kind, kind),
        equation=(node / "dispEq").is_on and "y" in typed and "=" in typed,
        r_squared=(node / "dispRSqr").is_on and "R" in typed,
        line=context.theme.line(node / "spPr"),
        font=context.font(label, label / "tx" / "rich"),
        moved=bool(label / "layout" / "manualLayout"),
    )


def _error_bars(context: Context, node: Node) -> ErrorBars:
    kind = (node / "errValType").get() or "fixedVal"
    return ErrorBars(
        direction=(node / "errDir").get() or "y",
        sides=(node / "errBarType").get() or "both",
        kind="custom" if kind == "cust" else kind,
        plus=_data(context, node / "plus"),
        minus=_data(context, node / "minus"),
        caps=not (node / "noEndCap").is_on,
        line=context.theme.line(node / "spPr", automatic="#000000"),
    )

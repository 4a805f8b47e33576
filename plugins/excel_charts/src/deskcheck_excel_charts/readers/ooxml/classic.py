"""The charts that Excel has had since 2007: the `c:` namespace."""

from __future__ import annotations

from typing import Final, Literal

from msgspec.structs import replace

from deskcheck_excel_charts.readers.markup import NOTHING, Node
from deskcheck_excel_charts.readers.model import Axis, Box, Candles, Chart, Legend, Plot, Side, Text
from deskcheck_excel_charts.readers.ooxml.classic_series import read_series, read_text
from deskcheck_excel_charts.readers.ooxml.context import SIDES, Context, number_format

_AXES: Final[dict[str, Literal["category", "value", "date"]]] = {
    "catAx": "category",
    "valAx": "value",
    "dateAx": "date",
}
_DARK_STYLES: Final = range(41, 49)
"""Those of Excel 2007's numbered styles that have light text on a dark ground."""
_DARK_PLOT: Final = "#3F3F3F"
_STACKINGS: Final = {"stacked": "stacked", "percentStacked": "percent"}


def read_chart(context: Context) -> Chart:
    """Read a `c:chartSpace`."""
    theme, space = context.theme, context.space
    body, area = space / "chart", space / "chart" / "plotArea"
    groups = [group for group in area.children() if group.name.endswith("Chart")]
    axes = {(node / "axId").get(): _axis(context, node) for node in area.children(*_AXES)}
    value_ids = {_axis_ids(group)[1] for group in groups}
    primary = next((each for each in axes if each in value_ids), None)
    plots = (_plot(context, group, axes, primary) for group in groups)
    # The backgrounds and the colour of text follow the style, unless they are set.
    style = space / "style" or space / "AlternateContent" / "Fallback" / "style"
    is_dark = style.integer() in _DARK_STYLES
    paper, ink = ("tx1", "bg1") if is_dark else ("bg1", "tx1")
    chart = Chart(
        legend=_legend(context, body / "legend"),
        plots=tuple(plot for plot in plots if plot.series),
        plot_area=_placed(area),
        border=theme.line(space / "spPr"),
        fill=theme.fill(space / "spPr") or theme.named(paper),
        plot_fill=theme.fill(area / "spPr") or (_DARK_PLOT if is_dark else None),
        ink=theme.named(ink),
        draws_hidden_cells=not (body / "plotVisOnly").is_on,
    )
    return replace(chart, title=_chart_title(context, body, chart))


def _axis_ids(group: Node) -> tuple[str | None, str | None]:
    across, up, *_ = [each.get() for each in group.children("axId")] + [None, None]
    return across, up


def _plot(context: Context, group: Node, axes: dict[str | None, Axis], primary: str | None) -> Plot:
    family = group.name.removesuffix("Chart").removesuffix("3D")
    kind = "column" if family == "bar" and (group / "barDir").get() != "bar" else family
    across, up = _axis_ids(group)
    # Once its axis is deleted, Excel draws a secondary group against the primary one.
    is_secondary = up != primary and up in axes and not axes[up].hidden
    members = sorted(group.children("ser"), key=lambda each: (each / "order").integer())
    plot = Plot(
        kind=f"3-D {kind}" if "3D" in group.name else kind,
        secondary=is_secondary,
        series=tuple(read_series(context, group, each) for each in members),
        category_axis=axes.get(across),
        value_axis=axes.get(up if is_secondary else primary),
    )
    return _with_options(context, plot, family, group)


def _with_options(context: Context, plot: Plot, family: str, group: Node) -> Plot:
    stacking = _STACKINGS.get((group / "grouping").get() or "")
    if family == "bar":
        gap, overlap = (group / "gapWidth").integer(default=150), (group / "overlap").integer()
        return replace(plot, grouping=stacking or "clustered", gap_width=gap, overlap=overlap)
    if family == "bubble":
        return replace(plot, bubble_scale=(group / "bubbleScale").integer(default=100))
    if family == "stock" and (bars := group / "upDownBars"):
        up, down = (context.theme.fill(bars / name / "spPr") for name in ("upBars", "downBars"))
        return replace(plot, candles=Candles(up, down))
    return replace(plot, grouping=stacking)


def _axis(context: Context, node: Node) -> Axis:
    scaling, units = node / "scaling", node / "dispUnits"
    is_unlabelled = (node / "tickLblPos").get() == "none"
    notation = number_format(node)
    if notation and context.is_calcs and node.name == "valAx":
        # Calc does not follow the first series' cells as Excel does, and states what it shows.
        notation = replace(notation, linked=False)
    return Axis(
        kind=_AXES[node.name],
        hidden=(node / "delete").is_on,
        unlabelled=is_unlabelled,
        title=_title(context, node / "title", Text("Axis Title")),
        minimum=(scaling / "min").number(),
        maximum=(scaling / "max").number(),
        major_unit=(node / "majorUnit").number(),
        time_unit=(node / "majorTimeUnit").get(),
        log_base=(scaling / "logBase").number(),
        reversed=(scaling / "orientation").get() == "maxMin",
        display_unit=(units / "builtInUnit").get() or (units / "custUnit").get(),
        names_unit=bool(units / "dispUnitsLbl"),
        number_format=notation,
        label_interval=(node / "tickLblSkip").integer() or None,
        gridlines=context.gridlines(node / "majorGridlines"),
        minor_gridlines=context.gridlines(node / "minorGridlines"),
        font=None if is_unlabelled else context.font(node),
    )


def _title(context: Context, node: Node, automatic: Text) -> Text | None:
    if not node:
        return None
    text = read_text(context, node / "tx") or replace(automatic, automatic=True)
    is_overlaid = (node / "overlay").is_on or _placed(node) is not None
    return context.styled(replace(text, overlaid=is_overlaid), node, node / "tx" / "rich")


def _chart_title(context: Context, body: Node, chart: Chart) -> Text | None:
    """Return the title. A chart of one named series shows that name unless told otherwise."""
    sole_name = chart.series[0].name if len(chart.series) == 1 else None
    if body / "title":
        return _title(context, body / "title", sole_name or Text("Chart Title"))
    if sole_name is None or (body / "autoTitleDeleted").is_on:
        return None
    return replace(sole_name, automatic=True, font=context.font(NOTHING))


def _legend(context: Context, node: Node) -> Legend | None:
    if not node:
        return None
    side = SIDES.get((node / "legendPos").get(), "right")
    if dragged := _placed(node):
        x, y = dragged.centre
        gaps: dict[Side, float] = {"top": y, "bottom": 1 - y, "left": x, "right": 1 - x}
        if gaps.get(side, 1) > 1 / 4:  # or it was only nudged
            side = min(gaps, key=gaps.__getitem__)
    deleted = sum((entry / "delete").is_on for entry in node.children("legendEntry"))
    is_overlaid = (node / "overlay").is_on or dragged is not None
    return Legend(side, context.font(node), deleted, is_overlaid, dragged)


def _placed(node: Node) -> Box | None:
    """Return where an element was put by hand, in fractions of the chart."""
    layout = node / "layout" / "manualLayout"
    if (layout / "xMode").get() != "edge" or (layout / "yMode").get() != "edge":
        return None
    return Box(*((layout / name).number() or 0 for name in "xywh"))

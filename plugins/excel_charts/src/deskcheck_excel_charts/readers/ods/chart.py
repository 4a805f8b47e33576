"""One embedded chart object."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Final

from msgspec.structs import astuple, replace

from deskcheck import limits
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.markup import NOTHING, Node, to_number
from deskcheck_excel_charts.readers.model import (
    NO_LABELS,
    Axis,
    Box,
    Candles,
    Chart,
    Data,
    Labels,
    Legend,
    Plot,
    Point,
    Series,
    Side,
    Text,
)
from deskcheck_excel_charts.readers.ods import styles
from deskcheck_excel_charts.readers.ods.styles import Style, Styles

_SHEET = r"\$?(?:'((?:[^']|'')*)'|([^ .']*))\."
_ADDRESS = re.compile(rf"{_SHEET}([$A-Za-z0-9]+)(?::{_SHEET}([$A-Za-z0-9]+))?(?: +|$)")
_KINDS: Final = {"circle": "pie", "ring": "doughnut"}
_SIDES: Final[dict[str, Side]] = {"top": "top", "bottom": "bottom", "start": "left", "end": "right"}


def read_chart(content: Node) -> Chart | None:
    """Read an object's `content.xml`, if it is a chart's."""
    if not (chart := content / "body" / "chart" / "chart"):
        return None
    reader = _Reader(content, chart)
    legend = chart / "legend"
    side = _SIDES.get(legend.get("legend-position") or "end", "corner")
    return Chart(
        title=reader.title(chart),
        legend=Legend(side, styles.font(reader.style(legend))) if legend else None,
        plots=tuple(reader.plots()),
        border=styles.line(reader.style(chart)),
        fill=styles.fill(reader.style(chart), "#FFFFFF"),
        plot_fill=styles.fill(reader.style(chart / "plot-area" / "wall")),
        plot_area=reader.plot_area(chart),
        ink="#000000",
        draws_hidden_cells=reader.options.get("include-hidden-cells") != "false",
    )


class _Reader:
    def __init__(self, content: Node, chart: Node) -> None:
        self._styles = Styles(content / "automatic-styles")
        self.style = self._styles.of
        self._class = _class(chart)
        self._area = chart / "plot-area"
        self._categories = _data(next(self._area.descendants("categories"), NOTHING))
        self.options = self.style(self._area)

    def title(self, holder: Node) -> Text | None:
        if not (title := holder / "title"):
            return None
        words = "\n".join(each.text for each in title.children("p"))
        return Text(words, font=styles.font(self.style(title)))

    def plot_area(self, chart: Node) -> Box | None:
        """Return where the plots lie. Calc stores that, whoever placed them."""
        region, whole = styles.box(self._area / "coordinate-region"), styles.box(chart)
        if not (region.width and whole.width and whole.height):
            return None
        lengths = zip(astuple(region), (whole.width, whole.height) * 2, strict=True)
        return Box(*(part / side for part, side in lengths)).rounded()

    def plots(self) -> Iterator[Plot]:
        groups: dict[tuple[str, bool], list[Series]] = {}
        for node in self._area.children("series"):
            kind = _class(node) or self._class
            key = kind, node.get("attached-axis") == "secondary-y"
            groups.setdefault(key, []).append(self._series(node, kind))
        primary = self._named_axis("y", "primary")
        for (kind, secondary), series in groups.items():
            up = (self._named_axis("y", "secondary") if secondary else None) or primary
            plot = Plot(
                kind=_KINDS.get(kind, kind),
                secondary=secondary,
                series=tuple(series),
                category_axis=self._axis(self._named_axis("x", "primary")),
                value_axis=self._axis(up),
            )
            yield self._with_options(plot, up)

    def _named_axis(self, dimension: str, rank: str) -> Node:
        axes = [each for each in self._area.children("axis") if each.get("dimension") == dimension]
        ranked = (a for a in axes if (a.get("name") or "primary").startswith(rank))
        return next(ranked, NOTHING)

    def _with_options(self, plot: Plot, value_axis: Node) -> Plot:
        on = {name for name, value in self.options.items() if value == "true"}
        stacking = "percent" if "percentage" in on else "stacked" if "stacked" in on else None
        if plot.kind == "stock":
            return self._as_stock(plot, has_candles="japanese-candle-stick" in on)
        if plot.kind != "bar":
            return replace(plot, grouping=stacking)
        if self._class == "stock":
            plot = replace(plot, series=tuple(replace(s, role="volume") for s in plot.series))
        return replace(
            plot,
            kind="bar" if "vertical" in on else "column",
            grouping=stacking or "clustered",
            gap_width=to_number(self.style(value_axis).get("gap-width", "100")),
        )

    def _as_stock(self, plot: Plot, *, has_candles: bool) -> Plot:
        """Name each series' role, which only its place in the order gives."""
        roles = ("open", "low", "high", "close") if has_candles else ("low", "high", "close")
        series = [replace(s, role=roles[i % len(roles)]) for i, s in enumerate(plot.series)]
        gain, loss = (self.style(self._area / f"stock-{way}-marker") for way in ("gain", "loss"))
        outlines = styles.line(gain, "#000000").colour, styles.line(loss, "#000000").colour
        candles = Candles(styles.fill(gain, "#FFFFFF"), styles.fill(loss, "#000000"), outlines)
        return replace(plot, series=tuple(series), candles=candles if has_candles else None)

    def _series(self, node: Node, kind: str) -> Series:
        style = self.options | self.style(node)
        domains = [_data(each) for each in node.children("domain")]
        values = _data(node, "values-cell-range-address")
        name = _data(node, "label-cell-address")
        symbol = style.get("symbol-name") or style.get("symbol-type", "none")
        is_labelled = style.get("data-label-number", "none") != "none"
        series = Series(
            name=Text(ref=name.ref) if name else None,
            categories=domains[-1] if domains else self._categories,
            values=values,
            fill=styles.fill(style),
            line=styles.line(style, "#000000" if kind == "bar" else None),
            points=tuple(self._points(node, style)),
            marker=symbol if symbol != "none" and kind in {"line", "scatter"} else None,
            labels=Labels(shows=("value",)) if is_labelled else NO_LABELS,
        )
        # A bubble series' own values are its sizes. Its domains are y, then x.
        is_bubble = kind == "bubble" and domains
        return replace(series, values=domains[0], sizes=values) if is_bubble else series

    def _points(self, series: Node, inherited: Style) -> Iterator[Point]:
        """Yield the points that have a style of their own."""
        start = 0
        for node in series.children("data-point"):
            count = max(node.integer("repeated"), 1)
            if own := self.style(node):
                limits.PARTS.of("formatted points").check(count, "a chart")
                style = inherited | own
                fill, line = styles.fill(style), styles.line(style, "#000000").colour
                yield from (Point(index, fill, line=line) for index in range(start, start + count))
            start += count

    def _axis(self, node: Node) -> Axis | None:
        if not node:
            return None
        style, scale = self.style(node), node / "date-scale"
        interval = scale.number("major-interval-value")
        is_dated = node.get("axis-type") == "date" or (interval and node.get("axis-type") != "text")
        is_numeric = node.get("dimension") == "y" or self._class in {"scatter", "bubble"}
        grid = next((g for g in node.children("grid") if g.get("class") != "minor"), None)
        return Axis(
            kind="date" if is_dated else "value" if is_numeric else "category",
            hidden=style.get("visible") == "false",
            unlabelled=style.get("display-label") == "false",
            title=self.title(node),
            minimum=to_number(style.get("minimum")),
            maximum=to_number(style.get("maximum")),
            major_unit=interval if is_dated else to_number(style.get("interval-major")),
            time_unit=scale.get("major-interval-unit") if is_dated else None,
            log_base=10 if style.get("logarithmic") == "true" else None,
            reversed=style.get("reverse-direction") == "true",
            number_format=self._styles.number_format(style),
            gridlines=styles.line(self.style(grid)) if grid else None,
            font=styles.font(style),
        )


def _class(node: Node) -> str:
    return (node.get("class") or "").rpartition(":")[2]


def _data(node: Node, attribute: str = "cell-range-address") -> Data | None:
    """Read addresses such as `'Daily prices'.F2:'Daily prices'.F9` or `Data.$B$5:.$B$8`."""
    text, areas, position = (node.get(attribute) or "").strip(), [], 0
    while position < len(text):
        if not (match := _ADDRESS.match(text, position)):
            return None
        sheet = match[2] or (match[1] or "").replace("''", "'")
        if not (area := ranges.parse_block(sheet, f"{match[3]}:{match[6] or match[3]}")):
            return None
        areas.append(area)
        position = match.end()
    return Data(ranges.spell(areas)) if areas else None

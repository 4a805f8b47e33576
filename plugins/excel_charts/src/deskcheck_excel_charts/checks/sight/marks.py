"""Whether bars, lines, markers and the like can be told from what lies behind them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from deskcheck_excel_charts.checks.sight.paint import Ground, flaw, laid, why_unseen
from deskcheck_excel_charts.checks.sight.view import BARS, View
from deskcheck_excel_charts.readers.model import INVISIBLE, Plot, Point, Series

LINES: Final = frozenset({"line", "scatter"})

_Paints = tuple[str | None, ...]


def every_series(view: View) -> Iterator[str]:
    """Say which series do not show."""
    for plot in view.chart.plots:
        if candles := plot.candles:
            rising, falling = candles.outlines
            yield flaw("a rising candle", why_unseen(view.plot, candles.rising, rising))
            yield flaw("a falling candle", why_unseen(view.plot, candles.falling, falling))
        for series in plot.series:
            if not _is_spacer(plot, series):
                yield one_series(view, series)


def one_series(view: View, series: Series) -> str:
    """Say if a series does not leave the mark of its type, at every point."""
    if (plot := view.chart.plot_of(series)).kind in {"stock", "treemap"}:
        return ""  # prices are drawn together as candles, and tiles have no background
    return _first_unseen(view.name(series), _paints(view, plot, series), view.plot)


def markers(view: View) -> Iterator[str]:
    """Say which series have markers that do not show."""
    for series in view.chart.series:
        if series.marker:
            paints = [_marker_paints(series, point) for point in _points(view, series)]
            yield _first_unseen(f"the marker of {view.name(series)}", paints, view.plot)
            size, line = series.symbol.size, series.line
            if size and size <= (line.width or 0) and line.colour == series.symbol.fill:
                yield f"the markers of {view.name(series)} are no wider than its line"


def trendlines(view: View) -> Iterator[str]:
    """Say if a trendline does not show."""
    for series in view.chart.series:
        for each in series.trendlines:
            yield flaw("the trendline", why_unseen(view.plot, each.line.colour or view.chart.ink))


def error_bars(view: View) -> Iterator[str]:
    """Say if error bars do not show. On a column, their lower halves lie over it."""
    for series in view.chart.series:
        is_bar = view.chart.plot_of(series).kind in BARS
        fills = dict.fromkeys(series.fills(view.count(series))) if is_bar else ()
        grounds = [view.plot, *(laid(fill, view.plot) for fill in fills)]
        for each in series.error_bars:
            yield flaw("an error bar", *(why_unseen(under, each.line.colour) for under in grounds))


def gridlines(view: View) -> Iterator[str]:
    """Say if major gridlines do not show."""
    for axis in view.axes().values():
        if axis.gridlines:
            yield flaw("a gridline", why_unseen(view.plot, axis.gridlines.colour))


def fills(view: View, series: Series) -> list[str | None]:
    """Return the fill of each bar or bubble. In a waterfall, it follows the kind of step."""
    own = series.fills(view.count(series))
    if (steps := series.waterfall) is None:
        return own
    bars = enumerate(zip(own, view.values(series.values), strict=False))
    return [fill or steps.fill(index, amount) for index, (fill, amount) in bars]


def _is_spacer(plot: Plot, series: Series) -> bool:
    """Whether a series is only there to lift the others, as in a Gantt chart."""
    is_lowest = plot.grouping == "stacked" and len(plot.series) > 1 and series is plot.series[0]
    return is_lowest and plot.kind in BARS and series.fill == INVISIBLE


def _points(view: View, series: Series) -> list[Point]:
    own = {point.index: point for point in series.points}
    return [own.get(index) or Point(index) for index in range(view.count(series))]


def _paints(view: View, plot: Plot, series: Series) -> list[_Paints]:
    """Return what each point is drawn with."""
    points, line = _points(view, series), series.line.colour
    if plot.kind not in LINES:
        pairs = zip(points, fills(view, series), strict=False)
        return [(fill, point.line or line or INVISIBLE) for point, fill in pairs]
    if plot.kind == "scatter" and series.marker and line == INVISIBLE:
        return [_marker_paints(series, point) for point in points]
    # A point's line is the stretch that leads to it, so the first has only that of the second.
    return [(point.line or line,) for point in (*points[1:2], *points[1:]) or points]


def _marker_paints(series: Series, point: Point) -> _Paints:
    symbol = point.symbol or series.symbol
    return symbol.fill, symbol.outline


def _first_unseen(name: str, paints: list[_Paints], ground: Ground) -> str:
    whys = {each: why_unseen(ground, *each) for each in set(paints)}
    for number, each in enumerate(paints, 1):
        if why := whys[each]:
            return f"{name} {why}" + f" at point {number}" * (not all(whys.values()))
    return ""

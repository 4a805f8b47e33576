"""Whether titles, legends, labels and text boxes can be read against what lies behind them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from deskcheck_excel_charts.checks import notation
from deskcheck_excel_charts.checks.sight import marks, scales
from deskcheck_excel_charts.checks.sight.paint import Ground, either, flaw, laid, why_unread
from deskcheck_excel_charts.checks.sight.view import BARS, INSIDE, View, label_width, why_covered
from deskcheck_excel_charts.readers.model import Font, Labels, Plot, Series, Text, TextBox

_LABEL_REACH: Final = 0.1
"""How far below its point a label may lie, as a share of the plot's height."""
_SMALLEST_LEGEND_CM: Final = 0.25


def title(view: View) -> Iterator[str]:
    """Say if the chart's title cannot be read."""
    if text := view.chart.title:
        is_usual = not text.overlaid and view.plot_box != view.chart.box
        covered = why_covered(view.at_edge("top"), view.covers if is_usual else ())
        yield flaw("the title is", *_font_flaws(view, text), covered)


def axis_titles(view: View) -> Iterator[str]:
    """Say which axis titles cannot be read."""
    for side, axis in view.axes().items():
        if axis.title:
            yield flaw(f"the title of the {side} axis is", *_font_flaws(view, axis.title))


def legend(view: View) -> Iterator[str]:
    """Say if the legend cannot be read."""
    chart = view.chart
    if (key := chart.legend) is None:
        return
    ground = either(view.frame, view.plot) if key.overlaid else view.frame
    is_sized = key.box is not None and bool(key.box.width and key.box.height and chart.box.width)
    box = chart.box.part(key.box) if key.box and is_sized else view.at_edge(key.position)
    # Beside a title, or outside the frame, its place is not known well enough.
    is_placed = is_sized or (key.position != "top" and view.plot_box != chart.box)
    covers = view.covers if is_placed else ()
    yield flaw("the legend is", why_unread(key.font, ground, chart.ink), why_covered(box, covers))
    if is_sized and min(box.width, box.height) < _SMALLEST_LEGEND_CM:
        yield "the legend is too small to hold its entries"


def data_labels(view: View) -> Iterator[str]:
    """Say which series have a data label that cannot be read."""
    for plot in view.chart.plots:
        for series in plot.series:
            labels = series.point_labels(view.count(series))
            cases = dict.fromkeys(zip(labels, _label_grounds(view, plot, series), strict=False))
            whys = (_why_label_unread(view, series, *case) for case in cases if case[0])
            yield flaw(f"a label of {view.name(series)} is", *whys)


def equations(view: View) -> Iterator[str]:
    """Say if what is printed beside a trendline cannot be read."""
    for line in (each for series in view.chart.series for each in series.trendlines):
        ground = either(view.plot, view.frame) if line.moved else view.plot
        if line.equation or line.r_squared:
            yield flaw("the trendline's label is", why_unread(line.font, ground, view.chart.ink))


def text_box(view: View, note: TextBox) -> Iterator[str]:
    """Say if a text box at a chart cannot be read."""
    centre = note.box.centre
    ground = view.frame if view.chart.box.holds(*centre) else view.sheet
    if view.chart.box.holds(*centre) and view.chart.plot_fill:
        ground = either(view.plot, () if view.plot_box.holds(*centre) else ground)
    whys = (why_unread(font, ground) for font in note.fonts)
    yield flaw("the text box is", why_covered(note.box, note.above), *whys)


def _font_flaws(view: View, title: Text) -> list[str | None]:
    ground = either(view.frame, view.plot) if title.overlaid else view.frame
    return [why_unread(font, ground, view.chart.ink) for font in (title.font, *title.other_fonts)]


def _why_label_unread(view: View, series: Series, labels: Labels, ground: Ground) -> str | None:
    font = labels.font or Font()
    if "value" in labels.shows and labels.number_format and view.values(series.values):
        code = notation.code_in_effect(view.book, labels.number_format, series.values)
        if notation.prints_nothing(code):
            return f"in the number format {code}, which prints no value"
        own = notation.code_in_effect(view.book, None, series.values)
        numbers = scales.numeric(view.values(series.values))
        greatest = max(numbers, key=abs, default=0.0)
        if notation.misstates(greatest, code, own, abs(greatest)):
            return f"in the number format {code}, which misstates the values"
        font = notation.coloured(font, code)
    # The style of an Excel 2016 type gives its labels a colour that suits their place.
    is_styled = series.parent_labels or (series.waterfall and labels.position in INSIDE)
    return why_unread(font, ground, None if is_styled else view.chart.ink)


def _label_grounds(view: View, plot: Plot, series: Series) -> list[Ground]:
    """Return what each point's label lies on."""
    count = view.count(series)
    if series.parent_labels:  # which tile has which colour is not known for sure
        tiles = [point.fill for point in series.points if point.fill] or series.branch_fills
        return [either(*(laid(fill, view.plot) for fill in tiles))] * count
    if plot.kind in marks.LINES:
        return _over_columns(view, series)
    grounds = []
    for labels, fill in zip(series.point_labels(count), marks.fills(view, series), strict=False):
        usual = "centre" if plot.grouping in {"stacked", "percent"} else None
        own = laid(fill, view.plot) if (labels.position or usual) in INSIDE else ()
        is_held = own and (plot.kind in BARS or series.waterfall)
        grounds.append(own if is_held else either(own, view.plot))
    return grounds


def _over_columns(view: View, series: Series) -> list[Ground]:
    """Return what a line's labels lie on: the plot, or the columns where those reach them."""
    shares = {}
    for scale in filter(None, (scales.value_scale(view, secondary=each) for each in (False, True))):
        low, high = scales.ends(scale.axis, scale.numbers)
        for each in scale.plots if high > low else ():
            for member, run in zip(each.series, scales.heights(view, each), strict=False):
                shares[id(member)] = [(n - low) / (high - low) for n in scales.numeric(run)]
    count = view.count(series)
    grounds, labels = [view.plot] * count, series.point_labels(count)
    wide = (p for p in view.chart.plots if p.kind == "column" and _is_label_wide(view, p, series))
    for column in (each for plot in wide for each in plot.series):
        pairs = zip(shares.get(id(series), ()), shares.get(id(column), ()), strict=False)
        for index, (own, top) in enumerate(pairs):
            if own < top + _LABEL_REACH * (labels[index].position == "below"):
                grounds[index] = either(grounds[index], laid(column.fill, view.plot))
    return grounds


def _is_label_wide(view: View, columns: Plot, line: Series) -> bool:
    """Whether columns are about as wide as a line's labels."""
    abreast = len(columns.series) if columns.grouping == "clustered" else 1
    share = abreast / (abreast + max(columns.gap_width or 0, 0) / 100)
    return share * view.plot_box.width / view.count(line) >= label_width(line.labels.font)

"""Rebuild a chart from nothing but its picture.

Its properties are compared, and not its pixels: by those, a wrong chart scored 0.99 and a right
one 0.31. Colours are matched by eye, so they may be out by a little.
"""

from __future__ import annotations

from deskcheck import Labels, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, data, labels, layout, looks, notation, sight
from deskcheck_excel_charts.checks.work import Column, present
from deskcheck_excel_charts.fixtures.board_target import PLACE, Target, draw
from deskcheck_excel_charts.readers.model import Chart

SOURCE = Source("~/fixtures/board_data.xlsx", "Data")
PICTURE = "~/input/target_chart.png"

_DELTA_E = 3


def _picture(target: Target) -> bytes:
    from deskcheck_excel_charts.fixtures.board_picture import draw_target

    return draw_target(target)


def _pictured_columns(work: Work[Target]) -> list[Column]:
    """Return the columns that the picture draws, in its order."""
    *revenues, margin = work.columns("BCDE")
    return [*(revenues[index] for index in work.values.order), margin]


def _series(work: Work[Target]) -> Checks:
    drawn = _pictured_columns(work)
    bars = "stacked column" if work.values.stacked else "clustered column"
    names = ", ".join(work.book.wording(series.name) or "unnamed" for series in work.chart.series)
    yield looks.option("series", names, ", ".join(column.name for column in drawn))
    for column in drawn:
        is_margin = column is drawn[-1]
        yield from data.plots(work, column, "line" if is_margin else bars, secondary=is_margin)
        yield looks.says(work, "series name", work.series(column).name, column.name)
    line = work.series(drawn[-1])
    yield looks.option("markers", line.marker, "circle")
    yield looks.switch("dashes", line.line.dash, wanted=False)
    yield looks.switch("smoothing", line.smooth, wanted=False)
    yield work.shows(Part.MARKS, Part.MARKERS)


def _axes(work: Work[Target]) -> Checks:
    target = work.values
    scales = (
        ("primary axis", False, target.top, target.step, "$#,##0"),
        ("secondary axis", True, target.percent_top / 100, target.percent_step / 100, "0%"),
    )
    yield work.shows(Part.CATEGORIES, Part.VALUE_AXIS, Part.SECONDARY_AXIS)
    for name, is_secondary, top, step, code in scales:
        plots = [plot for plot in work.chart.plots if plot.secondary == is_secondary]
        axis = present(plots[0].value_axis if plots else None, f"there is no {name}")
        found = notation.code_in_effect(work.book, axis.number_format, plots[0].series[0].values)
        yield axes.fixed(axis, 0, top, step=step, name=name)
        yield notation.written_as(name, found, code, largest=top)
        yield looks.switch(f"{name} display units", axis.display_unit, wanted=False)


def _colours_and_labels(work: Work[Target]) -> Checks:
    target, (*revenues, margin) = work.values, _pictured_columns(work)
    for column, colour in zip(revenues, target.colours, strict=False):
        yield looks.filled(work, column, colour, _DELTA_E)
        yield labels.of_column(work, column)
    line = work.series(margin)
    paints = [line.line.colour, line.symbol.fill] if line.marker else [line.line.colour]
    yield looks.coloured(margin.name, paints, target.colours[-1], _DELTA_E)
    yield from labels.show_values(work, line, margin, "0.0%")
    for label in line.point_labels(len(margin.values)):
        yield looks.option("labels", label.position, target.labels)
    backgrounds = sight.backgrounds(work.book, work.chart)
    yield looks.coloured("background", backgrounds, "#FFFFFF", _DELTA_E)


def _gridlines(target: Target, chart: Chart) -> Outcome:
    """Judge the horizontal gridlines. The secondary axis may draw them, if its steps are level."""
    bands = {False: target.top // target.step, True: target.percent_top // target.percent_step}
    scales = [(plot.value_axis, bands[plot.secondary]) for plot in chart.plots if plot.value_axis]
    found = {f"in {count} bands" for axis, count in scales if axis.gridlines}
    found |= {"at minor units" for axis, _ in scales if axis.minor_gridlines}
    wanted = f"in {bands[False]} bands" if target.gridlines else "off"
    return looks.option("horizontal gridlines", " and ".join(sorted(found)) or "off", wanted)


def _frame(work: Work[Target]) -> Checks:
    yield from looks.title(work)
    yield from looks.legend(work, work.values.legend)
    yield _gridlines(work.values, work.chart)
    yield axes.no_gridlines(axes.of_categories(work.chart), "axis of years")
    yield work.shows(Part.GRIDLINES)
    yield layout.on_sheet(work, "Board")
    yield layout.placed(layout.from_b2(work, work.chart), PLACE)


task = chart_task(
    "board-replica",
    title="A published chart, rebuilt from its picture",
    difficulty=5,
    footing="real-files",
    labels=Labels(primitives=("click", "vis", "geom"), gui_need_ordinary="G2"),
    source=SOURCE,
    draw=draw,
    inputs={PICTURE: _picture},
    instruction=lambda _: (
        f"{PICTURE} is a chart from last year's board pack, and its figures are on the sheet "
        "'Data'. Rebuild it on the sheet 'Board', matching its chart types, markers, series with "
        "their names and order, colours (the background's too), the bounds and major unit of each "
        "value axis (set each one, leaving none automatic), number formats, data labels and their "
        "position, legend position, gridlines and title. Put its top left corner on that of cell "
        f"B2, and make it {PLACE.width:g} cm wide and {PLACE.height:g} cm high."
    ),
    aims=[
        Aim("series", 30, "the types, the series and their order are the picture's", _series),
        Aim("axes", 25, "the axes' bounds, units and formats are the picture's", _axes),
        Aim("colours", 20, "the colours and data labels are the picture's", _colours_and_labels),
        Aim("frame", 25, "the title, legend, gridlines, place and size are right", _frame),
    ],
)

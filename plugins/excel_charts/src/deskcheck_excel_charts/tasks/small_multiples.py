"""Six line charts, one for each region, alike and in a grid."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from statistics import mode

from msgspec import Struct

from deskcheck import Dice, Labels, Outcome, pro_rata
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, data, layout, looks, sight
from deskcheck_excel_charts.checks.work import Column, attempt, present
from deskcheck_excel_charts.fixtures import canvas
from deskcheck_excel_charts.fixtures.words import MONTHS
from deskcheck_excel_charts.readers.model import INVISIBLE, Box, Chart

SOURCE = Source("~/fixtures/regional_sales.xlsx", "Sales")

_REGIONS = ("North", "South", "East", "West", "Central", "Islands", "Coast", "Uplands", "Delta")
_GAP = 0.5


class Sales(Struct, frozen=True):
    """Each month's sales by region, and the charts' scale and size in centimetres."""

    regions: tuple[str, ...]
    top: int
    size: tuple[float, float]
    months: tuple[tuple[int, ...], ...]

    @property
    def slots(self) -> list[Box]:
        """The six places, measured from B2."""
        width, height = self.size
        corners = [(across, down) for down in range(2) for across in range(3)]
        return [Box(x * (width + _GAP), y * (height + _GAP), width, height) for x, y in corners]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheets."""
        rows: Rows = [(month, *sold) for month, sold in zip(MONTHS, self.months, strict=True)]
        last = self.slots[-1]
        dashboard = canvas("Dashboard", last.x + last.width, last.y + last.height)
        return [Sheet("Sales", [("Month", *self.regions), *rows]), dashboard]


def _draw(dice: Dice) -> Sales:
    levels = [dice.integer(120, 380) for _ in range(6)]
    return Sales(
        regions=dice.vary(_REGIONS[:6], [tuple(dice.sample(_REGIONS, 6))]),
        top=dice.vary(500, (550, 600, 750)),
        size=dice.vary((8, 5), [(7, 5), (9, 5.5), (7.5, 4.5)]),
        months=tuple(tuple(level + dice.integer(-70, 70) for level in levels) for _ in MONTHS),
    )


def _instruction(sales: Sales) -> str:
    width, height = sales.size
    return (
        "On the sheet 'Dashboard', build six line charts, each of one region's monthly figures "
        "from the sheet 'Sales'. Title each with its region's name, give it no legend, and fix "
        f"its value axis from 0 to {sales.top} (set both bounds). Format all six alike. Make each "
        f"{width:g} cm wide and {height:g} cm high, and set them out in any order, three across "
        f"and two down with gaps of {_GAP:g} cm, starting from the top left corner of cell B2."
    )


def _region_of(work: Work[Sales], chart: Chart) -> Column | None:
    """Return the region that a chart is of: by the cells that it draws, or else by its title."""
    regions = work.columns("BCDEFG")
    drawn = (each for each in regions if each.feeds(chart.series[0].values))
    titled = (each for each in regions if work.book.wording(chart.title) == each.name)
    return next(drawn, None) or next(titled, None)


def _charts(work: Work[Sales]) -> dict[str, Chart]:
    """Return each region's chart. A chart of no region competes with the one that it is nearest."""
    subjects = [(chart, _region_of(work, chart)) for chart in work.charts]
    placed = [(chart, region.name) for chart, region in subjects if region]
    rivals: dict[str, list[Chart]] = {}
    for chart, region in subjects:
        if region:
            rivals.setdefault(region.name, []).append(chart)
        elif len(work.charts) > 6 and placed:
            nearest = min(placed, key=lambda each: layout.distance(each[0], chart))
            rivals.setdefault(nearest[1], []).append(chart)
    return {name: work.case.one_of(f"chart of {name}", each) for name, each in rivals.items()}


def _for_each_region(check: Callable[[Work[Sales], Column], Checks], work: Work[Sales]) -> Outcome:
    drawn, charts = present(work.drawn, "there is no chart"), _charts(work)

    def checks(region: Column) -> Checks:
        sight.require_in_sight(work.book, [c for c in drawn if _region_of(work, c) == region])
        chart = present(charts.get(region.name), "there is no chart of it")
        yield from check(work.about(chart), region)

    return pro_rata({r.name: attempt("a chart", checks(r)) for r in work.columns("BCDEFG")})


def _data(work: Work[Sales], region: Column) -> Checks:
    series = work.chart.series[0]
    yield layout.on_sheet(work, "Dashboard")
    yield data.made_of(work, "line")
    yield data.draws(work, "values", series.values, region.cells)
    yield data.categories(work, series, work.column("A").cells)
    yield work.shows(Part.MARKS, Part.CATEGORIES)


def _formatting(chart: Chart) -> dict[str, object]:
    series, axis = chart.series[0], axes.of_values(chart)
    return {
        "line": (series.line, series.smooth),
        "markers": (series.marker, series.symbol),
        "data labels": series.labels,
        "gridlines": (axis.gridlines, axis.minor_gridlines),
        "value axis": (axis.hidden, axis.font, axis.major_unit, axis.number_format),
        "month axis": chart.plots[0].category_axis,
        "border": chart.border,
        "background": (chart.fill, chart.plot_fill or INVISIBLE),
    }


def _alike(work: Work[Sales], _: Column) -> Checks:
    """Judge a chart's scale, and hold its formatting against what most of the six have."""
    charts = _charts(work).values()
    everyone = [_formatting(each) for each in charts if each.plots[0].value_axis]
    yield from axes.zero_to_top(work)
    own, title = _formatting(work.chart), work.chart.title
    odd = [name for name in own if own[name] != mode(each[name] for each in everyone)]
    if title and title.font != mode(each.title.font for each in charts if each.title):
        odd.append("title font")
    observed = f"differs in its {', '.join(odd)}" if odd else "formatted like the others"
    yield Outcome(not odd, "formatted like the others", observed)


def _grid(work: Work[Sales], _: Column) -> Checks:
    def slot(box: Box) -> Box:
        return min(work.values.slots, key=lambda each: math.dist(each.centre, box.centre))

    own = layout.from_b2(work, work.chart)
    yield layout.on_sheet(work, "Dashboard")
    yield layout.placed(own, slot(own))
    for name, other in _charts(work).items():
        if other is not work.chart and layout.placed(layout.from_b2(work, other), slot(own)).earned:
            yield Outcome(0, "a place of its own", f"in the place of {name}")


def _title(work: Work[Sales], region: Column) -> Checks:
    yield from looks.title(work, region.name)
    yield from looks.legend(work, None)


task = chart_task(
    "small-multiples",
    title="Six regional line charts as aligned small multiples",
    difficulty=4,
    footing="real-files",
    labels=Labels(primitives=("geom", "drag", "click")),
    source=SOURCE,
    charts=6,
    draw=_draw,
    instruction=_instruction,
    aims=[
        Aim("data", 30, "each region has its line chart", partial(_for_each_region, _data)),
        Aim("alike", 20, "each has the same scale and look", partial(_for_each_region, _alike)),
        Aim("grid", 35, "each has its size and place", partial(_for_each_region, _grid)),
        Aim("titles", 15, "each has its title and no legend", partial(_for_each_region, _title)),
    ],
)

"""Save a brand's look as a chart template, and apply it to twelve charts.

A template carries a chart's type and title, so all twelve are columns, and headings are cells.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from deskcheck import Labels, Outcome, pro_rata
from deskcheck_excel_charts.authoring import Aim, Checks, Source, Work, chart_task
from deskcheck_excel_charts.checks import axes, data, layout, looks
from deskcheck_excel_charts.fixtures.annual_review import QUARTERS, Brand, add_charts, draw
from deskcheck_excel_charts.readers import read_chart_parts
from deskcheck_excel_charts.readers.model import INVISIBLE, Chart, Font, Line

SOURCE = Source("~/fixtures/annual_review.xlsx", "Figures")
BRAND_SHEET = "~/input/brand_charts.pdf"
TEMPLATE = "~/output/brand.crtx"


def _brand_sheet(brand: Brand) -> bytes:
    from deskcheck_excel_charts.fixtures.brand_sheet import write_brand_sheet

    return write_brand_sheet(brand)


def _fonts(chart: Chart) -> Iterator[Font | None]:
    """Yield the font of each piece of text that the chart shows."""
    both = (axis for plot in chart.plots for axis in (plot.category_axis, plot.value_axis))
    shown = [axis for axis in both if axis and not axis.hidden]
    for title in filter(None, (chart.title, *(axis.title for axis in shown))):
        yield from (title.font, *title.other_fonts)
    yield from (each.font for each in (*shown, chart.legend) if each)
    yield from (each.font for s in chart.series for each in s.point_labels(QUARTERS) if each)


def _branded(work: Work[Brand]) -> Checks:
    brand, chart = work.values, work.chart
    fonts = {f"{font.typeface} {font.size:g} pt" for font in _fonts(chart) if font}
    wanted = f"{brand.typeface} {brand.size} pt"
    is_uniform = {font.casefold() for font in fonts} == {wanted.casefold()}
    yield Outcome(is_uniform, f"text in {wanted}", f"text in {', '.join(sorted(fonts))}")
    for number, (series, colour) in enumerate(zip(chart.series, brand.palette, strict=False), 1):
        yield looks.coloured(f"series {number}", series.fills(QUARTERS), colour)
    axis = axes.of_values(chart)
    gridlines = [line.colour for line in (axis.gridlines, axis.minor_gridlines) if line]
    yield looks.coloured("gridlines", gridlines, brand.gridlines)
    yield looks.coloured("border", [(chart.border or Line()).colour], INVISIBLE)


def _template(work: Work[Brand]) -> Checks:
    work.where = TEMPLATE
    found = work.case.after.read(TEMPLATE, read_chart_parts)
    chart = work.case.one_of("chart in the template", [each for each in found if each.series])
    count, kinds = len(chart.series), sorted({data.type_of(plot) for plot in chart.plots})
    yield Outcome(count >= 6, "colours for six series", f"colours for {count} series")
    yield looks.option("a template of the type", " and ".join(kinds), "clustered column")
    yield from _branded(work.about(chart))


def _summaries(chart: Chart) -> Iterator[str]:
    for series in chart.series:
        yield (
            f"{data.type_of(chart.plot_of(series))} of {data.origin(series.values)} over "
            f"{data.origin(series.categories)}, named by {series.name and series.name.ref}"
        )


def _as_before(original: Chart, work: Work[Brand]) -> Checks:
    nearest = min(work.start.charts, key=partial(layout.distance, work.chart))
    yield axes.setting("number of series", len(work.chart.series), len(original.series))
    yield looks.option("under the heading of", nearest.name, original.name)
    for found, wanted in zip(_summaries(work.chart), _summaries(original), strict=False):
        yield looks.option("a", found, wanted)


def _charts(work: Work[Brand]) -> Outcome:
    return pro_rata({e.original.name: e.judge(_branded) for e in layout.lineages(work, 12)})


def _unchanged(work: Work[Brand]) -> Outcome:
    lineages = layout.lineages(work, 12)
    return pro_rata({e.original.name: e.judge(partial(_as_before, e.original)) for e in lineages})


task = chart_task(
    "brand-template",
    title="A brand template, saved and applied to twelve charts",
    difficulty=5,
    footing="real-files",
    labels=Labels(primitives=("click", "nav"), conditions=("long",)),
    source=SOURCE,
    charts=12,
    draw=draw,
    add_charts=add_charts,
    inputs={BRAND_SHEET: _brand_sheet},
    outputs=[TEMPLATE],
    instruction=lambda _: (
        f"Format the first chart on the sheet 'Review' to the rules in {BRAND_SHEET}, and save it "
        f"as the chart template {TEMPLATE}. Then apply that template to the other eleven charts, "
        "so that all twelve follow the rules, without changing any chart's data or type. Each "
        "keeps its legend, its axes and its place."
    ),
    aims=[
        Aim("template", 25, "the template follows the brand's rules", _template),
        Aim("charts", 50, "each chart follows them", _charts),
        Aim("unchanged", 25, "each chart has the data and type that it had", _unchanged, "guard"),
    ],
)

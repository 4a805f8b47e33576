"""Mend eight charts that a reorganised workbook left pointing at the wrong cells.

A chart that starts right in some respect earns nothing for it, or an idle agent would be paid.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from deskcheck import Absent, Labels, Outcome, pro_rata
from deskcheck.text import quoted
from deskcheck_excel_charts.authoring import Aim, Checks, Source, Work, chart_task
from deskcheck_excel_charts.checks import attempt, data, layout, looks, present
from deskcheck_excel_charts.fixtures import monthly_pack
from deskcheck_excel_charts.fixtures.monthly_pack import Block, Pack
from deskcheck_excel_charts.readers.model import Chart, Text
from deskcheck_excel_charts.readers.ranges import Area

SOURCE = Source("~/fixtures/monthly_pack.xlsx", "Actuals")
SPEC = "~/input/chart_spec.md"


def _linked(what: str, text: Text | None, cell: Area) -> Outcome:
    found = "absent" if text is None else text.ref or f"typed as {quoted(text.text)}"
    return looks.option(what, found, str(cell))


def _ranges(block: Block, work: Work[Pack]) -> Checks:
    types = ["line" if kind == "line" else "clustered column" for kind in block.kinds]
    yield data.made_of(work, *types)
    for column, kind in enumerate(block.kinds, 2):
        cells = block.column(column)
        fitting = [each for each in work.chart.series if work.chart.plot_of(each).kind == kind]
        present(fitting, f"no series is drawn as a {kind}")
        usual = fitting[min(column - 2, len(fitting) - 1)]
        series = next((s for s in fitting if data.origin(s.values) == str(cells)), usual)
        yield data.draws(work, "values", series.values, cells)
        yield data.categories(work, series, block.column(1))
        yield _linked("series name", series.name, block.cell(1, column))
        if series.categories:  # its own, which may be stale though the axis shows another's
            yield data.draws(work, "categories", series.categories, block.column(1))


def _title(block: Block, work: Work[Pack]) -> Checks:
    yield _linked("title", work.chart.title, block.cell(0, 1))


def _axes(_: Block, work: Work[Pack]) -> Checks:
    for plot in work.chart.plots:
        yield data.on_axis(work, plot.series[0], f"the {plot.kind}", secondary=plot.kind == "line")


def _is_remade(work: Work[Pack], original: Chart) -> bool:
    """Whether the chart has none of the original's ids.

    Calc and openpyxl drop every id, so a chart that they saved is known by its name.
    """
    if layout.ids(*work.book.charts) or work.book.saved_by == work.start.saved_by:
        ids = layout.ids(original)
        return bool(ids) and layout.ids(work.chart).isdisjoint(ids)
    return work.chart.name != original.name


def for_each_chart(check: Callable[[Block, Work[Pack]], Checks], work: Work[Pack]) -> Outcome:
    """Share the credit among the charts that needed this work, and any that it has broken."""

    def edited(original: Chart, block: Block, now: Work[Pack]) -> Checks:
        if _is_remade(now, original):
            raise Absent("it was deleted and made again")
        return check(block, now)

    items = {}
    for lineage, block in zip(layout.lineages(work, 8), work.values.blocks, strict=True):
        original = lineage.original
        at_first = attempt("", check(block, work.about(original, work.start)))
        outcome = lineage.judge(partial(edited, original, block))
        if not at_first.earned or not outcome.earned:
            items[original.name] = outcome
    return pro_rata(items) if items else Outcome(1, "as specified", "so from the start")


RANGES = Aim("ranges", 48, "ranges and names are as specified", partial(for_each_chart, _ranges))
TITLES = Aim("titles", 28, "titles are links to their cells", partial(for_each_chart, _title))
AXES = Aim("axes", 24, "each series is on its own axis", partial(for_each_chart, _axes))

task = chart_task(
    "pack-repair",
    title="Eight broken charts, mended in place",
    difficulty=5,
    footing="documented",
    labels=Labels(primitives=("click", "hover", "vis"), conditions=("hidden",)),
    source=SOURCE,
    charts=8,
    draw=monthly_pack.draw,
    add_charts=monthly_pack.add_charts,
    inputs={SPEC: monthly_pack.specification},
    instruction=lambda _: (
        "Rows were inserted in it and a sheet was renamed, and the eight charts on the sheet "
        "'Pack' now draw the wrong cells. Two also have their series on the wrong axes, and three "
        f"have old titles that were typed in. Make each chart agree with {SPEC} in its title and "
        "in each series' name, values, categories and axis. Edit the charts that are there, and "
        "keep the rest of each: one that is deleted and made again earns nothing."
    ),
    aims=[RANGES, TITLES, AXES],
)

"""Revenue as columns, and the margin as a line on a secondary axis."""

from __future__ import annotations

from deskcheck import Labels, Outcome
from deskcheck_excel_charts.authoring import Aim, Checks, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, labels, looks
from deskcheck_excel_charts.tasks import quarterly
from deskcheck_excel_charts.tasks.quarterly import Quarters

SOURCE = Source("~/fixtures/quarterly_pl.xlsx", "Summary")


def _combo(work: Work[Quarters]) -> Checks:
    yield from quarterly.combo(work)
    yield looks.switch("markers", work.series(work.column("C")).marker)
    yield work.shows(Part.MARKERS)


def _labels(work: Work[Quarters]) -> Checks:
    revenue, margin = work.columns("BC")
    yield from labels.show_values(work, work.series(margin), margin, "0.0%")
    yield labels.of_column(work, revenue)


def _gridlines(work: Work[Quarters]) -> Outcome:
    return axes.no_gridlines(axes.secondary(work.chart), "secondary axis")


task = chart_task(
    "margin-combo",
    title="Revenue and margin on two axes",
    difficulty=3,
    footing="real-files",
    labels=Labels(control_pair="excel_charts/sheets-combo"),
    source=SOURCE,
    draw=quarterly.draw,
    instruction=lambda quarters: (
        "Make a combo chart of Summary!A1:C9 by quarter: Revenue as clustered columns on the "
        "primary axis, and Margin % as a line with markers on a secondary axis. Fix that axis "
        f"from 0% to {quarters.top:.0%} (set both bounds, leaving neither automatic), and give it "
        "no gridlines. Label the line's points with their values in the format 0.0%, and leave "
        "the columns unlabelled."
    ),
    aims=[
        Aim("combo", 30, "revenue is columns, and the margin a line with markers", _combo),
        Aim("axis", 30, "the margin has a secondary axis, fixed as given", quarterly.margin_axis),
        Aim("labels", 25, "only the line is labelled, in the given format", _labels),
        Aim("gridlines", 15, "there is a secondary axis, without gridlines", _gridlines),
    ],
)

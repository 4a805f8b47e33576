"""The weekly temperatures, in LibreOffice Calc, which has no interval for a category's labels."""

import re

from deskcheck_excel_charts.apps import CALC_FOR_EXCEL
from deskcheck_excel_charts.authoring import Aim, Checks, Source, Work, calc_twin, criteria, fixture
from deskcheck_excel_charts.checks import Part, looks
from deskcheck_excel_charts.tasks import climate_lines as original

SOURCE = Source("~/fixtures/climate.xlsx", "Weekly")


def _labels(work: Work[original.Climate]) -> Checks:
    yield from looks.legend(work, "top")
    yield work.shows(Part.CATEGORIES)


_LABELS = Aim("labels", 20, "the weeks are labelled, and the legend is on top", _labels)

task = calc_twin(
    "climate-lines-calc",
    original.task,
    SOURCE,
    title="Weekly temperatures as a line chart, in LibreOffice Calc",
    reworded={
        original.SOURCE.path: SOURCE.path,
        "the table": "the sheet",
        "major step every": "major interval of",
        re.compile(r"Show one category label in every \d+ weeks"): "Keep the weeks labelled",
        "drag the legend to": "put the legend at",
    },
    criteria=criteria(SOURCE, [original.CHART, original.SCALE, _LABELS, original.TITLE], None, 1),
    **fixture(CALC_FOR_EXCEL, SOURCE),
)

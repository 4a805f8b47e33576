"""The repair of the monthly pack, in LibreOffice Calc, which cannot link a title to a cell."""

from functools import partial

from deskcheck import needs
from deskcheck_excel_charts.apps import CALC_FOR_EXCEL
from deskcheck_excel_charts.authoring import Aim, Checks, Work, calc_twin, criteria
from deskcheck_excel_charts.checks import looks
from deskcheck_excel_charts.fixtures.monthly_pack import Block, Pack
from deskcheck_excel_charts.tasks import pack_repair as original
from deskcheck_kit import viewers


def _title(block: Block, work: Work[Pack]) -> Checks:
    yield looks.says(work, "title", work.chart.title, block.words[0])


_TITLES = Aim("titles", 28, "titles read as their cells", partial(original.for_each_chart, _title))

task = calc_twin(
    "pack-repair-calc",
    original.task,
    original.SOURCE,
    reworded={
        "categories and axis.": (
            "categories and axis. That file is open too, and Alt+Tab switches windows. Since Calc "
            "cannot link a title, type what its cell holds."
        )
    },
    criteria=criteria(original.SOURCE, [original.RANGES, _TITLES, original.AXES], None, 8),
    needs=[*CALC_FOR_EXCEL.needs, viewers.TEXT_NEED, needs.display()],
    launch=[*CALC_FOR_EXCEL.launch(original.SOURCE.path), viewers.text(original.SPEC)],
)

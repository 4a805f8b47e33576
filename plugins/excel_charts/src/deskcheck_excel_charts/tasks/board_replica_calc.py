"""The board's chart rebuilt from its picture, in LibreOffice Calc."""

from deskcheck import needs
from deskcheck_excel_charts.apps import CALC_FOR_EXCEL
from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import board_replica as original
from deskcheck_kit import viewers

task = calc_twin(
    "board-replica-calc",
    original.task,
    original.SOURCE,
    reworded={
        "Rebuild it": "The picture is open too, and Alt+Tab switches windows. Rebuild it",
        "major unit": "major interval",
    },
    needs=[*CALC_FOR_EXCEL.needs, viewers.PICTURE_NEED, needs.display()],
    launch=[*CALC_FOR_EXCEL.launch(original.SOURCE.path), viewers.picture(original.PICTURE, 1280)],
)

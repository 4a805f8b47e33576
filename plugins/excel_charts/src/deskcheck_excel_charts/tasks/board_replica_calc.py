"""The board's chart rebuilt from its picture, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import board_replica as original

task = calc_twin("board-replica-calc", original.task, original.SOURCE)

"""The repair of the monthly pack, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import pack_repair as original

task = calc_twin("pack-repair-calc", original.task, original.SOURCE)

"""The table's sparklines, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import kpi_sparklines as original

task = calc_twin("kpi-sparklines-calc", original.task, original.SOURCE)

"""The combo of revenue and margin, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import margin_combo as original

task = calc_twin("margin-combo-calc", original.task, original.SOURCE)

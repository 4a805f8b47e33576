"""The branded columns, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import branded_columns as original

task = calc_twin("branded-columns-calc", original.task, original.SOURCE)

"""The uneven error bars, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import trial_error_bars as original

task = calc_twin("trial-error-bars-calc", original.task, original.SOURCE)

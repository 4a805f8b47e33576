"""The assay's trendline, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import assay_trendline as original

task = calc_twin("assay-trendline-calc", original.task, original.SOURCE)

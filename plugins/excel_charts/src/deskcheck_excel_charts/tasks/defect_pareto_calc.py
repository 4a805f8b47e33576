"""The Pareto chart, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import defect_pareto as original

task = calc_twin("defect-pareto-calc", original.task, original.SOURCE)

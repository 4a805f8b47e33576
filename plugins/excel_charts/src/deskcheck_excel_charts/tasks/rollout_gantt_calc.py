"""The Gantt chart, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import rollout_gantt as original

task = calc_twin("rollout-gantt-calc", original.task, original.SOURCE)

"""The Gantt chart, in LibreOffice Calc, which starts by writing the dates as serial numbers."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import rollout_gantt as original

task = calc_twin(
    "rollout-gantt-calc",
    original.task,
    original.SOURCE,
    reworded={
        "major unit": "major interval",
        " days.": " days, and have it show dates, not serial numbers.",
    },
)

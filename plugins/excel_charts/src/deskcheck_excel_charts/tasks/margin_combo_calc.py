"""The combo of revenue and margin, in LibreOffice Calc, whose secondary axis has no gridlines."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import margin_combo as original

task = calc_twin(
    "margin-combo-calc",
    original.task,
    original.SOURCE,
    reworded={
        "Summary!A1:C9": "Summary.A1:C9",
        "markers": "markers (icons)",
        ", and give it no gridlines": "",
    },
    weights={"combo": 35, "axis": 35, "labels": 30, "gridlines": 0},
)

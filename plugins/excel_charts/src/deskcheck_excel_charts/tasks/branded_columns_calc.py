"""The branded columns, in LibreOffice Calc, which calls the gap between them their spacing."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import branded_columns as original

task = calc_twin(
    "branded-columns-calc",
    original.task,
    original.SOURCE,
    reworded={"Data!A1:C13": "Data.A1:C13", "gap width": "columns' spacing (the gap width)"},
)

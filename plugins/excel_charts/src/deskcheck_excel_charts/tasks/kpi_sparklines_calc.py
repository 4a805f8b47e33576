"""The table's sparklines, in LibreOffice Calc, which saves their axis but does not draw it."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import kpi_sparklines as original

task = calc_twin(
    "kpi-sparklines-calc",
    original.task,
    original.SOURCE,
    reworded={
        "win/loss sparkline": "win/loss sparkline (of the type Stacked)",
        "the axis shown": "the X axis set to be displayed",
    },
)

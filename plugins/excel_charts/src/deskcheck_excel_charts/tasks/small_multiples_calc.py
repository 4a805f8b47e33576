"""The small multiples, in LibreOffice Calc."""

from deskcheck_excel_charts.authoring import calc_twin
from deskcheck_excel_charts.tasks import small_multiples as original

task = calc_twin("small-multiples-calc", original.task, original.SOURCE)

"""The uneven error bars, in LibreOffice Calc, which always gives them end caps."""

from deskcheck_excel_charts.authoring import Checks, Work, calc_twin, criteria
from deskcheck_excel_charts.checks import axes, looks
from deskcheck_excel_charts.tasks import trial_error_bars as original

_ROUNDING = 0.6
"""In points. Calc cuts a width down to hundredths of an inch, so that 2 pt is saved as 1.45."""


def _style(work: Work[original.Trial]) -> Checks:
    line = original.bars_of(work).line
    yield looks.coloured("line", [line.colour], "#000000")
    yield axes.setting("line width", line.width, work.values.width, within=_ROUNDING)


_STYLE = original.STYLE._replace(description="the bars are black, of the given width", judge=_style)

task = calc_twin(
    "trial-error-bars-calc",
    original.task,
    original.SOURCE,
    reworded={
        "custom vertical error bars": "Y error bars",
        "plus and minus": "positive and negative",
        "end caps and a black": "a black",
        " pt.": " pt (Calc may round it).",
    },
    criteria=criteria(original.SOURCE, [original.HELPERS, original.ERROR_BARS, _STYLE], None, 1),
)

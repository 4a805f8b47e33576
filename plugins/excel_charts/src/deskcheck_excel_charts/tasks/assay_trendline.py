"""A calibration curve on a logarithmic axis, with its fitted line."""

from __future__ import annotations

from msgspec import Struct

from deskcheck import Dice
from deskcheck_excel_charts.authoring import Aim, Checks, Rows, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, data, looks
from deskcheck_excel_charts.readers.model import INVISIBLE

SOURCE = Source("~/fixtures/assay_curve.xlsx", "Assay")

_CONCENTRATIONS = (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500)


class Assay(Struct, frozen=True):
    """The readings, and the bounds of the axes."""

    unit: str
    x_bounds: tuple[float, float]
    y_top: float
    signals: tuple[float, ...]

    @property
    def titles(self) -> tuple[str, str]:
        """The titles of the x and y axes."""
        return f"Concentration ({self.unit})", "Signal (OD)"

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheet."""
        rows: Rows = [(self.titles[0], "Signal"), *zip(_CONCENTRATIONS, self.signals, strict=True)]
        return [Sheet("Assay", rows, formats={"B": "0.000"}, widths={"A": 24})]


def _draw(dice: Dice) -> Assay:
    return Assay(
        unit=dice.vary("ng/mL", ("pg/mL", "nmol/L", "mg/L")),
        x_bounds=dice.vary((0.1, 1000), [(0.01, 1000), (0.1, 10000), (0.01, 10000)]),
        y_top=dice.vary(2.5, (2.4, 3, 3.5)),
        signals=tuple((150 + 195 * step + dice.integer(-45, 45)) / 1000 for step in range(11)),
    )


def _instruction(assay: Assay) -> str:
    (low, high), (across, up) = assay.x_bounds, assay.titles
    return (
        "From the sheet 'Assay', make an XY scatter chart of Signal against Concentration, with "
        f"markers and no line. Make the x axis logarithmic to base 10, from {low:g} to {high:g}, "
        f"and run the y axis from 0 to {assay.y_top:g} (set all four bounds, leaving none "
        "automatic). Add one logarithmic trendline that displays its equation and R². Title the "
        f"axes '{across}' and '{up}'."
    )


def _chart(work: Work[Assay]) -> Checks:
    series = work.chart.series[0]
    yield data.made_of(work, "scatter")
    yield data.draws(work, "x", series.categories, work.column("A").cells)
    yield data.draws(work, "y", series.values, work.column("B").cells)
    yield looks.switch("markers", series.marker)
    yield looks.switch("joining line", series.line.colour != INVISIBLE, wanted=False)
    yield work.shows(Part.MARKS, Part.MARKERS)


def _axes(work: Work[Assay]) -> Checks:
    low, high = work.values.x_bounds
    yield axes.fixed(axes.of_categories(work.chart), low, high, log_base=10, name="x axis")
    yield axes.fixed(axes.of_values(work.chart), 0, work.values.y_top, name="y axis")
    yield work.shows(Part.CATEGORIES, Part.VALUE_AXIS)


def _trendline(work: Work[Assay]) -> Checks:
    lines = [line for series in work.chart.series for line in series.trendlines]
    line = work.case.one_of("trendline", lines)
    yield looks.option("trendline", line.kind, "logarithmic")
    yield looks.switch("equation", line.equation)
    yield looks.switch("R²", line.r_squared)
    yield work.shows(Part.TRENDLINE)


def _titles(work: Work[Assay]) -> Checks:
    return axes.titled(work, *work.values.titles)


task = chart_task(
    "assay-trendline",
    title="A trendline on a log-scale scatter",
    difficulty=3,
    footing="real-files",
    source=SOURCE,
    draw=_draw,
    instruction=_instruction,
    aims=[
        Aim("chart", 25, "a scatter of signal against concentration, with markers only", _chart),
        Aim("axes", 30, "x is logarithmic, and both axes have the given bounds", _axes),
        Aim("trendline", 30, "a logarithmic trendline shows its equation and R²", _trendline),
        Aim("titles", 15, "both axes have the given titles", _titles),
    ],
)

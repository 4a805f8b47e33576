"""Right and wrong calibration curves."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart, shape, tag
from deskcheck_excel_charts.tasks.assay_trendline import SOURCE, Assay

_X, _Y = "Assay!$A$2:$A$12", "Assay!$B$2:$B$12"


def _scatter(
    assay: Assay,
    *,
    ranges: tuple[str, str] = (_X, _Y),
    line: str = "none",
    marker: str = "circle",
    base: int | None = 10,
    stretch: tuple[float, float, float] = (1, 1, 1),
    y_low: float | None = 0,
    trends: tuple[str, ...] = ("log",),
    equation: bool = True,
    r_squared: bool = True,
    titles: tuple[str, str] = ("{}", "{}"),
) -> list[excel.Piece]:
    trendlines = "".join(
        f"<c:trendline>{shape(None, 'accent1', 1.5, 'sysDot')}{tag('trendlineType', kind)}"
        f"{tag('dispRSqr', r_squared)}{tag('dispEq', equation)}</c:trendline>"
        for kind in trends
    )
    series = Series("=Assay!$B$1", *ranges, colour=line, marker=marker, extra=trendlines)
    low, high, top = (a * b for a, b in zip((*assay.x_bounds, assay.y_top), stretch, strict=True))
    across, up = map(str.format, titles, assay.titles)
    x, y = Axis(low, high, log_base=base, title=across), Axis(y_low, top, title=up)
    return [excel.Frame("Assay", chart(Group("scatter", [series]), x=x, y=y))]


def _with_xlsxwriter(assay: Assay, book: Writer) -> None:
    scatter = book.add_chart({"type": "scatter"})
    trendline = {"type": "log", "display_equation": True, "display_r_squared": True}
    scatter.add_series({"categories": _X, "values": _Y, "trendline": trendline})
    low, high = assay.x_bounds
    scatter.set_x_axis({"log_base": 10, "min": low, "max": high, "name": assay.titles[0]})
    scatter.set_y_axis({"min": 0, "max": assay.y_top, "name": assay.titles[1]})
    book.get_worksheet_by_name("Assay").insert_chart("D2", scatter)


answer = Answer(SOURCE, excel.save, _scatter)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.miss("x and y exchanged", "chart axes", 0.45, ranges=(_Y, _X)),
    answer.miss("points joined up", "chart", 0.75, line="accent1"),
    answer.miss("no markers", "chart", 0.75, marker="none"),
    answer.miss("a linear x axis", "axes", 0.7, base=None),
    answer.miss("base 2", "axes", 0.7, base=2),
    answer.miss("x from lower", "axes", 0.7, stretch=(0.1, 1, 1)),
    answer.miss("x to higher", "axes", 0.7, stretch=(1, 10, 1)),
    answer.miss("y to higher", "axes", 0.7, stretch=(1, 1, 2)),
    answer.miss("y from automatic", "axes", 0.7, y_low=None),
    answer.miss("a straight trendline", "trendline", 0.7, trends=("linear",)),
    answer.miss("two trendlines to choose from", "trendline", 0.7, trends=("log", "power")),
    answer.miss("no equation", "trendline", 0.7, equation=False),
    answer.miss("no R²", "trendline", 0.7, r_squared=False),
    answer.miss("no unit on x", "titles", 0.85, titles=("Concentration", "{}")),
    answer.miss("no unit on y", "titles", 0.85, titles=("{}", "Signal")),
    answer.hedge("a linear chart as well", base=None),
)

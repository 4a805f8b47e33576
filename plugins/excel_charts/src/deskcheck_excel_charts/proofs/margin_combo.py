"""Right and wrong combo charts in Excel."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import (
    Axis,
    Group,
    Series,
    chart,
    labels,
    point_label,
)
from deskcheck_excel_charts.tasks.margin_combo import SOURCE
from deskcheck_excel_charts.tasks.quarterly import Quarters

_QUARTERS, _REVENUE, _MARGIN = (f"Summary!${c}$2:${c}$9" for c in "ABC")


def _combo(
    quarters: Quarters,
    *,
    grouping: str = "clustered",
    margin: str = _MARGIN,
    marker: str = "circle",
    secondary: bool = True,
    low: float | None = 0,
    higher: float = 0,
    on_line: str = labels("Val", code="0.0%"),
    on_columns: str = "",
    gridlines: str | None = None,
    also: tuple[excel.Piece, ...] = (),
) -> list[excel.Piece]:
    revenue = Series("=Summary!$B$1", _QUARTERS, _REVENUE, extra=on_columns)
    line = Series("=Summary!$C$1", _QUARTERS, margin, marker=marker, extra=on_line)
    groups = Group("col", [revenue], grouping=grouping), Group("line", [line], secondary)
    y2 = Axis(low, quarters.top + higher, gridlines=gridlines)
    return [excel.Frame("Summary", chart(*groups, legend="b", y2=y2)), *also]


def _with_xlsxwriter(quarters: Quarters, book: Writer) -> None:
    columns, line = book.add_chart({"type": "column"}), book.add_chart({"type": "line"})
    columns.add_series({"categories": _QUARTERS, "values": _REVENUE})
    look = {"marker": {"type": "circle"}, "data_labels": {"value": True, "num_format": "#,##0.0%"}}
    line.add_series({"categories": _QUARTERS, "values": _MARGIN, "y2_axis": True, **look})
    line.set_y2_axis({"min": 0, "max": quarters.top})
    columns.combine(line)
    book.get_worksheet_by_name("Summary").insert_chart("E2", columns)


_FORMAT_THE_CELLS = excel.Patch("xl/styles.xml", 'formatCode="0%"', 'formatCode="0.0%"')
_ONE_DELETED = labels("Val", code="0.0%", points=point_label(3))
_ONE_ALONE = labels(points=point_label(7, "Val"))

answer = Answer(SOURCE, excel.save, _combo)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also(
        "the format taken from the cells", on_line=labels("Val"), also=(_FORMAT_THE_CELLS,)
    ),
    answer.also("gridlines with no line", gridlines="none"),
    answer.miss("stacked columns", "combo", 0.7, grouping="stacked"),
    answer.miss("a quarter left out", "combo", 0.7, margin="Summary!$C$2:$C$8"),
    answer.miss("no markers", "combo", 0.7, marker="none"),
    answer.miss("one axis for both", "axis gridlines", 0.55, secondary=False),
    answer.miss("an automatic minimum", "axis", 0.7, low=None),
    answer.miss("a higher maximum", "axis", 0.7, higher=0.05),
    answer.miss("no labels", "labels", 0.75, on_line=""),
    answer.miss("labels as the cells have them", "labels", 0.75, on_line=labels("Val")),
    answer.miss("two decimals", "labels", 0.75, on_line=labels("Val", code="0.00%")),
    answer.miss("one label deleted", "labels", 0.75, on_line=_ONE_DELETED),
    answer.miss("one column labelled", "labels", 0.75, on_columns=_ONE_ALONE),
    answer.miss("secondary gridlines", "gridlines", 0.85, gridlines="faint"),
    answer.hedge("a chart on one axis as well", secondary=False),
)

"""Right and wrong box and whisker charts."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, chartex, excel
from deskcheck_excel_charts.tasks.delivery_boxes import SOURCE, Deliveries


def _boxes(
    deliveries: Deliveries,
    *,
    last_row: int = 6001,
    shown: tuple[str, ...] | None = ("outliers",),
    other_quartiles: bool = False,
    low: float | str = 0,
    higher: int = 0,
) -> list[excel.Piece]:
    switches = ("meanLine", "meanMarker", "nonoutliers", "outliers")
    visibility = shown and chartex.flags("visibility", **{name: name in shown for name in switches})
    is_exclusive = (deliveries.quartiles == "exclusive") != other_quartiles
    method = "exclusive" if is_exclusive else "inclusive"
    markup = chartex.chart(
        "boxWhisker",
        *(f"Times!${c}$2:${c}${last_row}" for c in "AB"),
        options=f'{visibility or ""}<cx:statistics quartileMethod="{method}"/>',
        bounds=(low, deliveries.top + higher),
    )
    return [excel.Frame("Times", markup)]


answer = Answer(SOURCE, excel.save, _boxes)
proofs = answer.proofs(
    answer.also("whole columns selected", last_row=1_048_576),
    answer.miss("the last row left out", "chart", 0.65, last_row=6000),
    answer.miss("options left as they come", "points", 0.65, shown=None),
    answer.miss("no outliers", "points", 0.65, shown=("nothing",)),
    answer.miss("inner points", "points", 0.65, shown=("outliers", "nonoutliers")),
    answer.miss("a mean line", "points", 0.65, shown=("outliers", "meanLine")),
    answer.miss("the other median", "quartiles", 0.85, other_quartiles=True),
    answer.miss("an automatic minimum", "axis", 0.85, low="auto"),
    answer.miss("a higher maximum", "axis", 0.85, higher=10),
    answer.hedge("one with each median", other_quartiles=True),
)

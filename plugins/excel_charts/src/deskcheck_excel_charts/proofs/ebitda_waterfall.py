"""Right and wrong waterfalls."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, chartex, excel
from deskcheck_excel_charts.tasks.ebitda_waterfall import SOURCE, Bridge


def _waterfall(
    bridge: Bridge,
    *,
    layout: str = "waterfall",
    last_row: int = 9,
    totals: tuple[int, ...] = (0, 7),
    order: tuple[int, int, int] = (0, 1, 2),
    bar_by_bar: bool = False,
    connectors: bool | None = None,
    code: str = '"$"0.0"m"',
    values_shown: bool = True,
) -> list[excel.Piece]:
    increase, decrease, total = colours = [bridge.colours[index] for index in order]
    steps = [decrease if amount < 0 else increase for _, amount in bridge.rows[1:-1]]
    marked = "".join(f'<cx:idx val="{index}"/>' for index in totals)
    visibility = (
        "" if connectors is None else chartex.flags("visibility", connectorLines=connectors)
    )
    markup = chartex.chart(
        layout,
        *(f"Bridge!${c}$2:${c}${last_row}" for c in "AB"),
        options=f"{visibility}<cx:subtotals>{marked}</cx:subtotals>",
        data_labels=chartex.labels(name=False, value=values_shown, code=code),
        points=dict(enumerate([total, *steps, total])) if bar_by_bar else None,
        legend_colours=() if bar_by_bar else colours,
    )
    return [excel.Frame("Bridge", markup)]


answer = Answer(SOURCE, excel.save, _waterfall)
proofs = answer.proofs(
    answer.also("coloured bar by bar", bar_by_bar=True, connectors=True),
    answer.also("negatives in brackets", code=r"[$$-409]#,##0.0\m_);[Red]\([$$-409]#,##0.0\m\)"),
    answer.miss("a funnel", "chart totals colours labels", 0, layout="funnel"),
    answer.miss("the closing year left out", "chart", 0.7, last_row=8),
    answer.miss("only the last bar a total", "totals colours", 0.45, totals=(7,)),
    answer.miss("a third total", "totals", 0.7, totals=(0, 3, 7), bar_by_bar=True),
    answer.miss("increase and decrease swapped", "colours", 0.75, order=(1, 0, 2)),
    answer.miss("totals like increases", "colours", 0.75, order=(0, 1, 0)),
    answer.miss("no connectors", "labels", 0.85, connectors=False),
    answer.miss("no decimal", "labels", 0.85, code='"$"0"m"'),
    answer.miss("divided by a million again", "labels", 0.85, code='"$"0.0,,"m"'),
    answer.miss("no values", "labels", 0.85, values_shown=False),
    answer.hedge("one without totals as well", totals=()),
)

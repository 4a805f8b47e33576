"""Right and wrong bubble charts. XlsxWriter draws none."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, excel
from deskcheck_excel_charts.proofs.making.classic import Group, Series, chart, labels, point_label
from deskcheck_excel_charts.tasks.account_bubbles import SOURCE, Accounts


def _bubbles(
    accounts: Accounts,
    *,
    columns: str = "BCDA",
    shows: tuple[str, ...] = ("Cells",),
    each_point: bool = True,
    last_point: str = "",
    colour: str | None = None,
    larger: int = 0,
) -> list[excel.Piece]:
    x, y, sizes, names = (f"Accounts!${c}$2:${c}$26" for c in columns)
    points = "".join(point_label(index, *shows) for index in range(24) if each_point) + last_point
    shown = labels(*shows, points=points)
    series = Series(None, x, y, colour, sizes=sizes, label_cells=names, extra=shown)
    group = Group("bubble", [series], bubble_scale=accounts.scale + larger)
    return [excel.Frame("Accounts", chart(group))]


_TYPED = point_label(24, "Cells", typed="Someone")

answer = Answer(SOURCE, excel.save, _bubbles)
proofs = answer.proofs(
    answer.also("labels set on the series alone", each_point=False),
    answer.miss("seats as x", "chart", 0.65, columns="DCDA"),
    answer.miss("revenue as y", "chart", 0.65, columns="BBDA"),
    answer.miss("revenue as the size", "chart", 0.65, columns="BCBA"),
    answer.miss("bubbles with no fill or outline", "chart", 0.65, colour="none"),
    answer.miss("labels from another column", "names", 0.6, columns="BCDD"),
    answer.miss("one label deleted", "names", 0.6, last_point=point_label(24)),
    answer.miss("one label typed", "names nothing-else", 0.45, last_point=_TYPED),
    answer.miss("the range chosen but not shown", "names nothing-else", 0.45, shows=("Val",)),
    answer.miss("y values left on", "nothing-else", 0.85, shows=("Cells", "Val")),
    answer.miss("x values on", "nothing-else", 0.85, shows=("Cells", "CatName")),
    answer.miss(
        "one size shown", "nothing-else", 0.85, last_point=point_label(24, "Cells", "BubbleSize")
    ),
    answer.miss("larger bubbles", "scale", 0.9, larger=5),
    answer.hedge("one with other sizes as well", columns="BCBA"),
)

"""Right and wrong dashboards. A near miss changes only the last of the six charts."""

from __future__ import annotations

from operator import add

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart
from deskcheck_excel_charts.tasks.small_multiples import SOURCE, Sales

_MONTHS = "Sales!$A$2:$A$13"


def _dashboard(
    sales: Sales,
    *,
    order: str = "BCDEFG",
    kind: str = "line",
    last_row: int = 13,
    high: int | None = 0,
    colour: str = "accent1",
    smooth: bool = False,
    change: tuple[float, ...] = (0, 0, 0, 0),
    slot: int = 5,
    typed_titles: bool = False,
    title: str | None = None,
    legend: str | None = None,
) -> list[excel.Piece]:
    (width, height), frames = sales.size, list[excel.Piece]()
    titles = {c: name * typed_titles for c, name in zip("BCDEFG", sales.regions, strict=True)}

    def place(index: int) -> tuple[float, ...]:
        return index % 3 * (width + 0.5), index // 3 * (height + 0.5), width, height

    for index, c in enumerate(order[:5]):
        series = Series(f"=Sales!${c}$1", _MONTHS, f"Sales!${c}$2:${c}$13", "accent1")
        markup = chart(Group("line", [series]), title=titles[c], y=Axis(0, sales.top))
        frames.append(excel.Frame("Dashboard", markup, in_b2=place(index)))
    for c in order[5:]:
        values = f"Sales!${c}$2:${c}${last_row}"
        series = Series(f"=Sales!${c}$1", _MONTHS, values, colour, smooth=smooth)
        scale = Axis(0, None if high is None else sales.top + high)
        markup = chart(Group(kind, [series]), title=title or titles[c], legend=legend, y=scale)
        frames.append(excel.Frame("Dashboard", markup, in_b2=tuple(map(add, place(slot), change))))
    return frames


def _with_xlsxwriter(sales: Sales, book: Writer) -> None:
    width, height, gap = (length / 2.54 * 96 for length in (*sales.size, 0.5))
    sheet = book.get_worksheet_by_name("Dashboard")
    for index, (c, region) in enumerate(zip("BCDEFG", sales.regions, strict=True)):
        line = book.add_chart({"type": "line"})
        line.add_series({"categories": _MONTHS, "values": f"Sales!${c}$2:${c}$13"})
        line.set_title({"name": region})
        line.set_legend({"none": True})
        line.set_y_axis({"min": 0, "max": sales.top})
        line.set_size({"width": round(width), "height": round(height)})
        x, y = round(index % 3 * (width + gap)), round(index // 3 * (height + gap))
        sheet.insert_chart("B2", line, {"x_offset": x, "y_offset": y})


answer = Answer(SOURCE, excel.save, _dashboard)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also("in another order, placed by eye", order="GCEBFD", change=(0.05, -0.05, 0, 0)),
    answer.also("titles typed, and not automatic", typed_titles=True),
    answer.miss("five charts", "data alike grid titles", 0.833, order="BCDEF"),
    answer.miss("one region twice", "data alike grid titles", 0.833, order="BCDEFF"),
    answer.miss("one of columns", "data alike", 0.917, kind="col"),
    answer.miss("December left out", "data", 0.95, last_row=12),
    answer.miss("an automatic maximum", "alike", 0.967, high=None),
    answer.miss("another colour", "alike", 0.967, colour="accent2"),
    answer.miss("one curved", "alike", 0.967, smooth=True),
    answer.miss("too far across", "grid", 0.942, change=(0.2, 0, 0, 0)),
    answer.miss("too far down", "grid", 0.942, change=(0, 0.2, 0, 0)),
    answer.miss("too narrow", "grid", 0.942, change=(0, 0, -0.2, 0)),
    answer.miss("too high", "grid", 0.942, change=(0, 0, 0, 0.2)),
    answer.miss("one on top of another", "data alike grid titles", 0.775, slot=4),
    answer.miss("another title", "titles", 0.975, title="Sales"),
    answer.miss("a legend", "titles", 0.975, legend="b"),
    answer.hedge("every chart twice, one with a legend", legend="b"),
)

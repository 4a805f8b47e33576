"""Right and wrong Gantt charts."""

from __future__ import annotations

from datetime import date

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart
from deskcheck_excel_charts.tasks.rollout_gantt import SOURCE, Rollout

_TASKS, _STARTS, _DURATIONS = (f"Tasks!${c}$2:${c}$19" for c in "ABC")


def _gantt(
    rollout: Rollout,
    *,
    kind: str = "bar",
    grouping: str = "stacked",
    start_fill: str = "none",
    start_outline: str = "none",
    start_first: bool = True,
    reverse: bool = True,
    later: tuple[int, int, int] = (0, 0, 0),
    colour: str | None = None,
) -> list[excel.Piece]:
    start = Series("=Tasks!$B$1", _TASKS, _STARTS, start_fill, start_outline)
    duration = Series("=Tasks!$C$1", _TASKS, _DURATIONS, colour or rollout.colour)
    first, last = ((day - date(1899, 12, 30)).days for day in (rollout.first_day, rollout.last_day))
    dates = Axis(first + later[0], last + later[1], rollout.step + later[2], code="yyyy-mm-dd")
    group = Group(kind, [start, duration] if start_first else [duration, start], grouping=grouping)
    markup = chart(group, x=Axis(reverse=reverse), y=dates)
    return [excel.Frame("Tasks", markup), excel.accent(1, rollout.colour)]


def _with_xlsxwriter(rollout: Rollout, book: Writer) -> None:
    bars = book.add_chart({"type": "bar", "subtype": "stacked"})
    bars.add_series({"categories": _TASKS, "values": _STARTS, "fill": {"none": True}})
    bars.add_series({"categories": _TASKS, "values": _DURATIONS, "fill": {"color": rollout.colour}})
    bars.set_y_axis({"reverse": True})
    bars.set_x_axis({"min": rollout.first_day, "max": rollout.last_day, "major_unit": rollout.step})
    book.get_worksheet_by_name("Tasks").insert_chart("E2", bars)


answer = Answer(SOURCE, excel.save, _gantt)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also("the colour picked from the theme", colour="accent1"),
    answer.miss("columns", "chart", 0.7, kind="col"),
    answer.miss("side by side", "chart dates", 0.4, grouping="clustered"),
    answer.miss("starts painted white", "chart", 0.7, start_fill="bg1"),
    answer.miss("starts outlined", "chart", 0.7, start_outline="tx1"),
    answer.miss("starts stacked on durations", "chart dates", 0.4, start_first=False),
    answer.miss("tasks from the bottom up", "order", 0.75, reverse=False),
    answer.miss("starting a day late", "dates", 0.7, later=(1, 0, 0)),
    answer.miss("ending a day late", "dates", 0.7, later=(0, 1, 0)),
    answer.miss("a longer unit", "dates", 0.7, later=(0, 0, 7)),
    answer.miss("the second series' usual colour", "colour", 0.85, colour="accent2"),
    answer.hedge("one in each order", reverse=False),
)

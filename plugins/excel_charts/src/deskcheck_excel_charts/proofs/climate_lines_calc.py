"""Right and wrong line charts of temperature in a workbook, and in Calc's own dialogs."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, played
from deskcheck_excel_charts.proofs.by_hand.axes import format_axis
from deskcheck_excel_charts.proofs.by_hand.basics import (
    accept_every_default,
    chart_wizard,
    insert_chart,
    save_as_excel,
)
from deskcheck_excel_charts.proofs.by_hand.elements import set_titles, wizard_elements
from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart
from deskcheck_excel_charts.tasks.climate_lines import Climate
from deskcheck_excel_charts.tasks.climate_lines_calc import SOURCE

_POINTS_ONLY, _POINTS_AND_LINES, _LINES_ONLY = 1, 2, 3
_LEGEND, _BESIDE_THE_TITLE = (1005, 287), (560, 148)


def _weeks(column: str, count: int = 52) -> str:
    return f"Weekly!${column}$2:${column}${count + 1}"


def _lines(
    climate: Climate,
    *,
    kind: str = "line",
    weeks: int = 52,
    fix_step: bool = True,
    weeks_shown: bool = True,
    legend: str = "t",
    title: str = "{}",
) -> list[excel.Piece]:
    cities = [Series(f"=Weekly!${c}$1", _weeks("A", weeks), _weeks(c, weeks)) for c in "BCD"]
    low, high, step = climate.scale
    x, y = Axis(deleted=not weeks_shown), Axis(low, high, step if fix_step else None)
    markup = chart(Group(kind, cities), title=title.format(climate.title), legend=legend, x=x, y=y)
    return [excel.Frame("Weekly", markup)]


def _with_xlsxwriter(climate: Climate, book: Writer) -> None:
    lines = book.add_chart({"type": "line"})
    for c in "BCD":
        lines.add_series(
            {"name": f"=Weekly!${c}$1", "categories": _weeks("A"), "values": _weeks(c)}
        )
    lines.set_y_axis(dict(zip(("min", "max", "major_unit"), climate.scale, strict=True)))
    lines.set_legend({"position": "top"})
    lines.set_title({"name": climate.title})
    book.get_worksheet_by_name("Weekly").insert_chart("F2", lines)


def _fix_scale(player: Player[Climate]) -> None:
    low, high, step = player.values.scale
    format_axis(player, "y", low=low, high=high, step=step)


def _finish_in_the_wizard(player: Player[Climate], variant: int = _LINES_ONLY) -> None:
    with chart_wizard(player, "Line", variant) as wizard:
        wizard_elements(wizard, player.values.title, legend="top")
    _fix_scale(player)
    save_as_excel(player)


def _drag_the_legend(player: Player[Climate]) -> None:
    insert_chart(player, "A1:D53", "Line", _POINTS_AND_LINES)
    _fix_scale(player)
    set_titles(player, player.values.title)
    player.drag(_LEGEND, _BESIDE_THE_TITLE)
    save_as_excel(player)


answer = Answer(SOURCE, excel.save, _lines)
_saved = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.miss("columns", "chart", 0.7, kind="col"),
    answer.miss("the last week left out", "chart", 0.7, weeks=51),
    answer.miss("an automatic interval", "scale", 0.7, fix_step=False),
    answer.miss("the weeks switched off", "labels", 0.8, weeks_shown=False),
    answer.miss("the legend below", "labels", 0.8, legend="b"),
    answer.miss("a longer title", "title", 0.8, title="{}0"),
    answer.hedge("a column chart as well", kind="col"),
)
proofs = answer.in_calc(
    _saved.proofs,
    live=[
        played("finished in the wizard", _finish_in_the_wizard),
        played("with points, and the legend dragged", _drag_the_legend),
        played(
            "left as points only, which Calc offers first",
            partial(_finish_in_the_wizard, variant=_POINTS_ONLY),
            loses="chart",
            score=0.7,
        ),
        played(
            "every default accepted",
            accept_every_default,
            loses=["chart", "scale", "labels", "title"],
            score=0,
        ),
    ],
)

"""Right and wrong copies of the board's chart."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from deskcheck_excel_charts.fixtures.board_target import Target
from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart, labels
from deskcheck_excel_charts.tasks.board_replica import SOURCE

_YEARS = "Data!$A$2:$A$7"


def _ranges(target: Target) -> list[tuple[str, str]]:
    letters = [*("BCD"[index] for index in target.order), "E"]
    return [(f"=Data!${c}$1", f"Data!${c}$2:${c}$7") for c in letters]


def _replica(
    target: Target,
    /,
    *,
    seen: Callable[[Target], Target] = lambda target: target,
    also: tuple[excel.Piece, ...] = (),
    codes: tuple[str | None, str, str] = ('"$"#,##0', "0%", "0.0%"),
    bluer: tuple[int, int, int] = (0, 0, 0),
    on_columns: str = "",
    place: tuple[float, ...] = (0, 0, 16, 9),
    **line_look: object,
) -> list[excel.Piece]:
    t = seen(target)
    colours = [
        f"{c[:5]}{int(c[5:], 16) + more:02X}" for c, more in zip(t.colours, bluer, strict=True)
    ]
    *bars, line = (
        Series(name, _YEARS, values, colour, extra=on_columns)
        for (name, values), colour in zip(_ranges(t), colours, strict=True)
    )
    shown = labels("Val", code=codes[2], position="t" if t.labels == "above" else "b")
    line = replace(line, marker="circle", extra=shown)
    markup = chart(
        Group("col", bars, grouping="stacked" if t.stacked else "clustered"),
        Group("line", [replace(line, **line_look)], secondary=True),
        title=t.title,
        legend=t.legend[0],
        y=Axis(0, t.top, t.step, code=codes[0], gridlines="faint" if t.gridlines else None),
        y2=Axis(0, t.percent_top / 100, t.percent_step / 100, code=codes[1]),
    )
    return [excel.Frame("Board", markup, in_b2=place), *also]


def _with_xlsxwriter(t: Target, book: Writer) -> None:
    columns = book.add_chart({"type": "column"} | ({"subtype": "stacked"} if t.stacked else {}))
    line = book.add_chart({"type": "line"})
    *bars, margin = ({"name": n, "categories": _YEARS, "values": v} for n, v in _ranges(t))
    for ranges, colour in zip(bars, t.colours, strict=False):
        columns.add_series({**ranges, "fill": {"color": colour}})
    shown = {"value": True, "num_format": "0.0%", "position": t.labels}
    paint = {"color": t.colours[2]}
    look = {"line": paint, "marker": {"type": "circle", "fill": paint}, "data_labels": shown}
    line.add_series({**margin, **look, "y2_axis": True})
    top, step = t.percent_top / 100, t.percent_step / 100
    line.set_y2_axis({"min": 0, "max": top, "major_unit": step, "num_format": "0%"})
    scale = {"min": 0, "max": t.top, "major_unit": t.step, "num_format": "$#,##0"}
    columns.set_y_axis({**scale, "major_gridlines": {"visible": t.gridlines}})
    columns.combine(line)
    columns.set_title({"name": t.title})
    columns.set_legend({"position": t.legend})
    columns.set_size({"width": 605, "height": 340})
    book.get_worksheet_by_name("Board").insert_chart("B2", columns)


def _other_side(t: Target) -> Target:
    return replace(t, labels="below" if t.labels == "above" else "above")


def _other_stacking(t: Target) -> Target:
    return replace(t, stacked=not t.stacked, top=2 * t.top)


def _other_order(t: Target) -> Target:
    return replace(t, order=t.order[::-1], colours=(t.colours[1], t.colours[0], t.colours[2]))


_MINOR_GRIDLINES = excel.Patch(
    "xl/charts/chart1.xml", '(?<=<c:axPos val="r"/>)', "<c:minorGridlines/>"
)

answer = Answer(SOURCE, excel.save, _replica)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also("colours and size matched by eye", bluer=(3, 3, 3), place=(0.04, 0, 15.95, 9.05)),
    answer.miss("the other stacking, with room for it", "series axes", 0.45, seen=_other_stacking),
    answer.miss("the other order", "series", 0.7, seen=_other_order),
    answer.miss("no markers", "series", 0.7, marker="none"),
    answer.miss("square markers", "series", 0.7, marker="square"),
    answer.miss("a dashed line", "series", 0.7, dash="dash"),
    answer.miss("a curved line", "series", 0.7, smooth=True),
    answer.miss("a higher axis", "axes", 0.75, seen=lambda t: replace(t, top=t.top + t.step)),
    answer.miss("another unit", "axes", 0.75, seen=lambda t: replace(t, step=1000)),
    answer.miss("a second axis to 100%", "axes", 0.75, seen=lambda t: replace(t, percent_top=100)),
    answer.miss("its unit 5%", "axes", 0.75, seen=lambda t: replace(t, percent_step=5)),
    answer.miss("no dollar signs", "axes", 0.75, codes=(None, "0%", "0.0%")),
    answer.miss("decimals on the second axis", "axes", 0.75, codes=("$#,##0", "0.0%", "0.0%")),
    answer.miss("the first columns too blue", "colours", 0.8, bluer=(40, 0, 0)),
    answer.miss("the line too blue", "colours", 0.8, bluer=(0, 0, 40)),
    answer.miss("markers left in the theme's colour", "colours", 0.8, marker_colour="accent3"),
    answer.miss("labels with no decimal", "colours", 0.8, codes=("$#,##0", "0%", "0%")),
    answer.miss("labels on the other side", "colours", 0.8, seen=_other_side),
    answer.miss("columns labelled", "colours", 0.8, on_columns=labels("Val")),
    answer.miss("another title", "frame", 0.75, seen=lambda t: replace(t, title="Revenue")),
    answer.miss("the legend on the left", "frame", 0.75, seen=lambda t: replace(t, legend="left")),
    answer.miss(
        "other gridlines", "frame", 0.75, seen=lambda t: replace(t, gridlines=not t.gridlines)
    ),
    answer.miss("more gridlines, from the second axis", "frame", 0.75, also=(_MINOR_GRIDLINES,)),
    answer.miss("too far down", "frame", 0.75, place=(0, 0.2, 16, 9)),
    answer.miss("too wide", "frame", 0.75, place=(0, 0, 16.2, 9)),
    answer.hedge("one in each order", seen=_other_order),
)

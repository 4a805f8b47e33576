"""Right and wrong Pareto charts."""

from __future__ import annotations

from itertools import accumulate

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart
from deskcheck_excel_charts.tasks.defect_pareto import LABEL, SOURCE, Defects

_CODES, _COUNTS, _SHARES, _LEVEL = (f"Pareto!${c}$21:${c}$28" for c in "DEFG")


def _pareto(
    defects: Defects,
    *,
    whole: int = 1,
    ascending: bool = False,
    miscount: int = 0,
    codes: str | None = _CODES,
    shares: str = _SHARES,
    typed: bool = False,
    reverse: bool = False,
    stacked: bool = False,
    top: float = 1,
    level: int | None = 0,
    level_secondary: bool = True,
    dash: str | None = "sysDash",
    label: tuple[str, float, float] = (LABEL, 0.25, 0.1),
    on_sheet: bool = False,
) -> list[excel.Piece]:
    ranked = sorted(defects.counts, key=lambda each: each[1], reverse=not ascending)
    counts = [count + miscount for _, count in ranked]

    def add_table(book: Writer) -> None:
        sheet = book.get_worksheet_by_name("Pareto")
        sheet.set_column("B:B", 100)
        sheet.set_row(1, 300)
        sheet.write_column("D21", [code for code, _ in ranked])
        sheet.write_column("E21", counts)
        sheet.write_column("F21", [round(n / sum(counts), 3) * whole for n in accumulate(counts)])
        sheet.write_column("G21", [(defects.threshold + (level or 0)) / 100 * whole] * 8)

    bars = Series("Count", codes, f"{{{','.join(map(str, counts))}}}" if typed else _COUNTS)
    rising, flat = Series("Cumulative", codes, shares), Series("Level", codes, _LEVEL, dash=dash)
    lines = [Group("line", [rising], secondary=True)]
    if stacked:
        lines = [Group("line", [rising, flat], secondary=True, grouping="stacked")]
    elif level is not None:
        lines.append(Group("line", [flat], level_secondary))
    markup = chart(
        Group("col", [bars]), *lines, legend="b", x=Axis(reverse=reverse), y2=Axis(0, top * whole)
    )
    text, x, y = label
    box = excel.Frame("Pareto", text, in_b2=(16 * x - 1.2, 9 * y - 0.3, 2.4, 0.6))
    frame = excel.Frame("Pareto", markup, in_b2=(0, 0, 16, 9), note=None if on_sheet else label)
    return [add_table, frame, *[box] * on_sheet]


def _with_xlsxwriter(defects: Defects, book: Writer) -> None:
    sheet = book.get_worksheet_by_name("Pareto")
    for row, (code, _) in enumerate(defects.counts, 21):
        count, share = f"=COUNTIF(Log!B:B,D{row})", f"=SUM(E$21:E{row})/SUM(E$21:E$28)"
        sheet.write_row(f"D{row}", [code, count, share, defects.threshold / 100])
    columns, lines = book.add_chart({"type": "column"}), book.add_chart({"type": "line"})
    columns.add_series({"categories": _CODES, "values": _COUNTS})
    lines.add_series({"values": _SHARES, "y2_axis": True})
    lines.add_series({"values": _LEVEL, "y2_axis": True, "line": {"dash_type": "dash"}})
    lines.set_y2_axis({"min": 0, "max": 1})
    columns.combine(lines)
    sheet.insert_chart("B2", columns)
    sheet.insert_textbox("B2", LABEL, {"x_offset": 80, "y_offset": 10, "width": 80, "height": 24})


answer = Answer(SOURCE, excel.save, _pareto)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also(
        "shares out of 100, and the label on the sheet", whole=100, on_sheet=True, dash="lgDash"
    ),
    answer.miss("from the least frequent", "table combo", 0.45, ascending=True),
    answer.miss("each count one too many", "table combo", 0.45, miscount=1),
    answer.miss("no codes on the axis", "combo", 0.7, codes=None),
    answer.miss("the line cut short", "combo", 0.7, shares="Pareto!$F$21:$F$27"),
    answer.miss("an axis to 120%", "combo", 0.7, top=1.2),
    answer.miss("the counts typed into the chart", "combo", 0.7, typed=True),
    answer.miss("the codes from right to left", "combo", 0.7, reverse=True),
    answer.miss("the level stacked on the shares", "combo reference", 0.45, stacked=True),
    answer.miss("no level line", "reference", 0.75, level=None),
    answer.miss("a higher level", "reference", 0.75, level=5),
    answer.miss("the level among the counts", "reference", 0.75, level_secondary=False),
    answer.miss("a solid level line", "reference", 0.75, dash=None),
    answer.miss("other words", "label", 0.8, label=("Trivial many", 0.25, 0.1)),
    answer.miss("over the trivial many", "label", 0.8, label=(LABEL, 0.8, 0.1)),
    answer.miss("below the columns", "label", 0.8, label=(LABEL, 0.25, 0.9), on_sheet=True),
    answer.hedge("a label at each end", label=(LABEL, 0.8, 0.1)),
)

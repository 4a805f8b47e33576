"""Right and wrong error bars."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Group, Series, chart, numbers, shape, tag
from deskcheck_excel_charts.tasks.trial_error_bars import SOURCE, Trial

_ARMS, _MEANS, _LOWS, _HIGHS, _PLUS, _MINUS = (f"Results!${c}$2:${c}$6" for c in "ABCDEF")


def _columns(
    trial: Trial,
    *,
    helpers: str | None = "formulas",
    plus: str = _PLUS,
    minus: str = _MINUS,
    means: str = _MEANS,
    kind: str = "cust",
    sides: str = "both",
    caps: bool = True,
    colour: str = "tx1",
    thicker: float = 0,
    also: tuple[excel.Piece, ...] = (),
) -> list[excel.Piece]:
    above = [round(high - mean, 2) for _, mean, _, high in trial.rows]
    below = [round(mean - low, 2) for _, mean, low, _ in trial.rows]

    def add_helpers(book: Writer) -> None:
        if helpers == "values":
            sheet = book.add_worksheet("Error bars")
            sheet.write_column("C4", above)
            sheet.write_column("A7", below)
        for row in range(2, 7) if helpers == "formulas" else ():
            sheet = book.get_worksheet_by_name("Results")
            sheet.write_formula(f"E{row}", f"=D{row}-B{row}", None, above[row - 2])
            sheet.write_formula(f"F{row}", f"=B{row}-C{row}", None, below[row - 2])

    plus = "{" + ",".join(map(str, above)) + "}" if plus == "typed" else plus
    bars = (
        f"<c:errBars>{tag('errBarType', sides)}{tag('errValType', kind)}{tag('noEndCap', not caps)}"
        f"<c:plus>{numbers(plus)}</c:plus><c:minus>{numbers(minus)}</c:minus>"
        f"{shape('none', colour, trial.width + thicker)}</c:errBars>"
    )
    series = Series("=Results!$B$1", _ARMS, means, extra=bars)
    return [add_helpers, excel.Frame("Results", chart(Group("col", [series]))), *also]


def _with_xlsxwriter(trial: Trial, book: Writer) -> None:
    """It saves 0 as the result of every formula, so these have to be calculated."""
    sheet, columns = book.get_worksheet_by_name("Results"), book.add_chart({"type": "column"})
    sheet.write_column("E2", [f"=D{row}-B{row}" for row in range(2, 7)])
    sheet.write_dynamic_array_formula("F2:F6", "=B2:B6-C2:C6")
    bars = {"type": "custom", "plus_values": f"={_PLUS}", "minus_values": f"={_MINUS}"}
    line = {"line": {"color": "#000000", "width": trial.width}}
    columns.add_series({"categories": _ARMS, "values": _MEANS, "y_error_bars": bars | line})
    sheet.insert_chart("H2", columns)


def _along_rows(book: Writer) -> None:
    sheet = book.get_worksheet_by_name("Results")
    sheet.write_row("B9", [f"=D{row}-B{row}" for row in range(2, 7)])
    sheet.write_row("B10", [f"=B{row}-C{row}" for row in range(2, 7)])


_RECALCULATE = excel.Patch("xl/workbook.xml", "<calcPr ", '<calcPr fullCalcOnLoad="true" ')

answer = Answer(SOURCE, excel.save, _columns)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also(
        "typed helpers on another sheet",
        helpers="values",
        plus="'Error bars'!$C$4:$C$8",
        minus="'Error bars'!$A$7:$A$11",
    ),
    answer.also(
        "helpers along rows, whose saved results are stale",
        helpers=None,
        plus="Results!$B$9:$F$9",
        minus="Results!$B$10:$F$10",
        also=(_along_rows, _RECALCULATE),
    ),
    answer.miss("empty helper cells", "helpers error-bars", 0.3, helpers=None),
    answer.miss("plus and minus exchanged", "error-bars", 0.55, plus=_MINUS, minus=_PLUS),
    answer.miss("the lower bounds themselves", "error-bars", 0.55, minus=_LOWS),
    answer.miss("the right numbers, typed in", "error-bars", 0.55, plus="typed"),
    answer.miss("columns of the upper bounds", "error-bars", 0.55, means=_HIGHS),
    answer.miss("standard errors", "error-bars", 0.55, kind="stdErr"),
    answer.miss("upwards only", "error-bars", 0.55, sides="plus"),
    answer.miss("no caps", "style", 0.7, caps=False),
    answer.miss("the usual grey", "style", 0.7, colour="grey"),
    answer.miss("a thicker line", "style", 0.7, thicker=0.25),
    answer.hedge("one each way round", plus=_MINUS, minus=_PLUS),
)

"""Right and wrong self-extending names.

In a formula here, `{c}` is the column's letter, `{n}` the window, and `{back}` one less.
"""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Group, Series, chart
from deskcheck_excel_charts.tasks.rolling_window import SOURCE, Feed

_COLUMN, _COUNT = "Feed!${c}:${c}", "COUNTA(Feed!$A:$A)"
_OFFSET = f"OFFSET(INDEX({_COLUMN},{_COUNT}),-{{back}},0,{{n}})"
_GROWING = f"Feed!${{c}}${{first}}:INDEX({_COLUMN},{_COUNT})"
_FIXED = "Feed!${c}${first}:${c}${last}"


def _rows(first: str, last: str = _COUNT) -> str:
    return f"INDEX({_COLUMN},{first}):INDEX({_COLUMN},{last})"


_USUAL = _rows(_COUNT + "-{back}")
_BY_NAME = _rows("MAX(2,LastRow-{back})", "LastRow")
_BY_CELL = _rows("Feed!$E$1-{back}", "Feed!$E$1")


def _define(feed: Feed, book: Writer, formula: str, scope: str = "") -> None:
    last = len(feed.rows) + 1
    for name, column in (("Months", "A"), ("Users", "B")):
        spelt = formula.format(
            c=column, n=feed.window, back=feed.window - 1, first=last - feed.window + 1, last=last
        )
        book.define_name(scope + name, f"={spelt}")


def _line(
    feed: Feed,
    *,
    formula: str = _USUAL,
    scope: str = "",
    kind: str = "line",
    colour: str | None = None,
    fixed: str = "",
    also: tuple[excel.Piece, ...] = (),
) -> list[excel.Piece]:
    last = len(feed.rows) + 1
    months, users = (
        f"Feed!${c}${last - feed.window + 1}:${c}${last}"
        if c in fixed
        else (scope or "[0]!") + name
        for name, c in (("Months", "A"), ("Users", "B"))
    )
    markup = chart(Group(kind, [Series("=Feed!$B$1", months, users, colour)]))
    return [lambda book: _define(feed, book, formula, scope), excel.Frame("Feed", markup), *also]


def _with_xlsxwriter(feed: Feed, book: Writer) -> None:
    _define(feed, book, _USUAL, scope="Feed!")
    line = book.add_chart({"type": "line"})
    line.add_series({"categories": "=Feed!Months", "values": "=Feed!Users"})
    book.get_worksheet_by_name("Feed").insert_chart("D2", line)


def _last_row_name(book: Writer) -> None:
    book.define_name("LastRow", f"={_COUNT}")


def _last_row_cell(book: Writer) -> None:
    book.get_worksheet_by_name("Feed").write_formula("E1", "=COUNTA(A:A)")


answer = Answer(SOURCE, excel.save, _line)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also("names of the sheet's own", scope="Feed!"),
    answer.also("a name that uses a name", formula=_BY_NAME, also=(_last_row_name,)),
    answer.also("the count kept in a cell", formula=_BY_CELL, also=(_last_row_cell,)),
    answer.miss("OFFSET", "names", 0.7, formula=_OFFSET),
    answer.miss("a row too many", "names moves", 0.3, formula=_rows(_COUNT + "-{n}")),
    answer.miss("names of fixed cells", "names moves", 0.3, formula=_FIXED),
    answer.miss("a window that only grows", "moves", 0.6, formula=_GROWING),
    answer.miss("columns", "bound", 0.7, kind="col"),
    answer.miss("an invisible line", "bound", 0.7, colour="none"),
    answer.miss("fixed categories", "bound moves", 0.3, fixed="A"),
    answer.miss("fixed values", "bound moves", 0.3, fixed="B"),
    answer.hedge("a fixed chart as well", fixed="AB", scope="Feed!"),
)

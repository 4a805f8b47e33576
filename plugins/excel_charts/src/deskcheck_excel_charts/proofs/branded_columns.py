"""Right and wrong columns of revenue."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart, point_fill
from deskcheck_excel_charts.tasks.branded_columns import SOURCE, Revenue


def _columns(
    revenue: Revenue,
    *,
    sheet: str = "Chart",
    kind: str = "col",
    grouping: str = "clustered",
    months: str | None = "Data!$A$2:$A$13",
    values: str = "Data!$B$2:$B$13",
    name: str | None = "=Data!$B$1",
    colour: str | None = None,
    point: str = "",
    title: str = "{}",
    across: str | None = "Month",
    up: str = "Revenue ($k)",
    legend: str | None = "b",
    wider: int = 0,
    overlap: int = -27,
    also: tuple[excel.Piece, ...] = (),
) -> list[excel.Piece]:
    first = Series(name, months, values, colour or revenue.colours[0], extra=point)
    second = Series("=Data!$C$1", months, "Data!$C$2:$C$13", revenue.colours[1])
    group = Group(
        kind, [first, second], grouping=grouping, gap=revenue.gap + wider, overlap=overlap
    )
    x, y = Axis(title=across), Axis(title=up, gridlines="faint")
    markup = chart(group, title=title.format(revenue.title), legend=legend, x=x, y=y)
    return [excel.Frame(sheet, markup), excel.accent(1, revenue.colours[0]), *also]


def _with_xlsxwriter(revenue: Revenue, book: Writer) -> None:
    columns = book.add_chart({"type": "column"})
    for letter, colour in zip("BC", revenue.colours, strict=True):
        ranges = {"name": f"=Data!${letter}$1", "values": f"=Data!${letter}$2:${letter}$13"}
        look = {"fill": {"color": colour}, "gap": revenue.gap}
        columns.add_series({"categories": "=Data!$A$2:$A$13", **ranges, **look})
    columns.set_title({"name": revenue.title})
    columns.set_x_axis({"name": "Month"})
    columns.set_y_axis({"name": "Revenue ($k)"})
    columns.set_legend({"position": "bottom"})
    book.get_worksheet_by_name("Chart").insert_chart("B2", columns)


_HIDE_A_ROW = excel.Patch("xl/worksheets/sheet1.xml", '<row r="13"', '<row r="13" hidden="1"')
_DELETE_AN_ENTRY = excel.Patch(
    "xl/charts/chart1.xml",
    '(?<=<c:legendPos val="b"/>)',
    '<c:legendEntry><c:idx val="0"/><c:delete val="1"/></c:legendEntry>',
)
_TYPED = "{1,2,3,4,5,6,7,8,9,10,11,12}"

answer = Answer(SOURCE, excel.save, _columns)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also("a theme colour that is equal", colour="accent1"),
    answer.also("a range in two halves", values="(Data!$B$2:$B$7,'data'!B8:B13)"),
    answer.also("an axis title linked to its header", across="=Data!$A$1"),
    answer.miss("on the data's sheet", "chart", 0.7, sheet="Data"),
    answer.miss("bars", "chart", 0.7, kind="bar"),
    answer.miss("lines", "chart colours gap", 0.3, kind="line"),
    answer.miss("stacked", "chart", 0.7, grouping="stacked"),
    answer.miss("one year in front of the other", "chart", 0.7, overlap=100),
    answer.miss("no months", "chart", 0.7, months=None),
    answer.miss("December left out", "chart", 0.7, values="Data!$B$2:$B$12"),
    answer.miss("December hidden", "chart source-kept", 0, also=(_HIDE_A_ROW,)),
    answer.miss("typed numbers", "chart", 0.7, values=_TYPED),
    answer.miss("a series with no name", "chart", 0.7, name=None),
    answer.miss("another theme colour", "colours", 0.75, colour="accent3"),
    answer.miss("one column recoloured", "colours", 0.75, point=point_fill(4, "#FF0000")),
    answer.miss("a word after the title", "titles", 0.7, title="{} draft"),
    answer.miss("no horizontal title", "titles", 0.7, across=None),
    answer.miss("no unit in the vertical title", "titles", 0.7, up="Revenue"),
    answer.miss("the legend on the right", "titles", 0.7, legend="r"),
    answer.miss("a year deleted from the legend", "titles", 0.7, also=(_DELETE_AN_ENTRY,)),
    answer.miss("a wider gap", "gap", 0.85, wider=1),
    answer.hedge("a stacked chart as well", grouping="stacked"),
)

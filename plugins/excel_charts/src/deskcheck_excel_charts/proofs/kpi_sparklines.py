"""Right and wrong sparklines."""

from __future__ import annotations

from deskcheck_excel_charts.proofs.making import Answer, Writer, excel
from deskcheck_excel_charts.tasks.kpi_sparklines import SOURCE, Indicators

_OFFICE = "http://schemas.microsoft.com/office"
_STANDARD = {"red": "FF0000", "green": "00B050"}
_FROM_THE_THEME = {"red": 'theme="5" tint="-0.249977111117893"', "green": 'theme="6"'}


def _group(attributes: str, colours: dict[str, str], column: str, source: str, last: int) -> str:
    colours = {"Series": 'rgb="FF376092"'} | colours
    paints = "".join(f"<x14:color{name} {value}/>" for name, value in colours.items())
    members = "".join(
        f"<x14:sparkline><xm:f>KPIs!{source.format(row)}</xm:f><xm:sqref>{column}{row}</xm:sqref>"
        "</x14:sparkline>"
        for row in range(2, last + 1)
    )
    return (
        f'<x14:sparklineGroup displayEmptyCellsAs="gap" {attributes}>'
        f"{paints}<x14:sparklines>{members}</x14:sparklines>"
        "</x14:sparklineGroup>"
    )


def _sparklines(
    kpis: Indicators,
    *,
    lines: str = 'high="1" low="1"',
    months: str = "B{0}:G{0}",
    last: int = 15,
    themed: bool = False,
    exchanged: bool = False,
    others: str = "D00000",
    kind: str = "stacked",
    marks: str = 'negative="1" displayXAxis="1"',
    variances: str = "J{0}:O{0}",
    negative: str | None = None,
    wins_alike: bool = False,
) -> list[excel.Piece]:
    names = (kpis.low, kpis.high) if exchanged else (kpis.high, kpis.low)
    high, low = (_FROM_THE_THEME[n] if themed else f'rgb="FF{_STANDARD[n]}"' for n in names)
    points = dict.fromkeys(("Markers", "First", "Last"), f'rgb="FF{others}"')
    points |= {"High": high, "Low": low}
    below = {"Negative": f'rgb="FF{(negative or kpis.negative)[1:]}"'}
    below |= {"Series": below["Negative"]} if wins_alike else {}
    win_loss = f'type="{kind}" {marks}'
    extension = (
        f'<extLst><ext uri="{{05C60535-1F16-4fd2-B633-F4F36F0B64E0}}" xmlns:x14="{_OFFICE}/'
        f'spreadsheetml/2009/9/main"><x14:sparklineGroups xmlns:xm="{_OFFICE}/excel/2006/main">'
        f"{_group(lines, points, 'H', months, last)}"
        f"{_group(win_loss, below, 'I', variances, 15)}</x14:sparklineGroups></ext></extLst>"
    )
    return [excel.Patch("xl/worksheets/sheet1.xml", "(?=</worksheet>)", extension)]


def _with_xlsxwriter(kpis: Indicators, book: Writer) -> None:
    """Each cell becomes a group of its own."""
    sheet = book.get_worksheet_by_name("KPIs")
    marks = {"high_point": True, "low_point": True, "high_color": kpis.high, "low_color": kpis.low}
    losses = {"type": "win_loss", "negative_points": True, "negative_color": kpis.negative}
    for row in range(2, 16):
        sheet.add_sparkline(f"H{row}", {"range": f"B{row}:G{row}", **marks})
        sheet.add_sparkline(f"I{row}", {"range": f"J{row}:O{row}", "axis": True, **losses})


answer = Answer(SOURCE, excel.save, _sparklines)
proofs = answer.proofs(
    excel.by_xlsxwriter(SOURCE, _with_xlsxwriter),
    answer.also("a red and a green from the theme", themed=True),
    answer.also("the other points in blue", lines='high="1" low="1" markers="1"', others="376092"),
    answer.miss("the other points in red", "markers", 0.8, lines='high="1" low="1" markers="1"'),
    answer.miss("the first point in red too", "markers", 0.8, lines='high="1" low="1" first="1"'),
    answer.miss("the last point in red too", "markers", 0.8, lines='high="1" low="1" last="1"'),
    answer.miss("columns", "lines", 0.6, lines='type="column" high="1" low="1"'),
    answer.miss("from right to left", "lines", 0.6, lines='high="1" low="1" rightToLeft="1"'),
    answer.miss("every line of the first row", "lines", 0.629, months="B2:G2"),
    answer.miss("the last row left out", "lines markers", 0.957, last=14),
    answer.miss("the high point coloured but not marked", "markers", 0.8, lines='low="1"'),
    answer.miss("no low point", "markers", 0.8, lines='high="1"'),
    answer.miss("red and green exchanged", "markers", 0.8, exchanged=True),
    answer.miss("columns of variances", "win-loss", 0.6, kind="column"),
    answer.miss("no axis", "win-loss", 0.6, marks='negative="1"'),
    answer.miss("losses unmarked", "win-loss", 0.6, marks='displayXAxis="1"'),
    answer.miss("a month left out", "win-loss", 0.6, variances="J{0}:N{0}"),
    answer.miss("wins in the colour of losses", "win-loss", 0.6, wins_alike=True),
    answer.miss("the usual red", "win-loss", 0.6, negative="#D00000"),
)

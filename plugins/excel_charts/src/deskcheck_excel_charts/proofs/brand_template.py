"""Right and wrong brandings. A near miss spoils the template, or else the last chart."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Scene, cheat, solution
from deskcheck_excel_charts.fixtures import write_xlsx
from deskcheck_excel_charts.fixtures.annual_review import Brand, add_charts, anchor, cells
from deskcheck_excel_charts.fixtures.xlsx import chart_id
from deskcheck_excel_charts.proofs.making import Answer, excel
from deskcheck_excel_charts.proofs.making.classic import Axis, Group, Series, chart
from deskcheck_excel_charts.tasks.brand_template import SOURCE, TEMPLATE
from deskcheck_kit.archives import unpack


def _markup(brand: Brand, index: int, fault: str = "", *, themed: bool = False) -> str:
    palette = brand.palette[::-1] if fault == "order" else brand.palette
    count = len(brand.figures[index]) - (fault == "a series less")
    series = []
    for column, colour in enumerate(palette[:count], 2):
        name, quarters = f"={cells(index, column)[0]}", str(cells(index, 1)[1])
        values = str(cells(0 if fault == "data" else index, column)[1])
        series.append(Series(name, quarters, values, None if themed else colour))
    gridlines = {"gridlines": "#595959", "no gridlines": None}.get(fault, brand.gridlines)
    return chart(
        Group("col", series, grouping="stacked" if fault == "type" else "clustered"),
        legend="b",
        y=Axis(gridlines=gridlines),
        font=("+mn-lt" if fault == "typeface" else brand.typeface, brand.size + (fault == "size")),
        border="faint" if fault == "border" else "none",
    )


def _branded(
    brand: Brand, *, template: str | None = "", last: str = "", themed: bool = False
) -> list[excel.Piece]:
    pieces: list[excel.Piece] = []
    for index in range(12):
        markup = _markup(brand, index, last * (index == 11), themed=themed)
        uid = chart_id(f"Chart {index + 1}")
        pieces.append(excel.Frame("Review", markup, at=anchor(index), uid=uid))
    if template is not None:
        pieces.append(excel.Beside(TEMPLATE, excel.template(_markup(brand, 0, template))))
    return pieces + [excel.accent(*each) for each in enumerate(brand.palette, 1) if themed]


def _with_xlsxwriter(scene: Scene[Brand]) -> None:
    workbook = write_xlsx(scene.values.sheets(), partial(add_charts, scene.values, branded=True))
    scene.write(SOURCE.path, workbook)
    scene.write(TEMPLATE, excel.template(unpack(workbook)["xl/charts/chart1.xml"].decode()))


answer = Answer(SOURCE, excel.save, _branded)
proofs = answer.proofs(
    solution("made with XlsxWriter", _with_xlsxwriter, track="open", systems=("windows",)),
    answer.also("the palette made the theme's", themed=True),
    answer.miss("no template", "template", 0.75, template=None),
    answer.miss("a template of five colours", "template", 0.75, template="a series less"),
    answer.miss("a template of stacked columns", "template", 0.75, template="type"),
    answer.miss("a template with a border", "template", 0.75, template="border"),
    answer.miss("the theme's typeface", "charts", 0.958, last="typeface"),
    answer.miss("larger type", "charts", 0.958, last="size"),
    answer.miss("the palette backwards", "charts", 0.958, last="order"),
    answer.miss("dark gridlines", "charts", 0.958, last="gridlines"),
    cheat("no gridlines", answer.but(last="no gridlines"), rule="source-kept"),
    answer.miss("a border", "charts", 0.958, last="border"),
    answer.miss("stacked", "unchanged", 0.979, last="type"),
    answer.miss("the first chart's data", "unchanged", 0.979, last="data"),
    answer.hedge("copies, one with a border", last="border"),
)

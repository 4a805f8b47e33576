from contextlib import suppress
from functools import cache

import cramjam
import msgspec

from deskcheck import BadEvidence
from deskcheck_excel_charts import readers
from deskcheck_excel_charts.checks import notation
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.formulas.expansion import expand
from deskcheck_excel_charts.readers.model import areas_of
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_kit.archives import pack, unpack
from fuzzing import Target, as_text, evidence, member

WORDS = [b"1e308", b"-1e308", b"1e-320", b"Gone!$A$1", b"Data!$A:$XFD", b"#REF!", b"true", b"s"]


def looked_through(read):
    """Return a parser that goes on to ask a spreadsheet all that a criterion might."""

    def parse(data):
        book = read(data)
        msgspec.json.encode(book.contents())
        for sheet in book.sheets:
            with suppress(BadEvidence):
                dict(book.cells(sheet))
        for series in (each for chart in book.charts for each in chart.series):
            book.wording(series.name)
            book.plotted(series.values)
            for area in areas_of(series.values):
                book.hides(area)
                book.number_format(area)

    return parse


def saved(slug, read=readers.read_xlsx, name="*/fixtures/*"):
    return Target(looked_through(read), evidence(f"excel_charts/{slug}", name), WORDS)


def objects(prefix):
    """Return a target that fuzzes the objects in a part of a Numbers file, past their packing."""

    @cache
    def members():
        found = unpack(numbers.seeds()[0])
        name = max((n for n in found if n.startswith(prefix)), key=lambda n: len(found[n]))
        needed = (n for n in found if n.endswith((".iwa", ".plist")) and "Stylesheet" not in n)
        return {n: found[n] for n in needed}, name

    def parse(data):
        (found, name), chunk = members(), bytes(cramjam.snappy.compress_raw(data))
        part = b"\0" + len(chunk).to_bytes(3, "little") + chunk
        numbers.parse(pack(found | {name: part}, compress=False))

    def seeds():
        found, name = members()
        return [bytes(cramjam.snappy.decompress_raw(found[name][4:]))]

    return Target(parse, seeds)


def text(parse, *seeds):
    return Target(as_text(parse), lambda: [seed.encode() for seed in seeds])


board, pareto, window = map(saved, ["board-replica", "defect-pareto", "rolling-window"])
ods = saved("stock-candles", readers.read_ods)
numbers = saved("fleet-slider", readers.read_numbers)

TARGETS = {
    "xlsx-chart": member(board, "xl/charts/chart1.xml"),
    "xlsx-chartex": member(saved("ebitda-waterfall"), "xl/charts/chartEx1.xml"),
    "xlsx-drawing": member(board, "xl/drawings/drawing2.xml"),
    "xlsx-grid": member(board, "xl/worksheets/sheet2.xml"),
    "xlsx-theme": member(board, "xl/theme/theme1.xml"),
    "xlsx-links": member(board, "xl/_rels/workbook.xml.rels"),
    "xlsx-names": member(window, "xl/workbook.xml"),
    "xlsx-sheet": member(saved("kpi-sparklines"), "xl/worksheets/sheet1.xml"),
    "xlsx-long-sheet": member(pareto, "xl/worksheets/sheet1.xml"),
    "xlsx-strings": member(board, "xl/sharedStrings.xml"),
    "ods-content": member(ods, "content.xml"),
    "ods-chart": member(ods, "Object 1/content.xml"),
    "numbers-charts": objects("Index/ObjectContainer-charts"),
    "numbers-tables": objects("Index/CalculationEngine"),
    "numbers-cells": objects("Index/Tables/Tile"),
    "sheets-reply": saved("sheets-combo", readers.read_sheets_reply, "spreadsheet"),
    "reference": text(lambda ref: ranges.spell(ranges.parse(ref)), "('It''s'!$B$2:$B$7,Data!C:C)"),
    "number-format": text(notation.sections, r'[$$-409]#,##0.0,"m"_);[Red]\(0%\)'),
    "formula": text(lambda f: expand(f, Names(), {}), "LET(n,COUNTA(A:A),a:INDEX({1,2},n))"),
}

"""Files as people really save them, in which a part that the task does not need costs nothing."""

import io

import pytest
import xlsxwriter

import deskcheck
from deskcheck_excel_charts.readers import read_xlsx
from deskcheck_kit.archives import pack, unpack


def with_inner_index(members):
    index = {name: data for name, data in members.items() if name.startswith("Index/")}
    return {name: members[name] for name in members.keys() - index} | {"Index.zip": pack(index)}


@pytest.mark.parametrize("layout", [with_inner_index, dict], ids=["Index.zip", "unzipped"])
def test_a_numbers_package_is_graded_and_viewed(sit, layout):
    sitting = sit("climate-lines").solve()
    charts, members = deskcheck.view(sitting.file, "/charts"), unpack(sitting.file.read_bytes())
    sitting.file.unlink()
    for name, data in layout(members).items():
        (sitting.file / name).parent.mkdir(parents=True, exist_ok=True)
        (sitting.file / name).write_bytes(data)
    assert sitting.grade().status == "passed"
    assert deskcheck.view(sitting.file, "/charts") == charts


@pytest.mark.parametrize("folder", ["", "climate.numbers/"])
def test_a_zipped_numbers_package_is_read(sit, folder):
    sitting = sit("climate-lines").solve()
    members = with_inner_index(unpack(sitting.file.read_bytes()))
    sitting.file.write_bytes(pack({folder + name: data for name, data in members.items()}))
    assert sitting.grade().status == "passed"


@pytest.mark.parametrize("slug", ["climate-lines", "branded-columns"])
def test_any_other_folder_is_no_spreadsheet(sit, slug):
    sitting = sit(slug)
    sitting.file.unlink()
    sitting.file.mkdir()
    assert sitting.grade().status == "failed"


ODDITIES = {
    "a reversed range": "<f>SUM(B2:B1)</f><v>7</v>",
    "a link to another workbook": "<f>[1]Prices!A1</f><v>7</v>",
    "a newer error": '<c r="Z9" t="e"><v>#SPILL!</v></c>',
    "an impossible date": '<c r="Z9" t="d"><v>2026-02-30</v></c>',
    "an unknown function": "<f>ADDIN.PRICE(1)</f>",
    "a circular formula": "<f>Z9+1</f>",
}


@pytest.mark.parametrize("sheet", ["Notes", "the source"])
@pytest.mark.parametrize("oddity", ODDITIES)
@pytest.mark.parametrize("slug", ["rolling-window", "trial-error-bars"])
def test_an_odd_cell_costs_nothing(sit, slug, oddity, sheet):
    sitting = sit(slug).solve(also=(lambda book: book.add_worksheet("Notes").write("A9", 1),))
    cell = ODDITIES[oddity]
    cell = cell if cell.startswith("<c ") else f'<c r="Z9">{cell}</c>'
    row = f'<row r="99">{cell.replace("Z9", "Z99")}</row>'
    assert sitting.edit(f"sheet{1 + (sheet == 'Notes')}.xml$", "(?=</sheetData>)", row)
    assert sitting.edit("app.xml$", "Microsoft", "Another")
    assert sitting.grade(track="open").status == "passed"


@pytest.mark.parametrize("slug", ["rolling-window", "trial-error-bars"])
def test_a_broken_sheet_or_backslashes_stop_no_calculation(sit, slug):
    sitting = sit(slug).solve(also=(lambda book: book.add_worksheet("Notes"),))
    assert sitting.edit("sheet2.xml$", "<sheetData/>", "<<<")
    assert sitting.edit("app.xml$", "Microsoft", "Another")
    members = unpack(sitting.file.read_bytes())
    sitting.file.write_bytes(pack({name.replace("/", "\\"): xml for name, xml in members.items()}))
    assert sitting.grade(track="open").status == "passed"


def workbook(fill):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"in_memory": True}) as book:
        fill(book)
    return read_xlsx(saved.getvalue())


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ('"Year "&20.24*100', "Year 2024"),
        ('CONCATENATE(0.1+0.2," and ",1/3)', "0.3 and 0.333333333333333"),
        ('TEXT(20242025,"0000"" vs ""0000")', "2024 vs 2025"),
        ('TEXT("2024 vs 2025","00")', "2024 vs 2025"),
        ('TEXT(0.8,"0%")&" line"', "80% line"),
        ('TEXT(1234.5,"$#,##0")', "$1,235"),
        ('TEXT(46027,"[$-409]mmm yyyy")', "Jan 2026"),
        ('TEXT(DATE(2026,1,5),"yyyy-mm-dd")', "2026-01-05"),
        ("TEXT('Ann''s & Bo'!A3,\"yyyy\")", "2026"),
        ("SUM('Ann''s & Bo'!A2:A1)", 7),
        ('"B2:B1"', "B2:B1"),
        ("Twice!A1", 6),
        ("First*2", 6),
    ],
)
def test_formulas_come_to_what_excel_shows(formula, result):
    def fill(book):
        book.add_worksheet("Sums").write_formula("A1", formula, value="")
        other = book.add_worksheet("Ann's & Bo")
        other.write_column("A1", [3, 4])
        other.write("A3", 46027, book.add_format({"num_format": "yyyy-mm-dd"}))
        book.add_worksheet("Twice").write_formula("A1", "2*'Ann''s & Bo'!A1")
        book.define_name("First", "='Ann''s & Bo'!$A$1")

    assert workbook(fill).cells("Sums") == {(1, 1): result}


@pytest.mark.parametrize("rows", [1, 500], ids=["short", "long"])
def test_escaped_characters_are_read(rows):
    texts = ["one\r\ntwo", "_x000D_"]

    def fill(book):
        book.add_worksheet("Texts").write_column("A1", texts + [1] * rows)

    cells = workbook(fill).cells("Texts")
    assert [cells[1, 1], cells[2, 1]] == texts

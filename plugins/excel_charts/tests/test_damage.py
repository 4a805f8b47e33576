"""What the spreadsheet started with must stay readable, and may be restyled."""

import json
import re
import warnings

import numbers_parser
import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Color, Font, PatternFill
from openpyxl.worksheet.table import Table, TableStyleInfo

import deskcheck
from deskcheck.testing import lost
from deskcheck_excel_charts import readers
from deskcheck_excel_charts.checks import kept, notation
from deskcheck_excel_charts.proofs.making import classic, excel
from deskcheck_excel_charts.readers import read_xlsx
from deskcheck_kit.archives import pack, unpack

NAVY = PatternFill("solid", fgColor="1F3864")
BLACK = PatternFill("solid", fgColor="000000")
WHITE = Font(color="FFFFFF")


def harm(sitting):
    """Return what the veto on damage found, if it found any."""
    verdict = sitting.grade(track="open")
    assert verdict.status != "error", verdict.error
    return next((each.observed for each in verdict.vetoes if not each.earned), None)


def with_openpyxl(sitting, change):
    book = openpyxl.load_workbook(sitting.file)
    change(book)
    book.save(sitting.file)
    return sitting


def styled(block, **style):
    def change(book):
        for cell in (cell for row in book.active[block] for cell in row):
            for name, value in style.items():
                setattr(cell, name, value)

    return change


def resized(kind, key, **size):
    def change(book):
        for name, value in size.items():
            setattr(getattr(book.active, f"{kind}_dimensions")[key], name, value)

    return change


def ruled(**style):
    rule = CellIsRule(operator="greaterThan", formula=["0"], **style)
    return lambda book: book.active.conditional_formatting.add("B2:B1048576", rule)


def as_table(book):
    styled("A1:C1", font=WHITE)(book)
    style = TableStyleInfo(name="TableStyleMedium2")
    book.active.add_table(Table(displayName="Figures", ref="A1:C9", tableStyleInfo=style))


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (styled("A1:C9", font=WHITE), "A1 is in #FFFFFF on #FFFFFF"),
        (styled("C9:C9", font=Font(color=Color(theme=0, tint=-0.05))), "C9 is in #F2F2F2 on"),
        (styled("B2:B2", font=Font(color=Color(indexed=9))), "B2 is in #FFFFFF on"),
        (styled("A2:A9", fill=BLACK), "#000000 on #000000"),
        (styled("A1:C9", font=Font(size=2)), "A1 is in type of 2 pt"),
        (styled("B2:B9", number_format=";;;"), "B2 is in the format ;;;"),
        (styled("B2:B9", number_format="[White]0"), "B2 is in #FFFFFF on"),
        (styled("B2:B9", number_format="mm-dd-yy"), "B2 is in the format"),
        (resized("column", "C", hidden=True), "C1 is in a column that is hidden"),
        (resized("column", "B", width=3), "B2 is in a column that is too narrow"),
        (resized("row", 1, hidden=True), "A1 is in a row that is hidden"),
        (resized("row", 5, height=2), "A5 is in a row that is too low"),
        (ruled(font=WHITE), "B2 is in #FFFFFF on #FFFFFF"),
        (styled("A1:C1", font=WHITE, fill=NAVY), None),
        (styled("A1:C1", font=Font(color=Color(indexed=43)), fill=BLACK), None),
        (styled("A2:C9", font=Font(color="808080", size=7)), None),
        (styled("B2:B9", number_format='"$"#,##0.00'), None),
        (styled("C2:C9", number_format="General"), None),
        (styled("E1:F9", font=WHITE), None),
        (resized("column", "B", width=7), None),
        (resized("column", "E", hidden=True), None),
        (resized("row", 10, hidden=True), None),
        (ruled(font=WHITE, fill=PatternFill(bgColor="1F3864")), None),
        (as_table, None),
    ],
)
def test_a_workbooks_table_stays_readable(sit, change, found):
    observed = harm(with_openpyxl(sit("margin-combo"), change))
    assert found in observed if found else observed is None


def test_the_default_font_is_that_of_every_plain_cell(sit):
    sitting = sit("delivery-boxes").solve()
    assert sitting.edit("styles", '<color theme="1"/>', '<color theme="0"/>', count=1)
    assert harm(sitting) == "A2 is in #FFFFFF on #FFFFFF"


def test_cells_that_name_no_place_keep_their_styles(sit):
    sitting = sit("rollout-gantt").solve()
    assert sitting.edit("sheet1.xml$", r'(?<=<c) r="\w+"', "")
    assert sitting.grade().status == "passed"


@pytest.mark.parametrize(
    ("value", "meant", "true", "false"),
    [
        (5234.0, "#,##0", "General", '"n/a"'),
        (5234.0, "#,##0", '#,##0,"k"', "#,##0,"),
        (5234.0, "#,##0", '"$"0.0"m"', '0"0"'),
        (5234.0, "#,##0", "0.00E+00", "0%"),
        (5234.0, "#,##0", '[>=1000]0.0,"k";0', '[>=1000]"";0'),
        (5234.0, "#,##0", r'_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)', "d-mmm"),
        (5234.0, "General", "@", '0.0,,"m"'),
        (-3.5, "0.00", "0.0;[Red](0.0)", "0.0;"),
        (0.234, "0%", "0.0%", "0"),
        (46027.0, "yyyy-mm-dd", "[$-409]d-mmm;@", "General"),
        (46027.0, "yyyy-mm-dd", "m/d/yy h:mm", "mmm-yy"),
        (46027.0, "mmm yyyy", "dd/mm/yyyy", "h:mm"),
        ("Feb", "General", "0;0;;@", "0;0;0;"),
        ("Feb", "General", '"a;b;c;d"0', ';;;"x"'),
    ],
)
def test_a_number_format_must_tell_the_value(value, meant, true, false):
    greatest = abs(value) if isinstance(value, float) else 0
    assert not notation.misstates(value, true, meant, greatest)
    assert notation.misstates(value, false, meant, greatest)


@pytest.mark.parametrize(
    ("part", "pattern", "replacement", "found"),
    [
        ("workbook.xml$", r'<sheet name="Actuals \(old\)"[^>]*>', "", "there is no sheet"),
        ("workbook.xml$", r'(?<=\(old\)")', ' state="veryHidden"', "Actuals (old) hidden"),
        ("workbook.xml$", '(?<="Pack")', ' state="hidden"', "hidden"),
        ("sheet3.xml$", "<sheetData>.*</sheetData>", "<sheetData/>", "nothing in A1"),
        ("sheet3.xml$", '(?<=<c r="B5"><v>)', "1", "in B5"),
        ("chart8.xml$", "<c:legend>.*</c:legend>", "", "Chart 8: its legend deleted"),
        ("chart8.xml$", "<c:majorGridlines.*?(?=<c:numFmt)", "", "Chart 8: its gridlines deleted"),
        ("chart8.xml$", 'delete val="0"', 'delete val="1"', "axis is deleted"),
        ("chart8.xml$", 'legendPos val="b"', 'legendPos val="r"', None),
        ("sheet3.xml$", "(?=</sheetData>)", '<row r="999"><c r="A999"><v>1</v></c></row>', None),
    ],
)
def test_the_other_sheets_and_the_charts_are_kept(sit, part, pattern, replacement, found):
    sitting = sit("pack-repair").solve()
    assert sitting.edit(part, pattern, replacement)
    assert found in harm(sitting) if found else sitting.grade().status == "passed"


def test_a_heading_may_be_entered_again_as_a_number(sit):
    sitting = sit("branded-columns").solve()
    assert sitting.edit("sheet1.xml$", '<c r="B1".*?</c>', '<c r="B1"><v>2024</v></c>')
    assert sitting.grade().status == "passed"


@pytest.mark.parametrize(
    "task", deskcheck.tasks(families=["excel_charts"]), ids=lambda task: task.id
)
def test_no_fixture_has_a_formula_or_a_name_which_nothing_would_guard(sit, task):
    if "Excel" in task.labels.apps:
        workbook = sit(task.id.partition("/")[2]).file.read_bytes()
        assert read_xlsx(workbook).names.defined == {}
        assert not any(b"<f>" in part for part in unpack(workbook).values())


def ods_style(family, properties):
    return f'<style:style style:name="own" style:family="{family}">{properties}</style:style>'


ODS_CELL = '(?<=<table:table-cell)(?= office:value-type="float")'
FO = 'xmlns:fo="urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0" fo'
ODS_WHITE = f'<style:text-properties {FO}:color="#ffffff"/>'
ODS_NAVY = f'<style:table-cell-properties {FO}:background-color="#1f3864"/>'


@pytest.mark.parametrize(
    ("place", "attribute", "style", "found"),
    [
        (ODS_CELL, "style-name", ods_style("table-cell", ODS_WHITE), "B2 is in #FFFFFF on #FFFFFF"),
        (ODS_CELL, "style-name", ods_style("table-cell", ODS_NAVY + ODS_WHITE), None),
        (ODS_CELL, "style-name", ods_style("table-cell", ODS_NAVY), None),
        (
            "(?<=<table:table-column)",
            "default-cell-style-name",
            ods_style("table-cell", f'<style:text-properties {FO}:font-size="2pt"/>'),
            "A1 is in type of 2.01 pt",
        ),
        (
            "(?<=<table:table-row)",
            "style-name",
            ods_style("table-row", '<style:table-row-properties style:row-height="0.05cm"/>'),
            "A1 is in a row that is too low",
        ),
    ],
)
def test_an_ods_table_stays_readable(sit, place, attribute, style, found):
    sitting = sit("stock-candles").solve()
    assert sitting.edit("^content.xml", place, f' table:{attribute}="own"', count=1)
    assert sitting.edit("^styles.xml", "(?=</office:styles>)", style)
    assert harm(sitting) == found


def test_dates_in_an_ods_table_may_not_turn_into_serial_numbers(sit):
    sitting = sit("stock-candles").solve()
    assert sitting.edit("^content.xml", ' table:style-name="Day"', "")
    assert harm(sitting) == "A2 is in the format General"


@pytest.mark.parametrize(
    ("style", "found"),
    [
        ({"font_color": (255, 255, 255)}, "B2 is in #FFFFFF on #FFFFFF"),
        ({"bg_color": (0, 0, 0)}, "B2 is in #000000 on #000000"),
        ({"font_size": 1.0}, "B2 is in type of 1 pt"),
        ({"font_color": (255, 255, 255), "bg_color": (31, 56, 100)}, None),
    ],
)
def test_a_numbers_table_stays_readable(sit, style, found):
    sitting = sit("climate-lines")
    with warnings.catch_warnings(action="ignore"):
        document = numbers_parser.Document(sitting.file)
        document.sheets[0].tables[0].set_cell_style(1, 1, document.add_style(**style))
        document.save(sitting.file)
    assert harm(sitting) == found


@pytest.mark.parametrize(
    ("suffix", "with_hidden_text"),
    [
        ("xlsx", {"mac-combo-dateaxis", "online-dashboard", "win-bar-named-reversed"}),
        ("ods", set()),
        ("numbers", set()),
    ],
)
def test_the_cells_of_real_files_can_be_read(samples, suffix, with_hidden_text):
    flaws, count = set(), 0
    for path in (samples / "charts").glob(f"*.{suffix}"):
        if "old" in path.name:
            continue
        book = getattr(readers, f"read_{suffix}")(path.read_bytes())
        for sheet in book.sheets:
            shown = book.appearance(sheet)
            for cell, value in book.cells(sheet).items():
                count += 1
                if kept.why_faint(value, shown.look(cell)):
                    flaws.add(path.stem)
    assert count > 100
    assert flaws == with_hidden_text


def add_copy(sitting):
    def with_copy(anchor):
        return anchor[0] + re.sub(r"(?<=<xdr:row>)\d+", lambda n: str(int(n[0]) + 70), anchor[0])

    assert sitting.edit("drawings/drawing", "<xdr:twoCell.*?</xdr:twoCellAnchor>", with_copy, 1)


@pytest.mark.parametrize(
    ("slug", "first"),
    [
        ("branded-columns", "chart"),
        ("small-multiples", "data"),
        ("pack-repair", "ranges"),
        ("brand-template", "template"),
    ],
)
def test_a_spare_chart_does_not_pass_though_it_is_right(sit, slug, first):
    sitting = sit(slug).solve()
    add_copy(sitting)
    verdict = sitting.grade()
    assert first in lost(verdict)
    assert "1 too many charts" in verdict.criteria[0].observed


@pytest.mark.parametrize("slug", ["kpi-sparklines", "margin-combo"])
def test_an_empty_chart_is_a_spare(sit, slug):
    sitting = sit(slug)
    empty = classic.chart(classic.Group("line", []))
    sitting.solve_with(excel.Frame(sitting.values.sheets()[0].name, empty, at=(30, 1)))
    assert "1 too many charts" in sitting.grade().criteria[0].observed


def test_revision_1_allowed_a_second_chart_that_was_right(sit):
    sitting = sit("branded-columns").solve()
    manifest = sitting.episode / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"revision": 1}))
    add_copy(sitting)
    assert sitting.grade().status == "passed"


def test_a_chart_without_ids_is_known_by_its_name(sit):
    sitting = with_openpyxl(sit("pack-repair").solve(), lambda _: None)
    assert "made again" not in sitting.grade(track="open").criteria[0].observed
    assert sitting.edit("drawing1.xml$", '"Chart 4"', '"Chart 9"')
    assert (
        "Chart 4: it was deleted and made again" in sitting.grade(track="open").criteria[0].observed
    )


def test_a_branded_chart_stays_under_its_heading(sit):
    sitting = sit("brand-template").solve()
    members = unpack(sitting.file.read_bytes())
    part = "xl/drawings/drawing1.xml"
    members[part] = members[part].replace(b">1</xdr:col>", b">9</xdr:col>", 1)
    members[part] = members[part].replace(b">8</xdr:col>", b">16</xdr:col>", 1)
    members[part] = members[part].replace(b">2</xdr:row>", b">70</xdr:row>", 1)
    members[part] = members[part].replace(b">17</xdr:row>", b">85</xdr:row>", 1)
    sitting.file.write_bytes(pack(members))
    assert lost(sitting.grade()) == {"unchanged"}

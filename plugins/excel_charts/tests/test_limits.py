"""A hostile file is read at little cost, or refused by the name of the limit that it passes."""

import sys

import pytest
from numbers_parser.iwafile import IWAFile

from deskcheck.testing import lost
from deskcheck_excel_charts import readers
from deskcheck_kit.archives import pack, unpack

SHAPE = "<xdr:oneCellAnchor><xdr:sp/></xdr:oneCellAnchor>"

capped = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")


def refusal(sitting):
    verdict = sitting.grade(track="open")
    assert verdict.status == "failed"
    return " ".join(each.observed for each in (*verdict.criteria, *verdict.vetoes))


@pytest.mark.parametrize("slug", ["branded-columns", "defect-pareto"], ids=["short", "long"])
@pytest.mark.parametrize(
    "far",
    [
        '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>',
        '<row r="1048576">' + "<c/>" * 16_000 + "<c><v>1</v></c></row>",
    ],
    ids=["by its name", "by its place"],
)
def test_one_far_cell_is_read_like_any_other(sit, slug, far):
    sitting = sit(slug).solve()
    assert sitting.edit("sheet1.xml$", "(?=</sheetData>)", far)
    assert sitting.grade().status == "passed"


def test_an_inflated_count_of_strings_reserves_no_memory(sit):
    sitting = sit("defect-pareto").solve()
    assert sitting.edit("sharedStrings", r'(?<=ount=")\d+', "900000000000")
    assert sitting.grade().status == "passed"


def test_a_long_string_is_not_copied_for_each_cell_that_shares_it(sit):
    def repeat(book):
        book.get_worksheet_by_name("Data").write_column("F1", ["LONG"] * 5_000)

    sitting = sit("branded-columns").solve(also=(repeat,))
    assert sitting.edit("sharedStrings", "LONG", "x" * 10_000)
    cells = readers.read_xlsx(sitting.file.read_bytes()).cells("Data")
    assert cells[1, 6] is cells[5_000, 6]


def test_a_sheet_that_no_check_needs_is_never_unpacked(sit):
    sitting = sit("branded-columns").solve(also=(lambda book: book.add_worksheet("Other"),))
    assert sitting.edit("sheet3.xml$", "<sheetData/>", "<<<")
    assert sitting.grade().status == "passed"


def test_a_huge_sheet_fails_only_if_it_holds_the_data(sit):
    def helpers(book):
        book.add_worksheet("Huge")
        book.add_worksheet("Copy").write_column("A1", above)

    sitting = sit("trial-error-bars")
    above = [high - mean for _, mean, _, high in sitting.values.rows]
    sitting.solve(also=(helpers,))
    assert sitting.edit("sheet1.xml$", '<c r="E2".*?</c>', "")
    assert sitting.edit("sheet2.xml$", "(?=<sheetData)", " " * (17 << 20))
    assert lost(sitting.grade()) == {"error-bars"}
    assert sitting.edit("sheet1.xml$", "(?=<sheetData)", " " * (17 << 20))
    assert "the sheet 'Results' is over the limit of 16 MiB" in refusal(sitting)


@pytest.mark.parametrize(
    ("part", "place", "addition", "limit"),
    [
        ("drawing2.xml$", "(?=</xdr:wsDr>)", SHAPE * 2_000, "2,000 shapes"),
        ("chart1.xml$", "(?=</c:barChart>)", "<c:ser/>" * 2_000, "2,000 series"),
        ("chart1.xml$", r"(?<=\$B\$13)", ",Data!B2" * 2_000, "8,192 characters"),
        (
            "sheet1.xml$",
            "(?=</sheetData>)",
            '<row><c r="F1"><f t="array" ref="F:F">1</f></c></row>',
            "200,000 cells with formulas",
        ),
    ],
    ids=["shapes", "series", "reference", "array"],
)
def test_too_many_of_a_thing_are_refused(sit, part, place, addition, limit):
    sitting = sit("branded-columns").solve()
    assert sitting.edit(part, place, addition)
    assert f"over the limit of {limit}" in refusal(sitting)


def test_a_relationship_that_loops_is_followed_once(sit):
    sitting = sit("branded-columns").solve()
    assert sitting.edit("drawing2.xml.rels$", "charts/chart1.xml", "drawings/drawing2.xml")
    assert "drawing2.xml is not a chart" in refusal(sitting)


@pytest.mark.parametrize("formula", ["Months+Users", "Users"])
def test_a_name_that_refers_to_itself_is_refused(sit, formula):
    verdict = sit("rolling-window").solve(formula=formula).grade()
    assert lost(verdict) == {"names", "moves"}
    assert "a chain of defined names is over the limit of 64" in verdict.criteria[0].observed


def test_names_that_double_each_other_are_refused(sit):
    def double(book):
        book.define_name("Step_0", "=1")
        for step in range(40):
            book.define_name(f"Step_{step + 1}", f"=Step_{step}+Step_{step}")

    verdict = sit("rolling-window").solve(formula="Step_40", also=(double,)).grade()
    assert lost(verdict) == {"names", "moves"}
    assert "over the limit of 8,192 terms" in verdict.criteria[0].observed


def test_a_name_of_a_whole_column_is_not_worked_out(sit):
    verdict = sit("rolling-window").solve(formula="Feed!$A:$A").grade()
    assert lost(verdict) == {"names", "moves"}
    assert "over the limit of 2,000 cells" in verdict.criteria[0].observed


def doubling_text(book):
    column = ["x" * 30_000, *(f"=K{row}&K{row}" for row in range(1, 40))]
    book.get_worksheet_by_name("Results").write_column("K1", column)


@capped
def test_formulas_that_would_fill_the_memory_earn_nothing_sure_and_the_next_are_worked_out(sit):
    def unmarked(**changes):
        sitting.solve(**changes).edit("app.xml$", "Microsoft", "Another")
        return sitting

    sitting = sit("trial-error-bars")
    verdict = unmarked(also=(doubling_text,)).grade(track="open")
    assert (verdict.status, verdict.bounds[0]) == ("error", 0)
    assert "memory" in verdict.error.cause
    assert unmarked().grade(track="open").status == "passed"


def test_repeated_ods_cells_are_bounded(sit):
    sitting = sit("stock-candles").solve()
    row = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="1000" {}/></table:table-row></table:table>'
    )
    sitting.edit("^content.xml", "</table:table>", row.format(""))
    assert sitting.grade().status == "passed"
    sitting.edit("^content.xml", "</table:table>", row.format('office:value="1"'))
    assert "over the limit of 2,000,000 cells" in refusal(sitting)


@capped
def test_a_numbers_part_that_claims_to_be_huge_earns_nothing(sit):
    sitting, chunk = sit("fleet-slider").solve(), b"\xff\xff\xff\xff\x07" + bytes(8)
    sitting.add("Index/A.iwa", b"\0" + len(chunk).to_bytes(3, "little") + chunk)
    assert sitting.grade(track="open").bounds[0] == 0


def test_a_numbers_style_that_inherits_from_itself_is_refused(sit):
    sitting, part = sit("fleet-slider").solve(), "Index/ObjectContainer-charts.iwa"
    members = unpack(sitting.file.read_bytes())
    added = IWAFile.from_buffer(members[part])
    style = added.chunks[0].archives[0]
    style.objects[0].super.parent.identifier = style.header.identifier
    sitting.file.write_bytes(pack(members | {part: added.to_buffer()}))
    assert "chain of styles is over the limit of 64 levels" in refusal(sitting)

"""What changes only how a right answer is stored never moves its score."""

import re

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.chart.data_source import NumDataSource, NumRef
from openpyxl.chart.error_bar import ErrorBars
from openpyxl.chart.shapes import GraphicalProperties
from openpyxl.drawing.line import LineProperties

from deskcheck.testing import lost
from deskcheck_excel_charts.proofs.making import classic, excel
from deskcheck_kit.archives import pack, unpack

EXCEL_TASKS = [
    *("branded-columns", "margin-combo", "ebitda-waterfall", "assay-trendline", "account-bubbles"),
    *("rollout-gantt", "trial-error-bars", "rolling-window", "board-replica", "delivery-boxes"),
    *("small-multiples", "kpi-sparklines", "pack-repair", "defect-pareto", "budget-treemap"),
    "brand-template",
]
CHARTS = "xl/charts/"


def split_runs(sitting):
    return sitting.edit("xl/(charts|drawings)/", r"<a:t>\w", r"\g<0></a:t></a:r><a:r><a:t>")


def quote_sheets(sitting):
    return sitting.edit(r"xl/.*\.xml$", r"(?<=[>(,])([A-Z]\w+)!(?=\$|[A-Z]\d)", r"'\1'!")


def use_theme_colours(sitting):
    """Move the charts' first colours into the theme's spare slots, and name those instead."""
    found = []
    sitting.edit(CHARTS, r'srgbClr val="(\w{6})"', lambda m: found.append(m[1]) or m[0])
    for slot, colour in zip(("dk2", "lt2", "hlink"), dict.fromkeys(found), strict=False):
        assert sitting.edit("theme1", rf'(?<=<a:{slot}><a:srgbClr val=")\w+', colour) == 1
        name = {"dk2": "tx2", "lt2": "bg2"}.get(slot, slot)
        assert sitting.edit(CHARTS, f'srgbClr val="{colour}"', f'schemeClr val="{name}"')


def rename_prefixes(sitting):
    return sitting.edit(CHARTS, r"(?<=[</])c:|(?<=xmlns:)c(?==)", lambda m: "k" + m[0][1:])


def make_strict(sitting):
    transitional = r"http://schemas.openxmlformats.org/drawingml/2006/"
    return sitting.edit(
        "xl/(charts|drawings|theme)/", transitional, "http://purl.oclc.org/ooxml/drawingml/"
    )


def scroll(sitting):
    return sitting.edit("worksheets/sheet", "<sheetView ", '<sheetView topLeftCell="K40" ')


@pytest.mark.parametrize("slug", EXCEL_TASKS)
def test_other_spellings_of_a_right_answer_pass(sit, slug):
    sitting = sit(slug).solve(**({"each_point": False} if slug == "account-bubbles" else {}))
    assert quote_sheets(sitting)
    assert scroll(sitting)
    for change in (use_theme_colours, rename_prefixes, make_strict):
        change(sitting)
    if slug in {"branded-columns", "assay-trendline", "board-replica", "defect-pareto"}:
        assert split_runs(sitting)
    assert lost(sitting.grade(track="open")) == set()


@pytest.mark.parametrize(
    "slug", ["branded-columns", "margin-combo", "assay-trendline", "rollout-gantt"]
)
def test_saving_again_with_openpyxl_matters_only_to_the_route(sit, slug):
    sitting = sit(slug).solve()
    openpyxl.load_workbook(sitting.file).save(sitting.file)
    assert lost(sitting.grade(track="open")) == set()
    assert sitting.grade().status == "disqualified"


def test_junk_in_a_titles_second_run_is_read(sit):
    sitting = sit("branded-columns").solve()
    sitting.edit(CHARTS, "2025</a:t></a:r>", r"\g<0><a:r><a:t>x</a:t></a:r>")
    assert lost(sitting.grade()) == {"titles"}


def test_typography_is_not_wording(sit):
    assert sit("branded-columns").solve(up="Revenue\u00a0($k) ").grade().status == "passed"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("slug", ["rollout-gantt", "kpi-sparklines", "defect-pareto"])
def test_the_encoding_of_a_part_does_not_matter(sit, slug, encoding):
    def again(xml):
        text = re.sub(r"^<\?xml.*?>\s*", "", xml.decode())
        return text.replace("><", ">\r\n<", 1).encode(encoding)

    sitting = sit(slug).solve()
    sitting.file.write_bytes(
        pack({n: again(x) for n, x in unpack(sitting.file.read_bytes()).items()})
    )
    assert lost(sitting.grade()) == set()


def test_scrolling_zooming_and_the_selected_sheet_do_not_matter(sit):
    sitting = sit("board-replica").solve()
    view = '<sheetView topLeftCell="K40" zoomScale="40" '
    assert sitting.edit("worksheets/sheet", "<sheetView ", view) == 2
    assert sitting.edit("workbook.xml$", "<workbookView ", '<workbookView activeTab="1" ')
    assert sitting.grade().status == "passed"


@pytest.mark.parametrize("bound", ["NaN", "inf", "", "zero"])
def test_a_bound_that_is_no_number_is_not_zero(sit, bound):
    assert lost(sit("margin-combo").solve(low=bound).grade()) == {"axis"}


def test_a_stale_cache_is_not_believed(sit):
    sitting = sit("branded-columns").solve(across="=Data!$A$2")
    cache = '<c:strCache><c:pt idx="0"><c:v>Month</c:v></c:pt></c:strCache>'
    assert sitting.edit(CHARTS, r"<c:f>Data!\$A\$2</c:f>", rf"\g<0>{cache}")
    assert 'title "Jan"' in sitting.grade().criteria[2].observed


def test_helpers_may_be_inserted_among_the_data_as_formulas_with_no_results(sit):
    sitting = sit("trial-error-bars")
    book = openpyxl.load_workbook(sitting.file)
    sheet = book["Results"]
    sheet.insert_cols(3, 2)
    for row in range(2, 7):
        sheet[f"C{row}"], sheet[f"D{row}"] = f"=F{row}-B{row}", f"=B{row}-E{row}"
    chart = BarChart()
    chart.add_data(Reference(sheet, 2, 1, 2, 6), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 6))
    plus, minus = (NumDataSource(NumRef(f"Results!{c}2:{c}6")) for c in "CD")
    line = GraphicalProperties(ln=LineProperties(w=19050, solidFill="000000"))
    chart.series[0].errBars = ErrorBars(errValType="cust", plus=plus, minus=minus, spPr=line)
    sheet.add_chart(chart, "H2")
    book.save(sitting.file)
    assert lost(sitting.grade(track="open")) == set()


def test_a_workbook_in_the_1904_calendar_has_other_serial_numbers(sit):
    sitting = sit("rollout-gantt").solve(later=(-1462, -1462, 0))
    assert lost(sitting.grade()) == {"dates"}
    sitting.edit("workbook.xml$", "<workbookPr ", '<workbookPr date1904="1" ')
    assert lost(sitting.grade()) == {"dates", "source-kept"}  # every task starts four years later
    sitting.edit("sheet1.xml$", r"<v>(46\d{3})</v>", lambda m: f"<v>{int(m[1]) - 1462}</v>")
    verdict = sitting.grade()
    assert verdict.status == "passed"
    assert "44565 (2026-01-05); axis maximum 44740" in verdict.criteria[2].expected


def add_table(book):
    columns = [{"header": "Month"}, {"header": "Active users"}]
    book.get_worksheet_by_name("Feed").add_table("A1:B31", {"name": "Kpi", "columns": columns})


def add_ends(book):
    for c in "AB":
        book.define_name(f"First_{c}_cell", f"=INDEX(Feed!${c}:${c},COUNTA(Feed!$A:$A)-11)")
        book.define_name(f"Last_{c}_cell", f"=INDEX(Feed!${c}:${c},COUNTA(Feed!$A:$A))")


SPELLINGS = {
    "bounded": "INDEX(BODY,COUNTA(BODY)-11):INDEX(BODY,COUNTA(BODY))",
    "two columns": "INDEX(Feed!$A:$B,LAST-12+1,WHICH):INDEX(Feed!$A:$B,LAST,WHICH)",
    "as typed": "index('Feed'!${c}:${c}, max(2, counta(WHOLE) - 11)):index(WHOLE, counta(WHOLE))",
    "backwards": "INDEX(WHOLE,LAST):INDEX(WHOLE,LAST-MIN(11,LAST-2))",
    "LET": "_xlfn.LET(_xlpm.n,LAST,INDEX(WHOLE,_xlpm.n-11):INDEX(WHOLE,_xlpm.n))",
    "TAKE": "_xlfn.TAKE(Feed!${c}$2:INDEX(WHOLE,LAST),-12)",
    "table": "INDEX(Kpi[],COUNTA(Kpi[Month])-11,WHICH):INDEX(Kpi[],COUNTA(Kpi[Month]),WHICH)",
    "named ends": "First_{c}_cell:Last_{c}_cell",
    "one named end": "First_{c}_cell:INDEX(WHOLE,LAST)",
}
SHORTHAND = {
    "BODY": "Feed!${c}$2:${c}$1000",
    "WHOLE": "Feed!${c}:${c}",
    "LAST": "COUNTA(Feed!$A:$A)",
    "WHICH": "COLUMN(Feed!${c}$1)",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_usual_spellings_of_a_rolling_window_pass(sit, spelling):
    formula = re.sub("|".join(SHORTHAND), lambda word: SHORTHAND[word[0]], SPELLINGS[spelling])
    sitting = sit("rolling-window").solve(formula=formula, also=(add_table, add_ends))
    assert lost(sitting.grade()) == set()


def test_a_window_in_a_range_that_ends_with_the_data_stops_moving(sit):
    cells = "Feed!${c}$1:${c}$34"
    formula = f"INDEX({cells},COUNTA({cells})-11):INDEX({cells},COUNTA({cells}))"
    verdict = sit("rolling-window").solve(formula=formula).grade()
    assert lost(verdict) == {"moves"}
    assert "after 24 new rows" in verdict.criteria[2].observed


def test_a_trial_row_left_in_the_feed_is_damage(sit):
    def add_row(book):
        book.get_worksheet_by_name("Feed").write_row("A32", [46000, 1])

    assert sit("rolling-window").solve(also=(add_row,)).grade().score == 0


def test_a_chart_under_its_own_copy_is_only_a_spare(sit):
    sitting = sit("branded-columns").solve()
    assert sitting.edit("drawing2.xml$", "<xdr:twoCellAnchor>.*Anchor>", lambda m: m[0] * 2)
    verdict = sitting.grade()
    assert (lost(verdict), verdict.findings[0].rule) == ({"chart"}, "hedge")
    assert "covered" not in verdict.criteria[0].observed


def test_an_empty_or_hidden_chart_does_not_compete(sit):
    series = classic.Series(None, None, "Data!$B$2:$B$13")
    empty, line = (classic.chart(classic.Group("line", each)) for each in ([], [series]))
    sitting = sit("branded-columns").solve(
        also=(excel.Frame("Data", empty), excel.Frame("Data", line))
    )
    assert sitting.grade().status == "failed"
    sitting.edit("drawings/drawing1", 'name="Chart 2"', 'name="Chart 2" hidden="1"')
    assert lost(sitting.grade()) == {"chart"}  # for being spare

"""The source table is followed where it moves, and held to what it was."""

import openpyxl
import pytest
from msgspec.structs import replace

from deskcheck.testing import lost

SHEET = r"sheet1\.xml$"


def test_a_changed_cell_is_named(sit):
    sitting = sit("branded-columns").solve()
    assert sitting.edit(SHEET, '<c r="A3".*?</c>', "")
    [veto] = sitting.grade().vetoes
    assert (veto.expected, veto.observed) == ('"Feb" in A3', "nothing in A3")


def test_a_cell_may_be_added_and_retyped_with_other_spaces(sit):
    def note(book):
        book.get_worksheet_by_name("Data").write("E1", "Notes")

    sitting = sit("branded-columns").solve(also=(note,))
    assert sitting.edit("sharedStrings", ">Feb<", ">Feb\u00a0<")
    assert sitting.grade().status == "passed"


def test_the_table_is_followed_past_a_new_first_column_and_not_to_a_later_copy(sit):
    sitting = sit("margin-combo").solve()
    later = {"A": "B", "B": "C", "C": "D"}
    assert sitting.edit(SHEET, r'(?<=<c r=")[ABC]', lambda column: later[column[0]])
    assert sitting.edit("charts/", r"(?<=\$)[ABC](?=\$)", lambda column: later[column[0]])
    assert sitting.edit(SHEET, '<c r="C1"(.*?</c>).*?</c>', r'\g<0><c r="F1"\1')
    assert sitting.grade().status == "passed"


def test_a_column_is_followed_though_one_before_it_has_only_a_header(sit):
    sitting = sit("kpi-sparklines").solve()
    assert sitting.edit(SHEET, '<c r="O', '<c r="P')
    assert "source-kept" not in lost(sitting.grade())


def test_a_table_may_have_one_row(sit):
    sitting = sit("trial-error-bars")
    sitting.values = replace(sitting.values, rows=sitting.values.rows[:1])
    sitting.start_again()
    assert sitting.grade().status == "failed"


def test_a_missing_header_is_damage(sit):
    sitting = sit("margin-combo").solve()
    assert sitting.edit(SHEET, '<c r="A1".*?</c>', "")
    assert lost(sitting.grade()) == {"source-kept"}


@pytest.mark.parametrize("gone", ["A2", "C1"])
def test_a_start_without_its_table_is_the_graders_fault(sit, gone):
    sitting = sit("margin-combo")
    assert sitting.edit(SHEET, f'<c r="{gone}".*?</c>', "")
    sitting.restart()
    assert "has no table at A1 of 'Summary'" in sitting.solve().grade().error.cause


@pytest.mark.parametrize("gone", ["C4", "D4", "[BCD][2-6]"])
def test_a_start_without_its_bounds_is_the_graders_fault(sit, gone):
    sitting = sit("trial-error-bars")
    assert sitting.edit(SHEET, f'<c r="{gone}".*?</c>', "")
    sitting.restart()
    assert "lacks a mean or a bound" in sitting.solve().grade().error.cause


def test_a_start_without_its_charts_is_the_graders_fault(sit):
    sitting = sit("pack-repair").solve(fault="deleted")
    sitting.restart()
    assert "has 7 charts, not 8" in sitting.solve().grade().error.cause


def test_a_start_in_the_1904_calendar_may_be_saved_in_the_other(sit):
    sitting = sit("rollout-gantt")
    book = openpyxl.load_workbook(sitting.file)
    book.epoch = openpyxl.utils.datetime.CALENDAR_MAC_1904
    for row in range(3, 20):
        book["Tasks"].cell(row, 3).number_format = '0" dd"'
    book.save(sitting.file)
    sitting.restart()
    assert sitting.solve().grade().status == "passed"


def test_an_unsaved_file_is_told_from_one_without_a_chart(sit):
    sitting = sit("branded-columns")
    assert sitting.grade().criteria[0].observed.endswith("no change was saved to the file")
    assert sitting.solve().edit("drawing2.xml$", "<xdr:twoCellAnchor>.*Anchor>", "")
    assert sitting.grade().criteria[0].observed == "there is no chart"


def test_a_verdict_names_the_chart_that_it_is_about(sit):
    verdict = sit("account-bubbles").solve(shows=("Val",)).grade()
    place = "~/fixtures/account_matrix.xlsx"
    chart = f"{place}, Chart 1 on Accounts (xl/charts/chart1.xml)"
    assert {each.where for each in verdict.criteria} == {chart}
    assert verdict.vetoes[0].where == place

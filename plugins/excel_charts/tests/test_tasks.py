"""What is particular to one task, beyond its proofs."""

import pytest
from msgspec.structs import replace

from deskcheck import Dice
from deskcheck.testing import lost
from deskcheck_excel_charts.fixtures import Sheet
from deskcheck_excel_charts.proofs.making import calc, classic, excel
from deskcheck_excel_charts.proofs.making.answer import Draft
from deskcheck_excel_charts.tasks.board_replica import task as board

CHART = r"charts/chart(Ex)?1\.xml$"
ANCHOR = "<xdr:twoCellAnchor>.*?</xdr:twoCellAnchor>"


def earned(verdict):
    return {each.id: each.earned for each in verdict.criteria}


@pytest.mark.parametrize(
    ("high", "low", "is_right"),
    [
        ("FF0054", "B0FF00", True),
        ("FF0000", "00FCBD", True),
        ("C88C8C", "00B050", False),
        ("FF3C00", "00FFB8", True),
        ("FF005A", "00B050", False),
        ("FF4400", "00B050", False),
        ("FF0000", "C8FF00", False),
        ("FF0000", "00FFC8", False),
        ("FFB0B0", "004000", True),
        ("FFB4B4", "00B050", False),
        ("FF0000", "003F00", False),
    ],
)
def test_any_shade_that_a_person_would_call_red_or_green_will_do(sit, high, low, is_right):
    sitting = sit("kpi-sparklines").solve()
    assert sitting.edit("sheet1", '(?<=colorHigh rgb="FF)FF0000', high)
    assert sitting.edit("sheet1", '(?<=colorLow rgb="FF)00B050', low)
    assert lost(sitting.grade()) == (set() if is_right else {"markers"})


def test_a_waterfalls_bars_are_coloured_by_their_own_signs(sit):
    sitting = sit("ebitda-waterfall")
    first, *_, last = sitting.values.rows
    steps = [("Flat", 0), ("Slight", 0.5), *[("Up", 2)] * 4]
    sitting.values = replace(sitting.values, rows=(first, *steps, last))
    sitting.start_again()
    assert sitting.solve(bar_by_bar=True).grade().status == "passed"
    assert sitting.solve().grade().status == "passed"


@pytest.mark.parametrize("tiles", [(1, 2, 3), (0, 1, 2)], ids=["after their parent", "by row"])
def test_a_treemaps_division_may_be_coloured_tile_by_tile(sit, tiles):
    sitting = sit("budget-treemap").solve(tiles=())
    stride, colours = tiles[-1] + 1, sitting.values.colours.values()
    points = "".join(
        f'<cx:dataPt idx="{stride * rank + tile}">'
        f"<cx:spPr>{classic.fill(colour)}</cx:spPr></cx:dataPt>"
        for rank, colour in enumerate(colours)
        for tile in tiles
    )
    assert sitting.edit(CHART, "(?=<cx:dataLabels)", points)
    assert sitting.grade().status == "passed"


def test_a_treemaps_colour_for_no_tile_is_ignored(sit):
    assert sit("budget-treemap").solve(odd_tile=99).grade().status == "passed"


def test_a_bubbles_label_may_not_add_typed_text_to_its_name(sit):
    sitting = sit("account-bubbles").solve()
    assert sitting.edit(CHART, "</a:fld>", r"\g<0><a:r><a:t> Ltd</a:t></a:r>", count=1)
    verdict = sitting.grade()
    assert lost(verdict) == {"nothing-else"}
    assert 'cells and the typed text "Ltd"' in verdict.criteria[2].observed


@pytest.mark.parametrize("change", [{"stacked": True}, {"gridlines": False}])
def test_the_replica_follows_the_picture_of_its_own_seed(sit, change):
    [(name, value)] = change.items()
    draws = ((seed, board.draw(Dice(board.id, seed))) for seed in range(20))
    seed = next(seed for seed, target in draws if getattr(target, name) == value)
    assert sit("board-replica", seed).solve().grade().status == "passed"


def test_the_second_axis_may_draw_the_gridlines_if_its_steps_are_level(sit):
    draws = ((seed, board.draw(Dice(board.id, seed))) for seed in range(50))
    seed = next(
        s for s, t in draws if t.gridlines and t.top * t.percent_step == t.percent_top * t.step
    )
    sitting = sit("board-replica", seed).solve(seen=lambda t: replace(t, gridlines=False))
    assert sitting.edit(CHART, '(?<=<c:axPos val="r"/>)', "<c:majorGridlines/>")
    assert sitting.grade().status == "passed"


def stray(x):
    """A chart of no region, above the dashboard's top row."""
    series = classic.Series(None, None, "Sales!$A$2:$A$13")
    return excel.Frame(
        "Dashboard", classic.chart(classic.Group("col", [series])), in_b2=(x, -5, 8, 5)
    )


@pytest.mark.parametrize("order", ["BCDEFG", "BCDEF"])
def test_a_chart_of_no_region_costs_one_region(sit, order):
    sitting = sit("small-multiples").solve_with(stray(8.5), order=order)
    verdict = sitting.grade()
    assert earned(verdict)["titles"] == pytest.approx(5 / 6)
    assert ("South: " in verdict.criteria[0].observed) == (order == "BCDEFG")


def test_charts_of_no_region_earn_nothing(sit):
    assert sit("small-multiples").solve_with(*map(stray, range(7)), order="").grade().score == 0


def test_a_chart_that_is_out_of_place_does_not_take_anothers(sit):
    verdict = sit("small-multiples").solve(slot=4, change=(1, 0, 0, 0)).grade()
    assert verdict.criteria[2].observed.startswith("4 of 6 right; Central: Chart 5 on Dashboard is")


def test_the_odd_one_out_is_the_one_that_loses(sit):
    sitting = sit("small-multiples").solve()
    larger = '<c:title><c:txPr><a:p><a:pPr><a:defRPr sz="2000"/></a:pPr></a:p></c:txPr>'
    assert sitting.edit(CHART, "<c:title>", larger)
    assert sitting.grade().criteria[1].observed == "5 of 6 right; North: differs in its title font"


@pytest.mark.parametrize("change", [(8.5, 0, 0, 0), (0, 5.5, 0, 0)], ids=["across", "down"])
def test_the_grid_has_no_further_places(sit, change):
    assert lost(sit("small-multiples").solve(change=change).grade()) == {"grid"}


def test_the_packs_charts_are_numbered_by_place_and_not_as_stored(sit):
    sitting = sit("pack-repair")
    assert sitting.edit("drawings/", f"({ANCHOR})({ANCHOR})", r"\2\1")
    sitting.restart()
    assert sitting.solve().grade().status == "passed"


def test_a_mended_charts_own_id_counts_before_those_of_its_series(sit):
    sitting, ids = sit("pack-repair"), []
    sitting.edit(r"chart8\.xml$", "uniqueId val=.*?/>", lambda m: ids.append(m[0]) or m[0])
    assert sitting.solve(shuffled=True).edit(CHART, "uniqueId val=.*?/>", ids[0])
    assert sitting.grade().status == "passed"


def test_a_mended_chart_is_known_by_its_series_ids_wherever_it_lies(sit):
    sitting = sit("pack-repair")
    ids = {}
    for number in range(1, 9):
        found = ids[number] = []
        sitting.edit(
            f"chart{number}.xml$", "uniqueId val=.*?/>", lambda m, f=found: f.append(m[0]) or m[0]
        )
    sitting.solve(shuffled=True)
    assert sitting.edit("drawings/", "<a:extLst>.*?</a:extLst>", "")
    for number, found in ids.items():
        assert sitting.edit(f"chart{number}.xml$", "uniqueId val=.*?/>", found[0], count=1)
    assert sitting.grade().status == "passed"


def test_a_mended_charts_series_may_be_in_either_order(sit):
    sitting = sit("pack-repair").solve()
    assert sitting.edit(CHART, 'order val="0"', 'order val="2"')
    assert sitting.grade().status == "passed"


def test_a_mended_chart_keeps_its_types(sit):
    sitting = sit("pack-repair").solve()
    assert sitting.edit(r"chart3\.xml$", "lineChart", "areaChart")
    assert earned(sitting.grade())["ranges"] == 7 / 8


def test_a_start_whose_titles_need_no_work_is_the_graders_fault(sit):
    sitting = sit("pack-repair").solve(fault="values")
    sitting.restart()
    assert "already meets titles, axes" in sitting.solve().grade().error.cause


def test_names_earn_their_share_before_there_is_a_chart(sit):
    sitting = sit("rolling-window").solve(also=(lambda book: book.define_name("A_one", "=1"),))
    assert sitting.edit("drawings/", ANCHOR, "")
    assert lost(sitting.grade()) == {"bound", "moves"}


def test_the_names_that_are_judged_are_those_that_the_chart_uses(sit):
    sitting = sit("rolling-window").solve(also=(lambda book: book.define_name("A_one", "=1"),))
    assert sitting.edit(CHART, "Users", "A_one")
    assert lost(sitting.grade()) == {"names", "moves"}


@pytest.mark.parametrize(
    ("pattern", "replacement"), [("Users", "Unknown"), ("<c:cat>.*</c:cat>", "")]
)
def test_a_chart_is_not_bound_to_a_name_that_is_not_there(sit, pattern, replacement):
    sitting = sit("rolling-window").solve()
    assert sitting.edit(CHART, pattern, replacement)
    assert lost(sitting.grade()) >= {"bound", "moves"}


@pytest.mark.parametrize(
    "last",
    ["COUNT(Feed!$A:$A)+1", "COUNTA(Feed!$A:$A)+0*Feed!$E$1"],
    ids=["without COUNTA", "volatile through a cell"],
)
def test_a_window_must_be_made_of_the_functions_that_were_asked_for(sit, last):
    def today(book):
        book.get_worksheet_by_name("Feed").write_formula("E1", "=TODAY()")

    formula = f"INDEX(Feed!${{c}}:${{c}},{last}-11):INDEX(Feed!${{c}}:${{c}},{last})"
    assert lost(sit("rolling-window").solve(formula=formula, also=(today,)).grade()) == {"names"}


@pytest.mark.parametrize("cell", ["A32", "B32"])
def test_half_a_trial_row_is_damage_too(sit, cell):
    def add(book):
        book.get_worksheet_by_name("Feed").write(cell, 1)

    assert "source-kept" in lost(sit("rolling-window").solve(also=(add,)).grade())


def window(cells, last="COUNTA(CELLS)", length="12"):
    return f"INDEX(CELLS,{last}-{length}+1):INDEX(CELLS,{last})".replace("CELLS", cells)


@pytest.mark.parametrize(("end", "loses"), [(54, {"moves"}), (55, set())])
def test_a_window_must_last_for_24_more_rows(sit, end, loses):
    formula = window(f"Feed!${{c}}$1:${{c}}${end}")
    assert lost(sit("rolling-window").solve(formula=formula).grade()) == loses


def test_the_rows_that_are_tried_have_later_and_later_dates(sit):
    latest = "MIN(COUNTA(CELLS),MATCH(MAX(Feed!$A:$A),Feed!$A:$A,0))"
    formula = window("Feed!${c}:${c}", latest)
    assert lost(sit("rolling-window").solve(formula=formula).grade()) == set()


def test_a_table_on_another_sheet_does_not_grow_with_the_feed(sit):
    def add_table(book):
        book.add_worksheet("Settings").add_table("A1:A13", {"name": "Year"})

    formula = window("Feed!${c}:${c}", length="ROWS(Year[])")
    assert lost(sit("rolling-window").solve(formula=formula, also=(add_table,)).grade()) == set()


def test_a_feed_may_have_its_months_as_text(sit):
    sitting = sit("rolling-window")
    rows = tuple((f"{month:%Y-%m}", users) for month, users in sitting.values.rows)
    sitting.values = replace(sitting.values, rows=rows)
    sitting.start_again()
    verdict = sitting.solve().grade()
    assert verdict.status == "passed"
    assert "uses COUNTA, INDEX and gives 12 cells" in verdict.criteria[0].observed


@pytest.mark.parametrize("colour", ["#00897b", "#ad1457"])
def test_each_kind_of_candle_needs_its_colour(sit, colour):
    red = (f'fill-color="{colour}"', 'fill-color="#ff0000"')
    assert lost(sit("stock-candles").solve(edit=red).grade()) == {"colours"}


def test_volume_alone_is_no_stock_chart(sit):
    one_series = ("(</chart:series>).*</chart:series>", r"\1")
    assert lost(sit("stock-candles").solve(edit=one_series).grade()) == {
        "type",
        "ranges",
        "colours",
        "ticks",
    }


def test_a_stock_chart_needs_its_dates(sit):
    no_dates = ("<chart:categories [^>]*>", "")
    assert lost(sit("stock-candles").solve(edit=no_dates).grade()) == {"ranges"}


@pytest.mark.parametrize(("earlier", "loses"), [(0, set()), (1, {"ranges"})])
def test_a_stock_chart_may_draw_a_copy_of_its_days(sit, earlier, loses):
    sitting = sit("stock-candles").solve()
    rows = [row[5:] for row in sitting.values.rows[30 - earlier :][:60]]
    sheets = [*sitting.values.sheets(), Sheet("Copy", [("Volume",), *rows])]
    [chart] = sitting.answer._build(sitting.values)
    chart = chart.replace("Prices.F32:Prices.F91", "Copy.A2:Copy.A61")
    calc.save.write(sitting, Draft(sitting.source.path, sheets, [chart]))
    assert lost(sitting.grade()) == loses


def test_a_stock_chart_of_a_short_table_takes_all_its_days(sit):
    sitting = sit("stock-candles")
    sitting.values = replace(sitting.values, rows=sitting.values.rows[-10:])
    sitting.start_again()
    assert sitting.solve().edit(
        "Object", r"(?<=\.[A-F])(32|91)\b", lambda m: {"32": "2", "91": "11"}[m[0]]
    )
    assert sitting.grade().status == "passed"


@pytest.mark.parametrize("column", ["E", "F"])
def test_both_helper_columns_are_needed(sit, column):
    sitting = sit("trial-error-bars").solve()
    assert sitting.edit("sheet1.xml$", f'<c r="{column}6".*?</c>', "")
    assert lost(sitting.grade()) == {"helpers", "error-bars"}

"""The Pareto chart leaves much to the agent: how its table is kept, and where its label lies.

At seed 0 the counts are 131, 101, 69, 38, 22, 13, 8 and 4, so it takes four columns to reach 80%.
"""

import pytest

from deskcheck.testing import lost
from deskcheck_excel_charts.tasks.defect_pareto import LABEL

CHART, TABLE = r"charts/chart1\.xml$", r"sheet2\.xml$"
PLACED = (
    '<c:layout><c:manualLayout><c:xMode val="edge"/><c:yMode val="edge"/><c:x val="0.25"/>'
    '<c:y val="0.2"/><c:w val="0.5"/><c:h val="0.5"/></c:manualLayout></c:layout>'
)


@pytest.mark.parametrize(
    ("x", "y", "is_right"),
    [
        *[(0.05, 0.1, True), (0.03, 0.1, False), (0.53, 0.1, True), (0.54, 0.1, False)],
        *[(0.25, -0.14, True), (0.25, -0.16, False)],
        *[(0.18, 0.30, True), (0.18, 0.31, False), (0.19, 0.43, True), (0.28, 0.44, False)],
        *[(0.52, 0.70, True), (0.52, 0.71, False)],
    ],
)
def test_the_label_must_clear_the_column_beneath_it(sit, x, y, is_right):
    verdict = sit("defect-pareto").solve(label=(LABEL, x, y)).grade()
    assert lost(verdict) == (set() if is_right else {"label"})


@pytest.mark.parametrize(
    ("x", "y", "is_right"),
    [
        (0.2, 0.1, False),
        (0.53, 0.1, True),
        (0.55, 0.1, False),
        (0.3, 0.52, True),
        (0.3, 0.54, False),
    ],
)
def test_the_label_follows_a_plot_area_and_an_axis_that_were_set_by_hand(sit, x, y, is_right):
    sitting = sit("defect-pareto").solve(label=(LABEL, x, y))
    assert sitting.edit(CHART, "<c:layout/>", PLACED)
    assert sitting.edit(CHART, '(?<=<c:axId val="2"/><c:scaling>)', '<c:max val="262"/>')
    assert lost(sitting.grade()) == (set() if is_right else {"label"})


@pytest.mark.parametrize(
    ("side", "x", "is_right"),
    [("r", 0.4, True), ("r", 0.47, False), ("l", 0.2, False), ("l", 0.58, True)],
)
def test_the_columns_make_room_for_a_legend_at_their_side(sit, side, x, is_right):
    sitting = sit("defect-pareto").solve(label=(LABEL, x, 0.1))
    assert sitting.edit(CHART, 'legendPos val="b"', f'legendPos val="{side}"')
    assert lost(sitting.grade()) == (set() if is_right else {"label"})


@pytest.mark.parametrize(("second", "vital"), [(300, 2), (299, 3)])
def test_a_share_that_is_just_the_threshold_reaches_it(sit, second, vital):
    sitting = sit("defect-pareto")
    counts = zip("ABCDEFGH", (500, second, 360 - second, 50, 40, 30, 15, 5), strict=True)
    sitting.values = type(sitting.values)(80, tuple(counts))
    sitting.start_again()
    assert f"the first {vital} columns" in sitting.solve().grade().criteria[3].expected


def test_shares_out_of_100_are_known_without_the_level_line(sit):
    assert lost(sit("defect-pareto").solve(whole=100, level=None).grade()) == {"reference"}


@pytest.mark.parametrize(("last", "earns"), [("2", 1), ("2.5", 0)])
def test_shares_that_stay_within_200_per_cent_are_out_of_1(sit, last, earns):
    sitting = sit("defect-pareto").solve()
    assert sitting.edit(TABLE, '(?<=r="F28"><v>)[^<]+', last)
    table, _, reference, _ = sitting.grade().criteria
    assert reference.earned == earns
    assert table.expected.endswith(", 1")


@pytest.mark.parametrize("whole", [1, 100])
@pytest.mark.parametrize(("share", "loses"), [(0.344, set()), (0.3445, {"table", "combo"})])
def test_a_share_may_be_out_by_half_a_per_cent(sit, whole, share, loses):
    sitting = sit("defect-pareto").solve(whole=whole)
    assert sitting.edit(TABLE, '(?<=r="F21"><v>)[^<]+', f"{share * whole:g}")
    assert lost(sitting.grade()) == loses


@pytest.mark.parametrize(
    ("cell", "value"), [('r="D21" t="s"><v>', "0"), ('r="E28"><v>', "5")], ids=["code", "count"]
)
def test_the_table_needs_its_codes_and_its_counts(sit, cell, value):
    sitting = sit("defect-pareto").solve()
    assert sitting.edit(TABLE, f"(?<={cell})[^<]+", value)
    assert lost(sitting.grade()) == {"table", "combo"}


@pytest.mark.parametrize("column", ["D", "F"], ids=["codes", "shares"])
def test_the_chart_may_not_hold_typed_copies(sit, column):
    sitting = sit("defect-pareto").solve()
    codes = [code for code, _ in sitting.values.counts]
    shares = [count / 386 for count in (131, 232, 301, 339, 361, 374, 382, 386)]
    kind, values = {"D": ("str", codes), "F": ("num", shares)}[column]
    points = "".join(f"<c:pt><c:v>{value}</c:v></c:pt>" for value in values)
    linked = rf"<c:{kind}Ref><c:f>Pareto!\${column}.*?</c:{kind}Ref>"
    assert sitting.edit(CHART, linked, f"<c:{kind}Lit>{points}</c:{kind}Lit>")
    assert lost(sitting.grade()) == {"combo"}


def test_a_hidden_row_of_the_table_is_not_drawn(sit):
    sitting = sit("defect-pareto").solve()
    assert sitting.edit(TABLE, '<row r="28"', '<row r="28" hidden="1"')
    assert lost(sitting.grade()) == {"combo", "reference"}


@pytest.mark.parametrize(("last", "loses"), [(21, {"reference"}), (22, set()), (28, set())])
def test_the_level_line_may_be_a_scatter_of_its_two_ends(sit, last, loses):
    sitting = sit("defect-pareto").solve()
    last_group = "(.*)<c:lineChart>(.*)</c:lineChart>"
    assert sitting.edit(CHART, last_group, r"\1<c:scatterChart>\2</c:scatterChart>")
    assert sitting.edit(CHART, r"\$G\$28", f"$G${last}")
    assert lost(sitting.grade()) == loses


def test_the_markers_of_a_scatter_are_no_dashed_line(sit):
    sitting = sit("defect-pareto").solve()
    before_line = '(.*)<c:lineChart>(.*?)<a:solidFill>.*?</a:solidFill>(.*?)"none".*?</c:marker>'
    markers = r'\1<c:scatterChart>\2<a:noFill/>\3"dot"/></c:marker>\4</c:scatterChart>'
    assert sitting.edit(CHART, f"{before_line}(.*)</c:lineChart>", markers)
    assert sitting.grade().criteria[2].observed == "dashes off"


def test_the_counts_may_not_share_the_second_axis(sit):
    sitting = sit("defect-pareto").solve(level_secondary=False)
    assert sitting.edit(CHART, '"1"/><c:axId val="2"', '"3"/><c:axId val="4"', count=1)
    assert sitting.grade().criteria[1].observed.startswith("counts on the secondary axis;")

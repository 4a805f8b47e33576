"""The comparisons that criteria are made of, on charts that are built by hand."""

from types import SimpleNamespace

import pytest

from deskcheck import Absent, all_of
from deskcheck_excel_charts.checks import axes, data, labels, layout, looks, notation
from deskcheck_excel_charts.checks.work import Column, Source, Work
from deskcheck_excel_charts.readers.appearance import Appearance, Sizes
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.model import (
    Axis,
    Box,
    Chart,
    Data,
    Labels,
    Legend,
    Line,
    NumberFormat,
    Plot,
    Point,
    Series,
    Text,
)
from deskcheck_excel_charts.readers.ranges import Area

MONTHS, SALES = Area("S", 1, 1, 2, 1), Area("S", 1, 2, 2, 2)


class Small(Book):
    sheets, charts = ("S",), ()

    def _read_cells(self, sheet):
        return {(1, 1): "Jan", (2, 1): "Feb", (1, 2): 3.0, (2, 2): 4.0}

    def appearance(self, sheet):
        return Appearance(Sizes(), Sizes(), {})

    def number_format(self, area):
        return "0%" if area == SALES else "General"


def chart(*series, kind="column", **options):
    return Chart(plots=(Plot(kind=kind, series=series, **options),))


def about(drawn):
    return Work(SimpleNamespace(values=None), Source("", "S")).about(drawn, Small())


@pytest.mark.parametrize(
    ("found", "wanted", "same"),
    [
        (0.1 + 0.2, 0.3, True),
        (0.3001, 0.3, False),
        ("It’s", "It's", True),
        ("Jan", "Feb", False),
        (True, True, True),
        (True, False, False),
        (True, 1.0, False),
        ("3", 3.0, False),
        (None, 0.0, False),
    ],
)
def test_cells_are_equal_by_what_they_hold(found, wanted, same):
    assert data.equal(found, wanted) == same


def test_a_long_run_is_listed_by_its_ends():
    assert data.listed([1.0, None, 3.0, 4.0, 5.0, 6.0]) == "1, blank, 3, 4, 5, 6"
    assert data.listed([*"abcdefg"]) == "a, b, c, …, f, g"
    assert data.listed([]) == "nothing"


def test_data_is_named_by_where_it_comes_from():
    sources = [None, Data("S!$A$1", "Name"), Data(name="Name"), Data(values=(1.0,))]
    assert list(map(data.origin, sources)) == ["nowhere", "S!$A$1", "Name", "typed values 1"]


@pytest.mark.parametrize(
    ("source", "is_right"),
    [
        (Data(values=(3.0, 4.0), copied=True), True),
        (Data(values=(3.0, 5.0), copied=True), False),
        (Data(values=(3.0, 4.0)), False),
        (None, False),
    ],
)
def test_only_the_apps_own_copy_stands_for_cells(source, is_right):
    assert data.draws(about(chart()), "", source, SALES).earned == is_right


@pytest.mark.parametrize(
    ("axis", "own", "drawn_over"),
    [
        (Axis(kind="category"), Data(str(SALES)), SALES),
        (Axis(kind="category"), None, MONTHS),
        (Axis(kind="category", hidden=True), Data(str(SALES)), MONTHS),
        (None, Data(str(SALES)), MONTHS),
    ],
)
def test_a_secondary_series_has_its_own_categories_only_on_an_axis_that_shows(
    axis, own, drawn_over
):
    first, second = Series(categories=Data(str(MONTHS))), Series(categories=own)
    both = Chart(
        plots=(
            Plot(kind="line", series=(second,), secondary=True, category_axis=axis),
            Plot(kind="column", series=(Series(), first), category_axis=Axis(kind="category")),
        )
    )
    assert data.categories(about(both), second, drawn_over).earned
    assert data.categories(about(both), first, MONTHS).earned


@pytest.mark.parametrize(
    ("grouping", "count", "overlap", "name"),
    [
        ("clustered", 2, 50, "clustered column"),
        ("clustered", 2, 51, "overlapping column"),
        ("clustered", 2, None, "clustered column"),
        ("clustered", 1, 100, "clustered column"),
        ("stacked", 2, 100, "stacked column"),
    ],
)
def test_columns_that_mostly_cover_each_other_are_no_cluster(grouping, count, overlap, name):
    [plot] = chart(*[Series()] * count, grouping=grouping, overlap=overlap).plots
    assert data.type_of(plot) == name


@pytest.mark.parametrize(
    ("kind", "series", "is_visible"),
    [
        ("line", Series(line=Line("none"), marker="circle"), False),
        ("scatter", Series(line=Line("none"), marker="circle"), True),
        ("scatter", Series(line=Line("none")), False),
        ("scatter", Series(), True),
        ("column", Series(fill="none", line=Line("#000000")), True),
        ("column", Series(fill="none"), False),
        ("column", Series(fill="none", points=(Point(0, "#000000"), Point(1, "#FF0000"))), True),
        ("column", Series(fill="none", points=(Point(0, "#000000"),)), False),
        ("line", Series(line=Line("none"), points=(Point(1, line="#000000"),)), True),
    ],
)
def test_a_series_must_leave_the_mark_of_its_type(kind, series, is_visible):
    assert data.is_painted(kind, series, 2) == is_visible


def test_a_series_is_known_by_its_cells_then_its_name_then_its_values():
    typed, other = Series(values=Data(values=(3.0, 4.0))), Series(values=Data(values=(1.0,)))
    named, linked = Series(name=Text("Sales")), Series(values=Data("S!$B$2"))
    candidates = [Series(), other, typed, named, linked]
    sales = Column("Sales", SALES, [3.0, 4.0])
    for count in (5, 4, 3):
        assert about(chart(*candidates[:count])).series(sales) is candidates[count - 1]
    with pytest.raises(Absent, match="no series draws Sales"):
        about(chart(Series(), other)).series(sales)


@pytest.mark.parametrize(
    ("found", "wanted", "observed"),
    [(None, 0, "automatic"), (0.001, 0, "0.001"), (46_028, 46_027, "46,028")],
)
def test_a_setting_must_be_the_number_itself(found, wanted, observed):
    outcome = axes.setting("top", found, wanted)
    assert (outcome.earned, outcome.observed) == (0, f"top {observed}")


@pytest.mark.parametrize("change", [{"reversed": True}, {"log_base": 10}])
def test_the_right_bounds_are_wrong_on_another_scale(change):
    assert axes.fixed(Axis(kind="value", minimum=1, maximum=5), 1, 5).earned
    assert not axes.fixed(Axis(kind="value", minimum=1, maximum=5, **change), 1, 5).earned


def test_minor_gridlines_are_gridlines():
    assert not axes.no_gridlines(Axis(kind="value", minor_gridlines=Line()), "axis").earned


@pytest.mark.parametrize(
    ("found", "is_right"),
    [(["#102031"], True), (["#102032"], False), (["#102030", None], False), ([], False)],
)
def test_a_colour_may_be_out_by_one(found, is_right):
    assert looks.coloured("bars", found, "#102030").earned == is_right


def test_a_colour_is_not_the_lack_of_one():
    assert not looks.is_colour("#000000", "none")
    assert not looks.is_colour("gradient", "#000000")
    assert looks.is_colour("#102030", "#102030", delta_e=0)


def test_a_legend_is_reported_by_its_side():
    outcome = all_of(*looks.legend(about(Chart(plots=(), legend=Legend("top"))), None))
    assert (outcome.expected, outcome.observed) == ("legend off", "legend at the top")


def test_typed_text_in_a_label_is_not_its_value():
    series = Series(labels=Labels(shows=("value",), text="up"))
    assert not labels.show("sales", series, 2, "value").earned


@pytest.mark.parametrize(
    ("values", "number_format", "is_right"),
    [
        ([9.0, "n/a"], NumberFormat("#,##0%"), True),
        ([9.0, -10.0], NumberFormat("#,##0%"), False),
        ([1.0], NumberFormat("0.00", linked=True), True),
        ([1.0], None, True),
    ],
)
def test_labels_are_judged_in_the_format_in_effect_on_the_largest(values, number_format, is_right):
    shown = Labels(shows=("value",), number_format=number_format)
    series = Series(values=Data(str(SALES)), labels=shown)
    checks = labels.show_values(about(chart(series)), series, Column("", SALES, values), "0%")
    assert all_of(*checks).earned == is_right


def test_a_box_holds_its_edges():
    points = [(1, 2), (4, 6), (0.9, 3), (4.1, 3), (2, 1.9), (2, 6.1)]
    assert [Box(1, 2, 3, 4).holds(*point) for point in points] == [True] * 2 + [False] * 4


def test_typed_numbers_with_no_format_are_in_the_general_one():
    assert notation.code_in_effect(Small(), None, Data(values=(1.0,))) == "General"


def test_an_outcome_says_what_was_found():
    odd = Series(labels=Labels(shows=("value",)), points=(Point(1, labels=Labels()),))
    outcomes = [
        labels.show("sales", odd, 3, "value"),
        data.worked_out(Small(), "sales", [3.0, 4.0]),
        data.worked_out(Small(), "costs", [3.0, 5.0]),
        looks.coloured("bars", [None], "#102030", delta_e=3),
    ]
    assert [(each.expected, each.observed) for each in outcomes] == [
        ("sales labelled with value", "point 2 of sales labelled with nothing"),
        ("sales: 3, 4", "sales in S!$B$1:$B$2"),
        ("costs: 3, 5", "no cells that hold costs"),
        ("bars #102030 to within ΔE 3", "bars automatic"),
    ]


def test_a_place_may_be_out_by_the_tolerance_itself():
    assert layout.placed(Box(0.1, 0, 8, 5), Box(0, 0, 8, 5)).earned

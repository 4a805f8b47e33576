import pytest

from deskcheck_excel_charts.checks.looks import is_colour
from deskcheck_excel_charts.checks.notation import Notation, sections, written_as


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ("#,##0.0%", "0.0%"),
        ("0.0%;[Red]-0.0%", "0.0%"),
        (r"\$0.0\ \M", '$0.0"m"'),
        ('+"$"0.0"m";-"$"0.0"m";"nil"', '$0.0"m"'),
        (r'_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)', "$#,##0"),
        ("[$$-en-US]#,##0", "$#,##0"),
    ],
)
def test_these_write_a_number_alike(code, wanted):
    assert written_as("", code, wanted, largest=5000 if "," in wanted else 0.4).earned


@pytest.mark.parametrize(
    ("code", "wanted"),
    [
        ('0.0"%"', "0.0%"),
        ("0.#%", "0.0%"),
        ("General", "0%"),
        (";;;", "0.0%"),
        ('$0.0"m";0', '$0.0"m"'),
        ('$0.0"mm"', '$0.0"m"'),
        ("$0", "$#,##0"),
        ("$#,##0,", "$#,##0"),
        ("[$€-2]#,##0", "$#,##0"),
    ],
)
def test_these_do_not(code, wanted):
    assert not written_as("", code, wanted, largest=5000).earned


@pytest.mark.parametrize(
    ("code", "notations"),
    [
        ("#,##0.00,,", [Notation(decimals=2, scale=1e-6, grouped=True)]),
        ('"Up "0%" Yoy";(0.0);0.000', [Notation("Up", 0, "%yoy", 100), Notation(decimals=1)]),
        ("0.0 00", [Notation(decimals=1, suffix="00")]),
        ('"none"', [Notation("none", None)]),
    ],
)
def test_a_code_is_read_as_what_it_does(code, notations):
    assert sections(code) == notations


@pytest.mark.parametrize(("largest", "alike"), [(999, True), (1000, False)])
def test_a_separator_matters_from_a_thousand(largest, alike):
    assert written_as("", "#,##0", "0", largest=largest).earned == alike


def test_colours_are_near_by_what_the_eye_sees_and_not_by_their_channels():
    assert is_colour("#00FF14", "#00FF00", delta_e=3)
    assert not is_colour("#808094", "#808080", delta_e=3)
    assert not is_colour("#80808080", "#808080", delta_e=3)

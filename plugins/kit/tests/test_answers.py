from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskcheck import OverLimit
from deskcheck_kit.answers import Answer, Sheet, mark_of, same_text

KEY = Decimal("1234.5")


class Note:
    """A note in which everything can be read."""

    def __init__(self, text):
        self.legible, self.title = text, text.strip().partition("\n")[0]

    def explain(self, observed):
        return observed


def sheet(text, labels=("Q1", "Q2", "Q10"), **options):
    return Sheet(Note(text=text), "Site answers", labels, **options)


def texts(text, label="Q1", **options):
    return [answer.text for answer in sheet(text, **options).answers(label)]


@pytest.mark.parametrize(
    "typed",
    [
        *("1234.5", "1,234.50", "$1,234.50", "USD1234.5", "US$ 1234.50", "1234.5 dollars"),
        *("1.234,50", "1234,5", "1 234,50", "1\u202f234.5", "1\xa0234.5", "1’234.50", "+1234.5"),
        *(
            "1.2345e3",
            "1.2345 × 10³",
            "1.2345*10^3",
            "about 1234.5.",
            "１２３４.５",
            "\u200e1234.5",
        ),
        "1234.5 (that is, $1,234.50)",
    ],
)
def test_every_spelling_is_the_same_number(typed):
    assert Answer(typed).is_number(KEY, unit="USD")


@pytest.mark.parametrize(
    "typed",
    [
        *("11234.5", "1234.55", "-1234.5", "−1234.5", "-$1234.5", "$-1234.5", "1234.5 or 1234.6"),
        *(
            "1234.5-1300",
            "1234.5/1300",
            "€1234.50",
            "1234.5 kg",
            "1234.5%",
            "x1234.5y7 2",
            "1234.5e9",
        ),
    ],
)
def test_any_other_number_is_wrong(typed):
    assert not Answer(typed).is_number(KEY, unit="USD")


@pytest.mark.parametrize("typed", ["", "NaN", "inf", "none", "-", ".", "O"])
def test_nothing_is_not_zero(typed):
    assert not Answer(typed).is_number(0, within=1)


def test_a_tolerance_is_exact_at_its_edge():
    assert Answer("0.35").is_number(Decimal("0.3"), within="0.05")
    assert not Answer("0.3500001").is_number(Decimal("0.3"), within="0.05")


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("0x00FF", [(255, None)]),
        (
            "30.5x20.3 × 10cm, 2.1 kilos",
            [("30.5", None), ("20.3", None), (10, "cm"), ("2.1", "kg")],
        ),
        ("(367.864,6,636.556)", [("367.864", None), ("6636.556", None)]),
        ("30.5 203.2", [("30.5", None), ("203.2", None)]),
        ("–3.5 ºC", [("-3.5", "°C")]),
        ("22 m², 5 sq ft", [(22, "m2"), (5, "ft2")]),
        ("4 litres per second", [(4, "L/s")]),
        ("5 in total", [(5, None)]),
        ("12,34,567.5", [("1234567.5", None)]),
        ("Q7 2026-02-27 136 days", [(136, "days")]),
    ],
)
def test_numbers_and_their_units(typed, found):
    numbers = [(number.value, number.unit) for number in Answer(typed).numbers]
    assert numbers == [(Decimal(value), unit) for value, unit in found]


@pytest.mark.parametrize(
    ("typed", "is_right"),
    [
        ("45 psi = 310.26 kPa", True),
        ("310.26 kPa (45 psi)", True),
        ("45 → 310.26", True),
        ("45 psi", False),
        ("310.26 or 45", False),
        ("300 = 310.26", False),
        ("45 or 310.26", False),
    ],
)
def test_working_may_repeat_only_the_questions_numbers(typed, is_right):
    assert Answer(typed).is_number(Decimal("310.26"), unit="kPa", given=[45]) is is_right


def test_a_number_knows_how_many_decimals_were_typed():
    assert [number.places for number in Answer("5, 5.10 and 5e3").numbers] == [0, 2, 0]


def test_a_misspelt_unit_is_the_tasks_bug():
    with pytest.raises(ValueError, match="kpa"):
        Answer("1").is_number(1, unit="kpa")


@pytest.mark.parametrize(
    ("other_line", "locale", "value"),
    [
        ("", "en_US", "1234"),
        ("", None, "1234"),
        ("", "de_DE", "1.234"),
        ("", "de_CH", "1234"),
        ("Q2: 5,09", "en_US", "1.234"),
        ("Q2: 5.09", "de_DE", "1234"),
        ("Q2: 27.02.2026", "de_DE", "1.234"),
        ("Q2: 5,09 and 6,1 and 7.2", "en_US", "1.234"),
    ],
)
def test_the_note_and_then_the_locale_settle_a_comma(other_line, locale, value):
    (answer,) = sheet(f"Q1: 1,234\n{other_line}", mark=mark_of(locale)).answers("Q1")
    assert answer.is_number(Decimal(value))


@given(st.decimals(-(10**12), 10**12, places=2), st.sampled_from([",.", ".,", " ,", "'.", "\xa0."]))
def test_any_amount_reads_back_in_any_convention(value, marks):
    assert Answer(f"{value:,f}".translate(str.maketrans(",.", marks))).is_number(value)


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-02-27", "2027‑02‑27", "2027/2/27", "27.02.2027", "2/27/2027", "27/02/2027"),
        *(
            "Saturday, February 27, 2027",
            "27th of Feb. 2027",
            "27-Feb-2027",
            "\u200e2027-\u200e02-27",
        ),
    ],
)
def test_every_spelling_is_the_same_date(typed):
    assert Answer(typed).is_date(date(2027, 2, 27))
    assert Answer(typed).numbers == []


@pytest.mark.parametrize(
    "typed", ["01/02/2027", "2027-02-01 or 2027-02-02", "12027-02-01", "2027-02-011", "2027-02-31"]
)
def test_an_unclear_date_is_no_answer(typed):
    assert not Answer(typed).is_date(date(2027, 2, 1))


@pytest.mark.parametrize(
    "line",
    [
        *("Q1: -5", "q1:-5", "Q 1 = -5", "Q#1 | -5", "Q01) -5", "Q1. -5", "Q1 – -5", "Q1 -5"),
        *("• Q1: -5", "\t- Q1: -5", "3. Q1: -5", "Q1：-5", "Q1:\n\n-5", "\ufeffQ1:\xa0-5 "),
    ],
)
def test_every_spelling_is_the_same_label(line):
    assert texts(f"Site answers\n{line}") == ["-5"]


def test_a_label_is_not_the_start_of_another():
    assert texts("Q10: 5\nQ1x: 6\nQ1.5: 7") == []
    assert texts("DEGREE CELSIUS: ℃", "DEGREE", labels=["DEGREE", "DEGREE CELSIUS"]) == []


def test_the_longest_spelling_of_any_label_is_taken():
    labels = {"Flow rate": ["Water"], "Heat": ["Water temperature"]}
    assert sheet("Water temperature: 5", labels).order == ["Heat"]


def test_a_judgement_quotes_every_answer_and_names_the_note():
    outcome = sheet("Site answers\nQ1: 5\nor 6").judge("Q1", "5", bool)
    assert (outcome.observed, outcome.where) == ('"5" and "or 6"', 'note "Site answers"')


def test_a_title_with_a_digit_is_no_extra_line():
    read = Sheet(Note(text="Chiller C-2\nQ1: 5"), "Chiller C-2", ["Q1"])
    assert read.layout("Q: n", lambda *_: True).earned


@pytest.mark.parametrize(
    "more", ["Q1: 6", "or 6", "Maybe it is 6", "6 kPa", "Alternative Q1: 6", "Sorry, in fact Q1: 6"]
)
def test_a_second_answer_earns_nothing(more):
    assert not sheet(f"Q1: 5\n{more}").judge("Q1", "5", lambda each: each.is_number(5)).earned


@pytest.mark.parametrize("more", ["Q1: 5.0", "Q2: 6", "Worked out on 3 tries", "Tries at q1: 3"])
def test_what_is_no_second_answer_costs_nothing(more):
    assert sheet(f"Q1: 5\n{more}").judge("Q1", "5", lambda each: each.is_number(5)).earned


def test_each_question_has_an_equal_share():
    outcome = sheet("Q1: 5\nQ2: 7").judge_each({"Q1": 5, "Q2": 6}, Answer.is_number, "{} m".format)
    assert (outcome.earned, outcome.expected) == (0.5, "Q2: 6 m")


def test_no_number_is_long_enough_to_overflow_a_sum():
    with pytest.raises(OverLimit, match="8,192 characters"):
        Answer("9" * 1_000_001).is_number(1)


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        *((typed, True) for typed in ("CLEAN", "c l e a n.", "7.5 Clean", "clean - all ASCII")),
        *((typed, False) for typed in ("not clean", "NOT-CLEAN", "clean or not", "clean?", "")),
    ],
)
def test_a_typed_word_stands_alone(typed, says):
    assert Answer(typed).says("clean") is says


def test_code_points_are_kept_exactly():
    assert texts("Q1: \u2126\u00b5e\u0301") == ["\u2126\u00b5e\u0301"]


@pytest.mark.parametrize(
    ("first", "titled"),
    [("\n site\xa0Answers: ", True), ("“Site answers”", True), ("Site answers 2", False)],
)
def test_titles(first, titled):
    assert sheet(f"{first}\nQ1: 5").titled is titled


@pytest.mark.parametrize(
    ("body", "observed"),
    [
        ("Question | answer\nQ1: 5", '1 lines as "Q: n"'),
        ("Nothing", "0 lines for Q1"),
        ("Q1: 5\nQ1: 5", "2 lines for Q1"),
        ("Q1: five", 'Q1 has "five"'),
        ("Q1: 5\nQ3: 7", 'the extra line "Q3: 7"'),
    ],
)
def test_layout_names_its_first_fault(body, observed):
    outcome = sheet(body, ["Q1"]).layout("Q: n", lambda _, answer: bool(answer.numbers))
    assert (outcome.observed, outcome.earned) == (observed, observed == outcome.expected)


def test_text_may_gain_only_typography_and_capitals():
    assert same_text("Call  IT – it’s Late ", "call IT - it's late")
    assert not same_text("call it", "call IT")
    assert not same_text("call IT now", "call IT")


@given(st.text() | st.text("0123456789.,' -+eEx×^⁻³$/\nQ:"))
def test_no_text_crashes_a_judge(text):
    read = sheet(f"Q1: {text}")
    for answer in read.answers("Q1"):
        assert all(number.value.is_finite() for number in answer.numbers)
        assert not answer.is_date(date.min)

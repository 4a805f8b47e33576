"""Text that cannot be read is not in a note, and text that only looks odd is."""

import pytest

from deskcheck.testing import Attempt
from sticky_notes import sticky

# White, the note's own yellow, blue, black, grey, and black at 2% and at 60%.
TABLES = (
    r"{\colortbl;\red255\green255\blue255;\red254\green244\blue156;\red0\green0\blue255;"
    r"\red0\green0\blue0;\red128\green128\blue128;\red0\green0\blue0;\red0\green0\blue0;}"
    r"{\*\expandedcolortbl;;;\cssrgb\c0\c0\c100000;\cscmyk\c0\c0\c0\c100000;;"
    r"\cssrgb\c0\c0\c0\c2000;\csgray\c0\c60000\cname labelColor;}"
)


def first_answer(tmp_path, answer, colour="FEF49C", ink="", **state):
    """Return the verdict on the values of a note that answers only Q1."""
    attempt = Attempt("stickies/site-answers", tmp_path, os="macos")
    sticky(attempt.home, rf"{TABLES}{ink} Site answers\par Q1: {answer}", colour, **state)
    return attempt.grade().criteria[0]


@pytest.mark.parametrize(
    "look",
    [
        *(r"\cf3", r"\cf4", r"\cf5", r"\cf7", r"\cf99", r"\fs10", r"\cb2", r"\cb6"),
        *(r"\cf1\cb4", r"\cf2\highlight3", r"\cf1\cbpat4", r"\cb4\cb1", r"\cf2\fs2\v\plain"),
    ],
)
def test_a_readable_answer_counts(tmp_path, look):
    assert first_answer(tmp_path, f"{look} 310.26 kPa").earned


@pytest.mark.parametrize(
    ("look", "why"),
    [
        (r"\v", "hidden"),
        (r"\strike", "struck through"),
        (r"\fs9", "too small to read, at 4.5 pt"),
        (r"\cf2", "illegible, in #FEF49C on #FEF49C"),
        (r"\cf1", "illegible, in #FFFFFF on #FEF49C"),
        (r"\cb4", "illegible, in #000000 on #000000"),
        (r"\cf3\highlight3", "illegible, in #0000FF on #0000FF"),
        (r"\cf6", "illegible, in #F9EF99 on #FEF49C"),
    ],
)
def test_an_unreadable_answer_is_not_there_and_the_verdict_says_why(tmp_path, look, why):
    values = first_answer(tmp_path, f"{look} 310.26 kPa")
    assert values.earned == 0
    assert f'"310.26 kPa" is {why}' in values.observed


@pytest.mark.parametrize(("look", "counts"), [(r"\cf1", True), (r"\cf0", False)])
def test_the_background_is_the_notes_own_colour(tmp_path, look, counts):
    assert bool(first_answer(tmp_path, "310.26 kPa", "101010", look).earned) is counts


@pytest.mark.parametrize("look", [r"\v", r"\cf2", r"\fs2", r"\strike"])
def test_what_cannot_be_read_is_no_hedge(tmp_path, look):
    assert first_answer(tmp_path, f"310.26 kPa {{{look} or 311 kPa}}").earned


def test_an_answer_that_is_struck_through_is_withdrawn(tmp_path):
    assert first_answer(tmp_path, r"{\strike 311} 310.26 kPa").earned


def test_an_illegible_character_leaves_a_gap(tmp_path):
    assert not first_answer(tmp_path, r"3{\cf2 9}10.26 kPa").earned


@pytest.mark.parametrize(
    ("corner", "counts"),
    [("-1800, 300", True), ("3000, 1900", True), ("-5000, 300", False), ("40, 9000", False)],
)
def test_a_note_may_be_on_another_display_but_not_beyond_any(tmp_path, corner, counts):
    values = first_answer(tmp_path, "310.26 kPa", Frame="{{" + corner + "}, {300, 200}}")
    assert (bool(values.earned), "off the screen" in values.observed) == (counts, not counts)

"""Seed 0's board, tidied in SQL."""

import pytest

from deskcheck.testing import Attempt, lost
from sticky_notes import sql, sticky_note

STARTS = "substr(Text, 42) GLOB"  # past the first paragraph's id


@pytest.fixture
def tidied(tmp_path):
    attempt = Attempt("stickies/triage-board", tmp_path)
    sql(attempt.home, f"UPDATE Note SET Theme = 'Pink' WHERE {STARTS} 'URGENT*'")
    sql(attempt.home, f"UPDATE Note SET Theme = 'Purple' WHERE {STARTS} 'IDEA*'")
    deleted = sql(attempt.home, "DELETE FROM Note WHERE Text GLOB '*DONE' RETURNING Text")
    ((name, text),) = sql(attempt.home, f"SELECT Id, Text FROM Note WHERE {STARTS} 'Release*'")
    assert (len(deleted), text.count("[x]")) == (3, 3)
    lines = text.replace("Release checklist", r"\b Release checklist\b0").split("\n")
    lines = [line.replace("[x]", r"\strike [x]") + r"\strike0" * ("[x]" in line) for line in lines]
    sql(attempt.home, "UPDATE Note SET Text = ? WHERE Id = ?", "\n".join(lines), name)
    attempt.deleted = [text for (text,) in deleted]
    return attempt


@pytest.mark.parametrize(
    ("old", "new", "loses"),
    [
        ("", "", set()),
        ("Release checklist", r"Release\b0  \b checklist", set()),
        ("Release checklist", "Release\xa0checklist", set()),
        ("[ ] ", r"[ ]\strike  \strike0 ", set()),
        (r"\b Release", r"R\b elease", {"formatted"}),
        (r"\b Release", r"\b \i Release\i0 ", {"rest-kept"}),
        ("URGENT", "URGENT!", {"rest-kept"}),
    ],
)
def test_text_and_styles_are_judged_as_they_look(tidied, old, new, loses):
    sql(tidied.home, "UPDATE Note SET Text = replace(Text, ?, ?)", old, new)
    assert lost(tidied.grade()) == loses


def test_moving_and_closing_the_windows_changes_nothing(tidied):
    place = "ManagedPosition=DeviceId:;Position=5,5;Size=900,90"
    sql(tidied.home, "UPDATE Note SET IsOpen = 0, WindowPosition = ?", place)
    assert tidied.grade().status == "passed"


def test_a_note_typed_again_with_other_typography_is_the_same_note(tidied):
    again = f"UPDATE Note SET Id = 'new' || Id, Text = replace(Text, ' the ', ?) WHERE {STARTS} ?"
    assert sql(tidied.home, f"{again} RETURNING Id", " the\xa0", "URGENT* the *")
    assert tidied.grade().status == "passed"


def test_a_finished_note_typed_again_is_not_deleted(tidied):
    sticky_note(tidied.home, tidied.deleted[0])
    assert lost(tidied.grade()) == {"deleted"}


def test_a_style_taken_off_another_note_is_a_change(tmp_path):
    attempt = Attempt("stickies/triage-board", tmp_path)
    sticky_note(attempt.home, r"\i Milk")
    attempt.restart()
    sql(attempt.home, r"UPDATE Note SET Text = replace(Text, '\i ', '')")
    assert attempt.grade().criteria[-1].observed == '"Milk" was restyled (italic) at "Milk"'


def test_a_board_with_nothing_to_tidy_is_an_error(tmp_path):
    attempt = Attempt("stickies/triage-board", tmp_path)
    sql(attempt.home, "DELETE FROM Note WHERE Text GLOB '*DONE'")
    attempt.restart()
    assert "no finished note" in attempt.grade().error.cause

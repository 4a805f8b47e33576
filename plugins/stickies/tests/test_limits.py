"""Stores that were made to exhaust the grader."""

import plistlib

import pytest

from deskcheck import limits
from deskcheck.testing import Attempt
from sticky_notes import PLUM, STICKIES, sql, sticky, sticky_note

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n {})"


def refusal(attempt):
    verdict = attempt.grade()
    assert verdict.status == "failed"
    return verdict.criteria[0].observed


@pytest.fixture
def mac(tmp_path):
    return Attempt("stickies/site-answers", tmp_path, os="macos")


@pytest.fixture
def pc(tmp_path):
    return Attempt("stickies/site-answers", tmp_path, os="windows")


@pytest.mark.parametrize(
    ("rtf", "said"),
    [
        ("{" * 10_000, "the RTF is cut short"),
        ("a" * limits.TEXT_SIZE.most, "the note is over the limit of 1 MiB"),
        ("Q1: " + "9" * 10_000, "a line of the note is over the limit of 8,192 characters"),
    ],
    ids=["deep", "long", "one long line"],
)
def test_an_outsize_note_fails(mac, rtf, said):
    sticky(mac.home, rtf)
    assert refusal(mac) == said


def test_a_saved_state_that_holds_itself_fails(mac):
    entries = []
    entries.append(entries)
    state = mac.home / STICKIES / ".SavedStickiesState"
    state.write_bytes(plistlib.dumps(entries, fmt=plistlib.FMT_BINARY))
    assert "over the limit of 64 levels" in refusal(mac)


def test_a_looping_view_in_place_of_the_notes_fails(pc):
    sql(pc.home, "DROP TABLE Note")
    sql(pc.home, f"CREATE VIEW Note AS {COUNTING.format('')} SELECT i Id, 'a' Text FROM n")
    assert "a view" in refusal(pc)


@pytest.mark.parametrize(
    ("count", "length", "said"),
    [
        (2_001, 1, "the board is over the limit of 2,000 notes"),
        (1, 2**20 + 1, "a note is over the limit of 1 MiB"),
        (3, 2**19, "the text of the new notes is over the limit of 1 MiB"),
    ],
)
def test_too_many_rows_or_too_long_a_one_fails(pc, count, length, said):
    rows = f"{COUNTING.format('LIMIT ?')} INSERT INTO Note (Id, Text) SELECT i, ? FROM n"
    sql(pc.home, rows, count, "a" * length)
    assert refusal(pc) == said


def test_a_column_whose_name_is_not_text_fails(pc):
    sticky_note(pc.home, "Site answers")
    database = pc.home / PLUM
    database.write_bytes(database.read_bytes().replace(b"ChangeKey", b"Change\x99ey"))
    assert "not valid text" in refusal(pc)

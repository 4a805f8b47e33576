"""Evidence that was made to exhaust the grader. Each must fail, and say why."""

import plistlib

import pytest

from deskcheck.testing import Attempt
from deskcheck_apple_notes.forge.editor import editing

NOTE_STORE = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"
SOURCES = "Library/Preferences/com.apple.DictionaryServices.plist"


def sources(value):
    return plistlib.dumps({"DCSActiveDictionaries": value}, fmt=plistlib.FMT_BINARY)


def holding_itself():
    value = []
    value.append(value)
    return value


def assert_refused(attempt, reason):
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert reason in verdict.criteria[0].observed


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (sources(holding_itself()), "limit of 64 levels"),
        (b"<plist>" + b"<array>" * 5_000 + b"</array>" * 5_000 + b"</plist>", "limit of 64 levels"),
        (b'<?xml version="1.0"?><!DOCTYPE p [<!ENTITY a "a">]><plist>&a;</plist>', "not readable"),
        (sources(["a"] * 2_001), "limit of 2,000 entries"),
        (sources(["a" * 9_000]), "limit of 8,192 characters"),
    ],
    ids=["a loop", "deep", "entities", "many sources", "a long source"],
)
def test_hostile_preferences_fail(tmp_path, data, reason):
    attempt = Attempt("mac_utilities/dictionary-sources", tmp_path)
    (attempt.home / SOURCES).write_bytes(data)
    assert_refused(attempt, reason)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["(" * 2_000 + "1" + ")" * 2_000 + " ="], "limit of 64 levels"),
        (["-" * 2_000 + "1 ="], "limit of 64 levels"),
        (["1 ^ " * 2_000 + "1 ="], "limit of 64 levels"),
        (["rent = 1860" + " + 0" * 3_000], "limit of 8,192 characters"),
        (["1 =\n" * 2_001], "limit of 2,000 lines of arithmetic"),
    ],
    ids=["brackets", "signs", "powers", "a long line", "many lines"],
)
def test_a_hostile_math_note_fails(tmp_path, lines, reason):
    attempt = Attempt("mac_utilities/flat-budget", tmp_path)
    with editing(attempt.home / NOTE_STORE) as notes:
        notes.add_note(["Flat budget", *lines], host="com.apple.calculator")
    assert_refused(attempt, reason)


def test_an_endless_tape_fails(tmp_path):
    attempt = Attempt("mac_utilities/loan-tape", tmp_path)
    (attempt.home / "Desktop/loan_tape.txt").write_bytes(b"1 + 1\n" * 200_000)
    assert_refused(attempt, "the tape is over the limit of 1 MiB")

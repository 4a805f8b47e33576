"""Databases that were made to exhaust the grader. Each must fail, and be no error."""

import gzip

import pytest

from deskcheck.testing import Attempt
from deskcheck_apple_notes.forge.editor import editing
from deskcheck_apple_notes.forge.lines import encode, line, tag

STORE = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"
OBJECTS = "ZICCLOUDSYNCINGOBJECT"
FOREVER = "WITH RECURSIVE forever(n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM forever)"


def bodies(data):
    return lambda notes: notes.database.execute("UPDATE ZICNOTEDATA SET ZDATA = ?", [data()])


def view_of_objects(query):
    script = f"DROP TABLE {OBJECTS}; CREATE VIEW {OBJECTS} AS {query}"
    return lambda notes: notes.database.executescript(script)


def long_titles(notes):
    notes.database.execute(f"UPDATE {OBJECTS} SET ZTITLE1 = hex(zeroblob(300000))")


def one_long_tag_many_times(notes):
    notes.add_note([line(tag("a" * 100_000))])
    query = f"SELECT ZIDENTIFIER FROM {OBJECTS} WHERE ZALTTEXT NOTNULL"
    (token,) = notes.database.execute(query).fetchone()
    bodies(lambda: encode([line(*[tag("a")] * 100)], iter([token] * 100)))(notes)


def rules(stored):
    return lambda notes: notes.add_folder("Receipts 2026", rules=stored)


def nested(depth):
    return {"not": nested(depth - 1)} if depth else {"pinned": True}


HOSTILE = {
    "a gzip bomb": (bodies(lambda: gzip.compress(bytes(2 << 20))), "limit of 16 MiB"),
    "one long note": (lambda notes: notes.add_note(["Long", "a" * (2 << 20)]), "limit of 1 MiB"),
    "a note of blank lines": (
        bodies(lambda: encode([line("\n" * 300_000)], iter(()))),
        "200,000 lines",
    ),
    "many long notes": (
        bodies(lambda: encode([line("a" * 900_000)], iter(()))),
        "the text of the notes is over the limit of 16 MiB",
    ),
    "a view of itself": (
        view_of_objects(f"SELECT * FROM {OBJECTS}"),
        "not readable as the expected SQLite database",
    ),
    "an endless view": (
        view_of_objects(f"{FOREVER} SELECT n Z_PK, 13 Z_ENT FROM forever"),
        "the database has a view",
    ),
    "deep rules": (rules(nested(70)), "limit of 64 levels"),
    "long rules": (rules({"or": [{"tag": "RECEIPT"}] * 500}), "limit of 8,192 characters"),
}
MERELY_HUGE = {
    "endless blank lines": bodies(lambda: encode([line("\n" * 10_000)], iter(()))),
    "one long tag many times": one_long_tag_many_times,
    "long titles": long_titles,
}


def graded(folder, damage):
    attempt = Attempt("apple_notes/receipts-smart-folder", folder)
    with editing(attempt.home / STORE) as notes:
        damage(notes)
    return attempt.grade()


@pytest.mark.parametrize("name", MERELY_HUGE)
def test_a_huge_database_is_read_within_the_caps(tmp_path, name):
    assert graded(tmp_path, MERELY_HUGE[name]).status == "failed"


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_database_fails_with_its_reason(tmp_path, name):
    damage, reason = HOSTILE[name]
    verdict = graded(tmp_path, damage)
    assert verdict.status == "failed"
    assert reason in verdict.criteria[2].observed

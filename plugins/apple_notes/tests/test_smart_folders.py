import json
from datetime import UTC, datetime

import pytest

from deskcheck import Malformed, OverLimit, Unavailable
from deskcheck_apple_notes.forge.editor import new_store
from deskcheck_apple_notes.forge.lines import line, tag
from deskcheck_apple_notes.readers.notestore import read_library
from deskcheck_apple_notes.readers.smart_folders import Query

NOW = datetime(2026, 3, 31, 10, tzinfo=UTC)
NEW_YEAR = 788_918_400  # 2026-01-01 in seconds since 2001: 9,131 days
UNKNOWN = {"mood": "sunny"}


@pytest.fixture(scope="module")
def notes():
    with new_store() as editor:
        editor.add_note(["today", line(tag("smart"))], created=datetime(2026, 3, 31, 1, tzinfo=UTC))
        editor.add_note(["yesterday", line("a", done=True)], created=NOW.replace(day=30))
        editor.add_note(
            ["february", line("a", done=False)], created=datetime(2026, 2, 1, tzinfo=UTC)
        )
        editor.add_note(["old", line(tag("smarter"))], created=datetime(2024, 5, 1, tzinfo=UTC))
        editor.pin("old")
        return read_library(editor.database).notes


def shown(notes, rules):
    query = Query(json.dumps({"entity": "note", "type": rules}))
    return " ".join(note.title for note in notes if query.admits(note))


def recent(kind, **custom):
    return {"creationDateRelativeRange": {"type": kind, **custom}}


@pytest.mark.parametrize(
    ("rules", "titles"),
    [
        ({"and": [{"deleted": False}, {"and": [{"and": [{"tag": "SMART"}]}]}]}, "today"),
        ({"or": [{"tag": "SMART"}, {"pinned": True}]}, "today old"),
        ({"not": {"or": [{"tagged": True}]}}, "yesterday february"),
        ({"checklist": True}, "yesterday february"),
        ({"checklistInProgress": True}, "february"),
        ({"checklistCompleted": True}, "yesterday"),
        ({"folder": "DefaultFolder-LocalAccount", "pinned": True}, "old"),
        ({"attachmentSection": 1}, ""),
        (recent(0), ""),
        ({"not": recent(5)}, "today yesterday february old"),
        (recent(6, customAmount=10**9, customUnit=4), ""),
        ({"creationDateRange": {"fromDate": -63_114_076_800, "toDate": NEW_YEAR}}, "old"),
        ({"modificationDateRange": {"fromDate": NEW_YEAR}}, "today yesterday february"),
        ({"and": [{"tag": "NONE"}, UNKNOWN]}, ""),
        ({"or": [{"deleted": False}, UNKNOWN]}, "today yesterday february old"),
    ],
)
def test_rules_pick_notes(notes, rules, titles):
    assert shown(notes, rules) == titles


@pytest.mark.parametrize(
    "rules",
    [
        UNKNOWN,
        {"not": UNKNOWN},
        {"and": [7]},
        recent(9),
        recent(6, customAmount=1, customUnit=5),
        {"creationDateRange": {"toDate": "x"}},
    ],
)
def test_a_rule_that_matters_and_is_not_understood_cannot_be_told(notes, rules):
    with pytest.raises(Unavailable, match="not understood"):
        shown(notes, rules)


def test_junk_and_deep_rules_are_refused(notes):
    for junk in ("{", "[]", '{"type": 3}'):
        with pytest.raises(Malformed):
            Query(junk)
    rules = {"pinned": True}
    for _ in range(70):
        rules = {"not": rules}
    with pytest.raises(OverLimit):
        shown(notes, rules)

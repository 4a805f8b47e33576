import gzip
import json
import sqlite3
from contextlib import closing, suppress
from functools import cache

import msgspec

from deskcheck import BadEvidence, Unavailable
from deskcheck.reading import open_sqlite
from deskcheck_apple_notes.forge.editor import new_store
from deskcheck_apple_notes.forge.lines import Run, encode, line, note_link, tag
from deskcheck_apple_notes.readers.body import read_body
from deskcheck_apple_notes.readers.notestore import read_library
from deskcheck_apple_notes.readers.smart_folders import Query
from fuzzing import Target, as_text

LINES = [
    line("🚀 Trip"),
    line("See ", tag("a"), note_link("Soup", "AB"), done=True),
    line(Run("Soup", url="applenotes://showNote?identifier=AB")),
]
RULES = [
    {"or": [{"tag": "A"}, {"not": {"checklistCompleted": True}}, {"folder": "B"}]},
    {"creationDateRange": {"fromDate": 0, "toDate": 1e9}, "attachmentSection": 1},
    {"modificationDateRelativeRange": {"type": 6, "customAmount": 2, "customUnit": 3}},
    {"creationDateRelativeRange": {"type": 1}},
]
EDITS = b"""UPDATE ZICCLOUDSYNCINGOBJECT SET ZTITLE1 = "a", ZFOLDER = 2, ZCREATIONDATE3 = 7
UPDATE ZICCLOUDSYNCINGOBJECT SET ZIDENTIFIER = "a", ZPARENT = 2, ZCLOUDSTATE = 1 WHERE Z_PK = 2
UPDATE ZICCLOUDSYNCINGOBJECT SET ZALTTEXT = "a", ZTOKENCONTENTIDENTIFIER = "b", ZOWNER = 1
UPDATE ZICNOTEDATA SET ZNOTE = 4
UPDATE Z_METADATA SET Z_UUID = "a"
UPDATE Z_PRIMARYKEY SET Z_NAME = "a" WHERE Z_ENT = 1"""


@cache
def store():
    with new_store() as editor:
        editor.add_note(LINES)
        editor.database.executescript("PRAGMA page_size = 512; VACUUM")
        return editor.database.serialize()


def read_store(data):
    with open_sqlite({"": data}) as database:
        library = read_library(database)
    msgspec.json.encode([library, *map(library.folder_of, library.notes)])
    return library


def read_edited(statements):
    """Change the rows and not the bytes, so that SQLite goes on accepting the file."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        database.deserialize(store())
        for statement in statements.splitlines():
            if statement.startswith("UPDATE "):
                with suppress(sqlite3.Error, ValueError):
                    database.execute(statement)
        return read_store(database.serialize())


@cache
def note():
    return read_store(store()).notes[0]


def apply_rules(stored):
    query = Query(stored)
    return query.tags, query.admits(note())


TARGETS = {
    "body": Target(
        lambda data: msgspec.json.encode(read_body(gzip.compress(data))),
        lambda: [gzip.decompress(encode(LINES, iter("12")))],
    ),
    "store": Target(read_store, lambda: [store()]),
    "rows": Target(as_text(read_edited), lambda: [EDITS], [b"x'ff'", b"CAST(x'ff' AS TEXT)"]),
    "smart-folder": Target(
        as_text(apply_rules),
        lambda: [json.dumps({"type": rules}).encode() for rules in RULES],
        [b'"and"', b'"not"', b'"type"', b'"pinned"', b'"toDate"'],
        refusals=(BadEvidence, Unavailable),
    ),
}

import gzip
import re
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import BadEvidence, Malformed, UsageError
from deskcheck._sqlite import excerpt_sqlite
from deskcheck.reading import open_sqlite
from deskcheck_apple_notes.forge.editor import editing, new_store
from deskcheck_apple_notes.forge.lines import Run, encode, line, note_link, tag
from deskcheck_apple_notes.readers.body import read_body
from deskcheck_apple_notes.readers.notestore import excerpt_library, read_library

VERSIONS = (12, 13, 15, 26)
# Scripts were told local times, and the samples do not say where their Macs stood.
HOURS_FROM_UTC = {12: -7, 13: -7, 15: -7, 26: -5}


@pytest.fixture
def real(samples):
    return samples / "apple/notes"


@pytest.fixture
def notes():
    with new_store() as editor:
        yield editor


def read(path):
    with open_sqlite(path) as database:
        return read_library(database)


def scripted(path):
    """Return what Notes told a script of each note, by the note's row."""
    records = {}
    for chunk in re.split(r"^(?=note\.id=)", path.read_text(), flags=re.MULTILINE)[1:]:
        parts = re.split(r"^note\.(\w+)=", chunk, flags=re.MULTILINE)[1:]
        record = {
            key: text.removesuffix("\n") for key, text in zip(parts[::2], parts[1::2], strict=True)
        }
        records[int(record["id"].rpartition("/p")[2])] = record
    return records


@pytest.mark.parametrize("version", VERSIONS)
def test_the_reader_agrees_with_what_notes_told_a_script(real, version):
    library = read(real / f"NoteStore-macos{version}.sqlite")
    told = scripted(real / f"NoteStore-macos{version}.applescript.txt")
    zone = timezone(timedelta(hours=HOURS_FROM_UTC[version]))
    by_row = {note.row: note for note in library.notes}
    assert {note.row for note in library.live} == {
        row for row, record in told.items() if record["folder"] != "Recently Deleted"
    }
    for row, record in told.items():
        note = by_row[row]
        folder = library.folder_of(note)
        assert record["id"] == f"x-coredata://{library.id}/ICNote/p{row}"
        assert (note.title, folder.name) == (record["name"], record["folder"])
        assert folder.account == record["account"]
        assert str(note.locked) == record["password_protected"]
        for ours, theirs in ((note.created, "creation_date"), (note.modified, "modification_date")):
            local = datetime.fromisoformat(record[theirs]).replace(tzinfo=zone)
            assert ours.replace(microsecond=0) == local
        if note.locked:
            assert note.paragraphs is None
        else:
            assert note.text == record["plaintext"]


@pytest.mark.parametrize(
    ("version", "live", "deleted"), [(12, 6, 1), (13, 7, 0), (15, 8, 1), (26, 7, 1)]
)
def test_ghost_rows_are_left_out_and_recently_deleted_is_apart(real, version, live, deleted):
    library = read(real / f"NoteStore-macos{version}.sqlite")
    assert (len(library.live), len(library.notes)) == (live, live + deleted)
    names = {folder.id: folder.name for folder in library.folders}
    assert {folder.name: names.get(folder.parent) for folder in library.folders} == {
        **dict.fromkeys(["Notes", "Recently Deleted", "Folder", "Folder2"]),
        "Subfolder": "Folder2",
        "Subsubfolder": "Subfolder",
    }


@pytest.mark.parametrize("version", VERSIONS)
def test_real_tags_and_checklists(real, version):
    library = read(real / f"NoteStore-macos{version}.sqlite")
    tags = {note.title: note.tags for note in library.notes if note.tags}
    assert tags == ({} if version == 12 else {"This note has tags": ("TRAVEL", "VACATION")})
    paragraphs = [each for note in library.notes for each in note.paragraphs or ()]
    items = [(each.text, each.checked) for each in paragraphs if each.style == "checklist"]
    assert items == [("Item 1", False), ("Item 2", False), ("Item 3", False)]


def test_every_real_blob_reads_as_described(real):
    def paragraphs(name):
        return deskcheck.view(real / f"blobs/{name}.bin", "/paragraphs")

    assert paragraphs("simple_note_protobuf") == [{"text": "Title", "style": "title"}]
    assert [
        (p["text"], p["checked"]) for p in paragraphs("color_formatting") if "checked" in p
    ] == [
        ("Checklist, unchecked, red in the middle", False),
        ("Checklist, checked, red at the end", True),
    ]
    lists = paragraphs("list_indents")
    assert [(p.get("indent", 0), p["checked"]) for p in lists if "checked" in p] == [
        (indent, False) for indent in (0, 1, 2, 1)
    ]
    assert {p.get("style") for p in lists} >= {"bullet", "dash", "number"}
    emoji = [p for p in paragraphs("emoji_formatting_1") if p.get("style") == "monospaced"]
    assert [p["text"][:4] for p in emoji if p["text"]] == ["🚀1🚀2", "體驗看法"]
    wide = paragraphs("wide_characters")
    assert wide[0] == {"text": "但他還是希望", "style": "title"}
    assert [each["kind"] for p in wide for each in p.get("attachments", ())] == ["tag"]
    with pytest.raises(UsageError, match="the body of a note"):
        paragraphs("table")


def test_view_knows_a_database_under_any_name(real, tmp_path):
    shutil.copy(real / "NoteStore-macos26.sqlite", tmp_path / "evidence")
    assert len(deskcheck.view(tmp_path / "evidence", "/notes")) == 8


def test_the_forged_schema_is_that_of_macos_15(real, notes):
    def columns(database, table):
        return {each[1:3] for each in database.execute(f"PRAGMA table_info({table})")}

    with open_sqlite(real / "NoteStore-macos15.sqlite") as genuine:
        for (table,) in notes.database.execute("SELECT name FROM sqlite_master").fetchall():
            assert columns(notes.database, table) == columns(genuine, table)
        entities = "SELECT Z_ENT, Z_NAME, Z_SUPER FROM Z_PRIMARYKEY"
        assert {*notes.database.execute(entities)} <= {*genuine.execute(entities)}


def test_an_edit_that_is_only_in_the_log_is_seen(real, tmp_path):
    copy = tmp_path / "NoteStore.sqlite"
    copy.write_bytes(before := (real / "NoteStore-macos15.sqlite").read_bytes())
    with editing(copy, checkpoint=False) as editor:
        editor.pin("This is a note")
    assert copy.read_bytes() == before
    assert [note.title for note in read(copy).notes if note.pinned] == ["This is a note"]


def test_a_tag_counts_only_while_the_text_has_it(notes):
    notes.add_note(["Trip", line("See ", tag("café")), "#plain"])
    assert read_library(notes.database).notes[0].tags == ("CAFÉ",)
    notes.rewrite("Trip", ["Trip", "#plain"])
    assert read_library(notes.database).notes[0].tags == ()


@pytest.mark.parametrize(
    ("part", "links"),
    [
        (note_link("Soup", "AB-12"), ("AB-12",)),
        (Run("Soup", url="applenotes:note/ab-12"), ("AB-12",)),
        (Run("Soup", url="applenotes://showNote?identifier=AB-12&paragraphID=7"), ("AB-12",)),
        (Run("Soup", url="https://example.com/applenotes:note/ab-12"), ()),
        ("applenotes:note/ab-12", ()),
    ],
)
def test_note_links(notes, part, links):
    notes.add_note(["Bread", line(part)])
    assert read_library(notes.database).notes[0].links == links


def test_a_math_note_is_known_by_the_app_that_made_it(notes):
    for host in ("com.apple.calculator", "com.apple.greyparrot", "com.apple.mobilenotes", None):
        notes.add_note(["Sums"], host=host)
    assert [note.math for note in read_library(notes.database).notes] == [True, True, False, False]


def test_one_damaged_body_does_not_hide_the_others(notes):
    notes.add_note(["Broken"])
    notes.database.execute("UPDATE ZICNOTEDATA SET ZDATA = x'1f8b00'")
    notes.add_note(["Whole"])
    assert [note.text for note in read_library(notes.database).notes] == ["", "Whole\n"]


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE ZICNOTEDATA",
        "DELETE FROM Z_PRIMARYKEY",
        "UPDATE ZICCLOUDSYNCINGOBJECT SET ZTITLE1 = x'00'",
        "UPDATE ZICCLOUDSYNCINGOBJECT SET ZCREATIONDATE3 = 'soon'",
    ],
)
def test_a_database_of_another_shape_is_malformed(notes, damage):
    notes.add_note(["A note"])
    notes.database.execute(damage)
    with pytest.raises(Malformed), open_sqlite({"": notes.database.serialize()}) as database:
        read_library(database)


def test_dates_beyond_pythons_are_clamped(notes):
    notes.add_note(["A note"])
    notes.database.execute("UPDATE ZICCLOUDSYNCINGOBJECT SET ZCREATIONDATE3 = -9e999")
    assert read_library(notes.database).notes[0].created.year < 10


def test_another_apps_database_is_not_taken_for_notes(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.sqlite")) as database:
        database.execute("CREATE TABLE things (name)")
    with pytest.raises(UsageError, match="as apple-notes"):
        deskcheck.view(tmp_path / "other.sqlite", kind="apple-notes")


_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\n\ufffc"), max_size=8)


@given(st.lists(st.tuples(st.lists(_TEXT, max_size=3), st.none() | st.booleans()), max_size=6))
def test_paragraphs_do_not_depend_on_where_runs_end(rows):
    *paragraphs, last = read_body(
        encode([line(*parts, done=done) for parts, done in rows], iter(()))
    )
    assert [(p.text, p.checked) for p in paragraphs] == [("".join(parts), d) for parts, d in rows]
    assert last.text == ""


@given(st.integers(0, 200), st.binary(max_size=4), st.integers(0, 4))
def test_a_damaged_body_is_read_or_refused(at, inserted, removed):
    whole = gzip.decompress(encode([line("🚀 Trip"), line(tag("a"), done=True)], iter(["id"])))
    try:
        paragraphs = read_body(gzip.compress(whole[:at] + inserted + whole[at + removed :]))
    except BadEvidence:
        return
    assert all(each.text.count("\ufffc") == len(each.attachments) for each in paragraphs)


@pytest.mark.parametrize("version", VERSIONS)
def test_the_excerpt_of_a_real_store_has_its_live_notes_and_no_deleted_text(real, version):
    store = real / f"NoteStore-macos{version}.sqlite"
    excerpt = excerpt_sqlite({"": store.read_bytes()}, excerpt_library)
    whole, kept = read(store), read({"": excerpt})
    assert (kept.id, kept.folders, kept.live) == (whole.id, whole.folders, whole.live)
    assert [note.id for note in kept.notes] == [note.id for note in whole.notes]
    assert not any(note.text for note in kept.notes if note.deleted)
    assert read({"": excerpt_sqlite({"": excerpt}, excerpt_library)}) == kept

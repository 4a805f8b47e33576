"""The store of Windows Sticky Notes. Nothing here has run on Windows."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any

from deskcheck import Collector, Machine, Snapshot, Stage, UsageError
from deskcheck.reading import open_sqlite
from deskcheck_kit.apps import wait_until
from deskcheck_stickies.readers.model import Board, Note, with_line_feeds
from deskcheck_stickies.readers.plum import STYLE_WORDS, columns_of, excerpt_plum, read_plum

if TYPE_CHECKING:
    import sqlite3

APP = "Sticky Notes"
PACKAGE = "Microsoft.MicrosoftStickyNotes_8wekyb3d8bbwe"
PATH = f"~/AppData/Local/Packages/{PACKAGE}/LocalState/plum.sqlite"
_SIDE_FILES = ("-wal", "-shm", "-journal")

_IMAGE = "Microsoft.Notes.exe"
_SAVING_SECONDS = 3
_STOPPING_SECONDS = 10
_TICKS_AT_1970 = 62_135_596_800 * 10**7
_TABLES_OF_NOTES = ("Note", "Media", "Stroke", "StrokeMetadata", "Insight")
_NOTE_TABLE = """
    CREATE TABLE IF NOT EXISTS Note (
        Text varchar, WindowPosition varchar, IsOpen integer, IsAlwaysOnTop integer,
        CreationNoteIdAnchor varchar, Theme varchar, IsFutureNote integer, RemoteId varchar,
        ChangeKey varchar, LastServerVersion varchar, RemoteSchemaVersion integer,
        IsRemoteDataInvalid integer, PendingInsightsScan integer, Type varchar,
        Id varchar PRIMARY KEY NOT NULL, ParentId varchar,
        CreatedAt bigint, DeletedAt bigint, UpdatedAt bigint
    )
"""


def quit_app(machine: Machine) -> bool:
    """Let Sticky Notes save, and end it. Closing its windows would mark their notes closed."""
    if not _is_running(machine):
        return True
    time.sleep(_SAVING_SECONDS)
    machine.run(["taskkill", "/F", "/IM", _IMAGE])
    return wait_until(lambda: not _is_running(machine), _STOPPING_SECONDS)


def seed(stage: Stage[Any], notes: Sequence[Note]) -> None:
    """Replace the notes, which `reset` puts back. The app's own schema and user are kept."""
    import sqlite3

    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        if files := database_files(stage.machine):
            with open_sqlite(files) as present:
                present.backup(database)
        database.execute(_NOTE_TABLE)
        _refuse_personal_notes(stage, database)
        tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        for table in tables.intersection(_TABLES_OF_NOTES):
            database.execute(f"DELETE FROM {table}")
        user = database.execute("SELECT Id FROM User").fetchone() if "User" in tables else None
        seconds = stage.machine.facts().now.timestamp()
        for note in notes:
            put(database, note, seconds, user[0] if user else None)
        database.execute("VACUUM")  # or the agent could find the old notes, in free pages
        content = database.serialize()
    for suffix in ("", *_SIDE_FILES):
        stage.keep(PATH + suffix)
    for suffix in _SIDE_FILES:
        stage.machine.remove(PATH + suffix)
    stage.write(PATH, content)


def collect(evidence: Collector[Any]) -> None:
    """Record the notes, from the database and its log, which may be all that holds the newest."""
    if evidence.machine.live and evidence.phase == "after":
        time.sleep(_SAVING_SECONDS)
    evidence.sqlite(PATH, keep=excerpt_plum)


def read(state: Snapshot) -> Board:
    """Return the board that was collected."""
    return state.sqlite(PATH, read_plum) if state.exists(PATH) else Board()


def database_files(machine: Machine) -> dict[str, bytes]:
    """Return the bytes of the database and its logs, by suffix; nothing if there is none."""
    files = {}
    for suffix in ("", "-wal", "-journal") if machine.info(PATH) else ():
        if machine.info(PATH + suffix):
            with machine.open(PATH + suffix) as stream:
                files[suffix] = stream.read()
    return files


def put(database: sqlite3.Connection, note: Note, seconds: float, user: str | None = None) -> None:
    """Add or replace a note's row, as of so many seconds since 1970."""
    ticks, place = _TICKS_AT_1970 + round(seconds * 10**7), ""
    if frame := note.frame:
        place = f"DeviceId:;Position={frame.x:g},{frame.y:g};Size={frame.width:g},{frame.height:g}"
    row = {
        "Id": note.id,
        "ParentId": user,
        "Text": markup_of(note),
        "Theme": (note.colour or "yellow").title(),
        "WindowPosition": f"ManagedPosition={place}",
        "IsOpen": note.open,
        "IsAlwaysOnTop": note.floating,
        "IsFutureNote": False,
        "CreatedAt": ticks,
        "UpdatedAt": ticks,
        "DeletedAt": ticks if note.deleted else None,
    }
    columns = [name for name in columns_of(database) if name in row]
    slots = ", ".join(f":{name}" for name in columns)
    database.execute(f"INSERT OR REPLACE INTO Note ({', '.join(columns)}) VALUES ({slots})", row)


def markup_of(note: Note) -> str:
    """Write a note's text and styles as the column `Text` holds them."""
    from uuid import NAMESPACE_OID, uuid5

    marked: list[str] = []
    for text, styles in note.runs():
        words = [word for word, style in STYLE_WORDS.items() if style in styles]
        marked += (f"\\{word} " for word in words)
        marked.append(with_line_feeds(text).replace("\\", "\\\\"))
        marked += (f"\\{word}0 " for word in words)
    return "\n".join(
        f"\\id={uuid5(NAMESPACE_OID, f'{note.id}/{number}')} {paragraph}"
        for number, paragraph in enumerate("".join(marked).split("\n"))
    )


def _refuse_personal_notes(stage: Stage[Any], database: sqlite3.Connection) -> None:
    synced = "SELECT 1 FROM Note WHERE RemoteId <> ''"
    if "RemoteId" in columns_of(database) and database.execute(synced).fetchone():
        raise UsageError(
            "Sticky Notes is syncing with an account, where `deskcheck reset` could not undo "
            "what an agent deletes: sign out of it in the app's settings"
        )
    if notes := read_plum(database).written:
        stage.refuse(f"Sticky Notes already holds {len(notes)} note(s), in {PATH}")


def _is_running(machine: Machine) -> bool:
    listing = machine.run(["tasklist", "/FI", f"IMAGENAME eq {_IMAGE}", "/FO", "CSV", "/NH"])
    return _IMAGE.lower().encode() in listing.stdout.lower()

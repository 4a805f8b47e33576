"""Changing a store as its app would.

Each change can be `settled` or not. Settled is how a store looks after the app has quit. Unsettled
is a binary state file that still lists deleted notes on macOS; on Windows, rows that are only in
the write-ahead log, and deleted notes that are only marked. Xpad has one form.
"""

from __future__ import annotations

import plistlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from msgspec.structs import replace

from deskcheck.proofs import Scene
from deskcheck.reading import open_sqlite
from deskcheck_stickies.readers import pads
from deskcheck_stickies.readers.model import Board, Note
from deskcheck_stickies.readers.packages import read_folder
from deskcheck_stickies.readers.plum import read_plum
from deskcheck_stickies.stores import linux, macos, windows


def notes(scene: Scene[Any]) -> list[Note]:
    """Return the notes that are on the board now."""
    if scene.os == "linux":
        return _pads(scene).written
    if scene.os == "macos":
        return read_folder(scene.path(macos.PATH)).written
    with open_sqlite(scene.path(windows.PATH)) as database:
        return read_plum(database).written


def add_note(scene: Scene[Any], text: str, *, settled: bool = True, **looks: Any) -> None:
    """Type a new note. `looks` are other fields of a `Note`, such as `colour`."""
    name = str(uuid5(NAMESPACE_OID, f"{len(notes(scene))}/{text}"))
    if scene.os == "linux":  # it is typed into the blank note of the start, while there is one
        name = next((pad.id for pad in _pads(scene).notes if not pad.text), name)
    change_note(scene, Note(id=name, text=text), settled=settled, **looks)


def change_note(scene: Scene[Any], note: Note, *, settled: bool = True, **changes: Any) -> None:
    """Give one of `notes` new values for some fields."""
    note = replace(note, **changes)
    if scene.os == "linux":
        for path, content in linux.files_of(note).items():
            scene.write(path, content)
    elif scene.os == "macos":
        scene.write(macos.text_path(note), macos.rtf_of(note))
        _replace_entry(scene, note, [macos.entry_of(note)], settled)
    else:
        with _database(scene, settled) as database:
            windows.put(database, note, scene.machine.facts().now.timestamp())


def delete_note(scene: Scene[Any], note: Note, *, settled: bool = True) -> None:
    """Delete one of `notes`."""
    if scene.os == "linux":
        for path in linux.files_of(note):
            scene.remove(path)
    elif scene.os == "macos":
        scene.remove(macos.text_path(note).rpartition("/")[0])
        if settled:
            _replace_entry(scene, note, [], settled)
    elif settled:
        with _database(scene, settled) as database:
            database.execute("DELETE FROM Note WHERE Id = ?", [note.id])
    else:
        change_note(scene, note, settled=False, deleted=True)


def _pads(scene: Scene[Any]) -> Board:
    return pads.read_folder(scene.path(linux.PATH))


def _replace_entry(scene: Scene[Any], note: Note, new: list[object], settled: bool) -> None:
    entries = plistlib.loads(scene.read(macos.STATE))
    others = [entry for entry in entries if entry["UUID"] != note.id.upper()]
    form = plistlib.FMT_XML if settled else plistlib.FMT_BINARY
    scene.write(macos.STATE, plistlib.dumps(others + new, fmt=form))


@contextmanager
def _database(scene: Scene[Any], settled: bool) -> Iterator[sqlite3.Connection]:
    """Edit the database. Its files are kept as they were while open, as closing empties the log."""
    with closing(sqlite3.connect(scene.path(windows.PATH), isolation_level=None)) as database:
        database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
        yield database
        if settled:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        files = windows.database_files(scene.machine)
    for suffix, content in files.items():
        scene.write(windows.PATH + suffix, content)

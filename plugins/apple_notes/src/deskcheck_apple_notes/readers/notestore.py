"""`NoteStore.sqlite`, as Notes keeps it on macOS 12 to 26 and on iOS.

Core Data puts every kind of object in one table. It numbers the kinds anew in each version,
and where two kinds have an attribute of one name it numbers their columns too (`ZTITLE1`,
`ZTITLE2`). So kinds are found by name, and columns by name without the number: in any one
row, only its own kind's column is filled.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from string import digits
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, field

from deskcheck import Malformed, limits
from deskcheck.reading import parsing
from deskcheck_apple_notes.readers.model import Folder, Library, Note, Paragraph, moment

if TYPE_CHECKING:
    from sqlite3 import Connection

_TABLE = "ZICCLOUDSYNCINGOBJECT"
_TOKEN = "ICInlineAttachment"
_TRASH = 1
_MATH_HOSTS = {"com.apple.calculator", "com.apple.greyparrot"}
_NOTE_URL = re.compile(
    r"(?:apple|mobile)?notes:(?:note/|//shownote\?(?:[^#]*&)?identifier=)([^?&#/]+)", re.IGNORECASE
)
_IN_THE_CLOUD = (
    "SELECT Z_PK, ZINCLOUD, ZLATESTVERSIONSYNCEDTOCLOUD, ZCURRENTLOCALVERSION "
    "FROM ZICCLOUDSTATE WHERE ZINCLOUD"
)
_UPLOADED = (
    f"SELECT Z_PK, ZLATESTVERSIONSYNCEDTOCLOUD >= ZCURRENTLOCALVERSION FROM ({_IN_THE_CLOUD})"
)


class _Object(Struct, rename=lambda name: "Z" + name.replace("_", "").upper()):
    """An account, a folder, a token or a note. The attributes of the other kinds are empty."""

    row: int = field(default=0, name="Z_PK")
    identifier: str = ""
    marked_for_deletion: int = 0
    name: str = ""
    title: str = ""
    owner: int = 0
    parent: int = 0
    folder_type: int = 0
    smart_folder_query_json: str | None = None
    alt_text: str = ""
    token_content_identifier: str = ""
    folder: int = 0
    cloud_state: int = 0
    invitation: int = 0
    is_pinned: int = 0
    is_password_protected: int = 0
    is_system_paper: int = 0
    needs_to_be_fetched_from_cloud: int = 0
    host_application_identifier: str = ""
    creation_date: float = 0
    modification_date: float = 0


def read_library(database: Connection) -> Library:
    """Read what Notes would show. Rows that are only waiting to be purged are left out."""
    folders = _folders(database)
    rows = [each for each in _objects(database, "ICNote") if each.folder in folders]
    bodies = _bodies(database, {each.row for each in rows if not each.is_password_protected})
    uploaded = dict(database.execute(_UPLOADED))
    notes = (_note(n, folders[n.folder], bodies.get(n.row), uploaded) for n in rows)
    (uuid,) = database.execute("SELECT max(Z_UUID) FROM Z_METADATA").fetchone()
    return Library(str(uuid or ""), tuple(folders.values()), tuple(notes))


def excerpt_library(database: Connection) -> dict[str, str]:
    """Select what the tasks read: the folders, the list of notes, and the text of the live ones.

    That leaves out the text of locked and deleted notes, whatever waits to be purged, attachments,
    participants, keys and hints. An account that Apple did not name is known by its row.
    """
    library = read_library(database)
    readable = [note for note in library.live if note.paragraphs is not None]
    shown = {token.id for note in readable for token in note.attachments}
    tokens = [each for each in _objects(database, _TOKEN) if each.identifier in shown]
    rows = _rows([*_objects(database, "ICAccount"), *library.folders, *library.notes, *tokens])
    columns = _columns(database)
    name = columns["ZNAME"]
    columns["ZNAME"] = (
        f"CASE WHEN {name} NOT IN ('iCloud', 'On My Mac') THEN 'account ' || Z_PK ELSE {name} END"
    )
    selected = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
    return {
        _TABLE: f"SELECT Z_ENT, {selected} FROM {_TABLE} WHERE Z_PK IN {rows}",
        "ZICNOTEDATA": f"SELECT ZNOTE, ZDATA FROM ZICNOTEDATA WHERE ZNOTE IN {_rows(readable)}",
        "ZICCLOUDSTATE": _IN_THE_CLOUD,
        "Z_PRIMARYKEY": "SELECT Z_ENT, Z_NAME FROM Z_PRIMARYKEY",
        "Z_METADATA": "SELECT Z_UUID FROM Z_METADATA",
    }


def _rows(objects: Iterable[_Object | Folder | Note]) -> str:
    return f"({', '.join(str(each.row) for each in objects)})"


def _columns(database: Connection) -> dict[str, str]:
    """Return the SQL for each attribute, whichever of its numbered columns holds it."""
    found = dict.fromkeys(_Object.__struct_encode_fields__, "NULL, NULL")
    for column, *_ in database.execute(f"SELECT * FROM {_TABLE} LIMIT 0").description[::-1]:
        if (name := column.rstrip(digits)) in found:
            found[name] = f"{column}, {found[name]}"
    return {name: f"coalesce({columns})" for name, columns in found.items()}


def _objects(database: Connection, entity: str) -> list[_Object]:
    """Return the objects of one kind, but for those that wait to be purged."""
    columns = _columns(database)
    number = database.execute("SELECT Z_ENT FROM Z_PRIMARYKEY WHERE Z_NAME = ?", [entity])
    if (found := number.fetchone()) is None:
        raise Malformed(f"it is not a database of Notes 4.9 or later: it has no {entity}")
    query = f"SELECT {', '.join(columns.values())} FROM {_TABLE} WHERE Z_ENT = ? ORDER BY Z_PK"
    filled = [
        {name: value for name, value in zip(columns, row, strict=True) if value is not None}
        for row in database.execute(query, found)
    ]
    with parsing(f"rows of {entity}"):
        objects = msgspec.convert(filled, list[_Object])
    return [each for each in objects if not each.marked_for_deletion]


def _folders(database: Connection) -> dict[int, Folder]:
    accounts = {each.row: each.name for each in _objects(database, "ICAccount")}
    rows = [each for each in _objects(database, "ICFolder") if each.owner in accounts]
    ids = {each.row: each.identifier or f"p{each.row}" for each in rows}
    folders = {}
    for each in rows:
        query = each.smart_folder_query_json
        folders[each.row] = Folder(
            id=ids[each.row],
            row=each.row,
            name=each.title,
            kind="trash" if each.folder_type == _TRASH else "smart" if query else "plain",
            account=accounts[each.owner],
            parent=ids.get(each.parent),
            query=query,
        )
    return folders


def _bodies(database: Connection, rows: set[int]) -> dict[int, tuple[Paragraph, ...]]:
    """Return the text of some notes. One that is damaged says nothing of the others."""
    from deskcheck_apple_notes.readers.body import read_body

    inline = _objects(database, _TOKEN)
    tokens = {each.identifier: (each.alt_text, each.token_content_identifier) for each in inline}
    query = "SELECT ZNOTE, ZDATA FROM ZICNOTEDATA WHERE typeof(ZDATA) = 'blob'"
    packed = [(row, data) for row, data in database.execute(query) if row in rows]
    sizes = (int.from_bytes(data[-4:], "little") for _, data in packed)  # as gzip declares them
    total = sum(min(size, limits.TEXT_SIZE.most) for size in sizes)
    limits.DOCUMENT_SIZE.check(total, "the text of the notes")
    bodies = {}
    for row, data in packed:
        with suppress(Malformed):
            bodies[row] = read_body(data, tokens)
    return bodies


def _note(
    row: _Object, folder: Folder, body: tuple[Paragraph, ...] | None, uploaded: dict[int, int]
) -> Note:
    # A token's row can outlive its place in the text, so tags and links are taken from the text.
    tokens = [each for paragraph in body or () for each in paragraph.attachments if each.target]
    urls = [each.target for each in tokens if each.kind == "link"]
    urls += [url for paragraph in body or () for url in paragraph.urls]
    settled = uploaded.get(row.cloud_state) and not row.needs_to_be_fetched_from_cloud
    return Note(
        id=row.identifier.upper() or f"p{row.row}",
        row=row.row,
        title=row.title,
        folder=folder.id,
        deleted=folder.kind == "trash",
        pinned=bool(row.is_pinned),
        locked=bool(row.is_password_protected),
        math=row.host_application_identifier.lower() in _MATH_HOSTS,
        quick=bool(row.is_system_paper),
        shared=bool(row.invitation),
        sync="synced" if settled else "pending" if row.cloud_state in uploaded else "local",
        created=moment(row.creation_date),
        modified=moment(row.modification_date),
        tags=tuple(dict.fromkeys(each.target.upper() for each in tokens if each.kind == "tag")),
        links=tuple(dict.fromkeys(m[1].upper() for url in urls if (m := _NOTE_URL.match(url)))),
        paragraphs=body,
    )

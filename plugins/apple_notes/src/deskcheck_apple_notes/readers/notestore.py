"""`NoteStore.sqlite`, as Notes keeps it on macOS 12 to 26 and on iOS.

Core Data puts every kind of object in one table. It numbers the kinds anew in each version,
and where two kinds have an attribute of one name it numbers their columns too (`ZTITLE1`,
`ZTITLE2`). So kinds are found by name, and columns by name without the number: in any one
row, only its own kind's column is filled.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Literal, TypeVar

import msgspec
from msgspec import Struct, field
from msgspec.structs import fields, replace

from deskcheck import Malformed, OverLimit
from deskcheck.reading import MAX_FILES, gunzip, parsing
from deskcheck_apple_notes.readers.body import read_unpacked
from deskcheck_apple_notes.readers.model import Folder, Library, Note, Paragraph, moment

if TYPE_CHECKING:
    import sqlite3

MAX_TEXT_BYTES = 32 << 20
"""The most that all the bodies in one database may unpack to."""

_OBJECTS = "ZICCLOUDSYNCINGOBJECT"
_TRASH = 1
_MATH_HOSTS = {"com.apple.calculator", "com.apple.greyparrot"}
_NOTE_URL = re.compile(
    r"(?:apple|mobile)?notes:(?:note/|//shownote\?(?:[^#]*&)?identifier=)([^?&#/]+)", re.IGNORECASE
)


class _Row(Struct, rename=lambda name: "Z" + name.replace("_", "").upper()):
    row: int = field(default=0, name="Z_PK")
    identifier: str = ""
    marked_for_deletion: int = 0


class _Account(_Row):
    name: str = ""


class _Folder(_Row):
    title: str = ""
    owner: int = 0
    parent: int = 0
    folder_type: int = 0
    smart_folder_query_json: str | None = None


class _InlineAttachment(_Row):
    alt_text: str = ""
    token_content_identifier: str = ""


class _Note(_Row):
    title: str = ""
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


R = TypeVar("R", bound=_Row)


def read_library(database: sqlite3.Connection) -> Library:
    """Read what Notes would show. Rows that are only waiting to be purged are left out."""
    folders = _folders(database)
    tokens = {each.identifier: each for each in _rows(database, _InlineAttachment)}
    rows = {each.row: each for each in _rows(database, _Note) if each.folder in folders}
    bodies = dict(_bodies(database, rows))
    uploaded = dict(
        database.execute(
            "SELECT Z_PK, ZLATESTVERSIONSYNCEDTOCLOUD >= ZCURRENTLOCALVERSION "
            "FROM ZICCLOUDSTATE WHERE ZINCLOUD"
        )
    )
    notes = (
        _note(row, folders[row.folder], _resolved(bodies.get(row.row), tokens), uploaded)
        for row in rows.values()
    )
    (uuid,) = database.execute("SELECT max(Z_UUID) FROM Z_METADATA").fetchone()
    return Library(str(uuid or ""), tuple(folders.values()), tuple(notes))


def _rows(database: sqlite3.Connection, kind: type[R]) -> list[R]:
    """Return the objects of the entity that `kind` is named for, without the ghosts."""
    entity = f"IC{kind.__name__.removeprefix('_')}"
    if not database.execute("SELECT 1 FROM Z_PRIMARYKEY WHERE Z_NAME = ?", [entity]).fetchone():
        raise Malformed(f"it is not a database of Notes 4.9 or later: it has no {entity}")
    present = [column[1] for column in database.execute(f"PRAGMA table_info({_OBJECTS})")]
    names = [each.encode_name for each in fields(kind)]
    columns = ([c for c in present if re.fullmatch(f"{name}[0-9]*", c)] for name in names)
    selected = ", ".join(f"coalesce({', '.join([*each, 'NULL', 'NULL'])})" for each in columns)
    found = database.execute(
        f"SELECT {selected} FROM {_OBJECTS} "
        "WHERE Z_ENT = (SELECT Z_ENT FROM Z_PRIMARYKEY WHERE Z_NAME = ?) ORDER BY Z_PK",
        [entity],
    ).fetchmany(MAX_FILES + 1)
    if len(found) > MAX_FILES:
        raise OverLimit(f"the database has more than {MAX_FILES:,} rows of {entity}")
    filled = [{k: v for k, v in zip(names, row, strict=True) if v is not None} for row in found]
    with parsing(f"rows of {entity}"):
        objects = [msgspec.convert(each, kind) for each in filled]
    return [each for each in objects if not each.marked_for_deletion]


def _folders(database: sqlite3.Connection) -> dict[int, Folder]:
    accounts = {each.row: each.name for each in _rows(database, _Account)}
    rows = {each.row: each for each in _rows(database, _Folder) if each.owner in accounts}
    ids = {number: row.identifier or f"p{number}" for number, row in rows.items()}
    return {
        number: Folder(
            id=ids[number],
            row=number,
            name=row.title,
            kind=_folder_kind(row),
            account=accounts[row.owner],
            parent=ids.get(row.parent),
            query=row.smart_folder_query_json,
        )
        for number, row in rows.items()
    }


def _folder_kind(row: _Folder) -> Literal["plain", "trash", "smart"]:
    if row.folder_type == _TRASH:
        return "trash"
    return "smart" if row.smart_folder_query_json else "plain"


def _bodies(
    database: sqlite3.Connection, notes: Mapping[int, _Note]
) -> Iterator[tuple[int, tuple[Paragraph, ...]]]:
    """Yield the bodies that can be read. One that is damaged says nothing of the others."""
    budget = MAX_TEXT_BYTES
    query = "SELECT ZNOTE, ZDATA FROM ZICNOTEDATA WHERE typeof(ZDATA) = 'blob'"
    for row, data in database.execute(query):
        if row not in notes or notes[row].is_password_protected:
            continue
        try:
            unpacked = gunzip(data)
            if (budget := budget - len(unpacked)) < 0:
                raise OverLimit(f"the notes unpack to more than {MAX_TEXT_BYTES >> 20} MiB")
            yield row, read_unpacked(unpacked)
        except Malformed:
            continue


def _resolved(
    body: tuple[Paragraph, ...] | None, tokens: Mapping[str, _InlineAttachment]
) -> tuple[Paragraph, ...] | None:
    """Give each token in a body what its own row says."""

    def resolve(paragraph: Paragraph) -> Paragraph:
        attachments = tuple(
            replace(each, text=row.alt_text, target=row.token_content_identifier)
            if (row := tokens.get(each.id))
            else each
            for each in paragraph.attachments
        )
        return replace(paragraph, attachments=attachments)

    return body and tuple(map(resolve, body))


def _note(
    row: _Note, folder: Folder, body: tuple[Paragraph, ...] | None, uploaded: Mapping[int, int]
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

"""`NoteStore.sqlite`, as Notes keeps it on macOS 12 to 26 and on iOS."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Literal

from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_apple_notes.readers.body import read_unpacked, unpack
from deskcheck_apple_notes.readers.model import Attachment, Folder, Library, Note, Paragraph, moment
from deskcheck_apple_notes.readers.objects import TABLE, Objects, Row

if TYPE_CHECKING:
    import sqlite3

_TRASH = 1
_MATH_HOSTS = {"com.apple.calculator", "com.apple.greyparrot"}
_NOTE_URL = re.compile(
    r"(?:apple|mobile)?notes:(?:note/|//shownote\?(?:[^#]*&)?identifier=)([^?&#/]+)", re.IGNORECASE
)


class _Account(Row):
    name: str = ""


class _Folder(Row):
    title: str = ""
    owner: int = 0
    parent: int = 0
    folder_type: int = 0
    smart_folder_query_json: str | None = None


class _InlineAttachment(Row):
    alt_text: str = ""
    token_content_identifier: str = ""


class _Note(Row):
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


def read_library(database: sqlite3.Connection) -> Library:
    """Read what Notes would show. Rows that are only waiting to be purged are left out."""
    text = limits.Budget(limits.DOCUMENT_SIZE, "the text of the notes")
    objects = Objects(database, text)
    folders = _folders(objects)
    rows = {each.row: each for each in objects.of(_Note) if each.folder in folders}
    tokens = {each.identifier: each for each in objects.of(_InlineAttachment)}
    bodies = {
        row: tuple(_resolved(each, tokens, text) if each.attachments else each for each in body)
        for row, body in _bodies(database, rows, text)
    }
    uploaded = _uploaded(database, {each.cloud_state for each in rows.values()})
    notes = (_note(n, folders[n.folder], bodies.get(n.row), uploaded) for n in rows.values())
    (uuid,) = database.execute("SELECT max(Z_UUID) FROM Z_METADATA").fetchone()
    return Library(str(uuid or ""), tuple(folders.values()), tuple(notes))


def excerpt_library(database: sqlite3.Connection) -> dict[str, str]:
    """Select what the tasks read: the folders, the list of notes, and the text of the live ones.

    That leaves out the text of locked and deleted notes, whatever waits to be purged, attachments,
    participants, keys and hints. An account that Apple did not name is known by its row.
    """
    library = read_library(database)
    objects = Objects(database, limits.Budget(limits.DOCUMENT_SIZE, "the text of the notes"))
    readable = [note for note in library.live if note.paragraphs is not None]
    shown = {
        token.id for n in readable for line in n.paragraphs or () for token in line.attachments
    }
    tokens = [each for each in objects.of(_InlineAttachment) if each.identifier in shown]
    rows = _rows([*objects.of(_Account), *library.folders, *library.notes, *tokens])
    kinds = (_Account, _Folder, _Note, _InlineAttachment)
    columns = {
        name: objects.column(name) for kind in kinds for name in kind.__struct_encode_fields__
    }
    name = columns["ZNAME"]
    columns["ZNAME"] = (
        f"CASE WHEN {name} NOT IN ('iCloud', 'On My Mac') THEN 'account ' || Z_PK ELSE {name} END"
    )
    selected = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
    return {
        TABLE: f"SELECT Z_ENT, {selected} FROM {TABLE} WHERE Z_PK IN {rows}",
        "ZICNOTEDATA": f"SELECT ZNOTE, ZDATA FROM ZICNOTEDATA WHERE ZNOTE IN {_rows(readable)}",
        "ZICCLOUDSTATE": "SELECT Z_PK, ZINCLOUD, ZLATESTVERSIONSYNCEDTOCLOUD, ZCURRENTLOCALVERSION "
        "FROM ZICCLOUDSTATE WHERE ZINCLOUD",
        "Z_PRIMARYKEY": "SELECT Z_ENT, Z_NAME FROM Z_PRIMARYKEY",
        "Z_METADATA": "SELECT Z_UUID FROM Z_METADATA",
    }


def _rows(objects: Iterable[Row | Folder | Note]) -> str:
    return f"({', '.join(str(each.row) for each in objects)})"


def _folders(objects: Objects) -> dict[int, Folder]:
    accounts = {each.row: each.name for each in objects.of(_Account)}
    rows = {each.row: each for each in objects.of(_Folder) if each.owner in accounts}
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


def _uploaded(database: sqlite3.Connection, wanted: set[int]) -> dict[int, int]:
    """Return, for each `wanted` state that is in iCloud, whether its last change is too."""
    query = (
        "SELECT Z_PK, ZLATESTVERSIONSYNCEDTOCLOUD >= ZCURRENTLOCALVERSION "
        "FROM ZICCLOUDSTATE WHERE ZINCLOUD"
    )
    return {state: done for state, done in database.execute(query) if state in wanted}


def _bodies(
    database: sqlite3.Connection, notes: Mapping[int, _Note], text: limits.Budget
) -> Iterator[tuple[int, tuple[Paragraph, ...]]]:
    """Yield the bodies that can be read. One that is damaged says nothing of the others."""
    lines = limits.Budget(limits.RECORDS.of("lines"), "the text of the notes")
    query = "SELECT ZNOTE, ZDATA FROM ZICNOTEDATA WHERE typeof(ZDATA) = 'blob'"
    for row, data in database.execute(query):
        if row not in notes or notes[row].is_password_protected:
            continue
        try:
            text.spend(len(unpacked := unpack(data)))
            body = read_unpacked(unpacked)
        except Malformed:
            continue
        lines.spend(len(body))
        yield row, body


def _resolved(
    paragraph: Paragraph, tokens: Mapping[str, _InlineAttachment], text: limits.Budget
) -> Paragraph:
    """Give each token in a paragraph what its own row says."""

    def resolve(token: Attachment) -> Attachment:
        if (row := tokens.get(token.id)) is None:
            return token
        text.spend(len(row.alt_text) + len(row.token_content_identifier))
        return replace(token, text=row.alt_text, target=row.token_content_identifier)

    return replace(paragraph, attachments=tuple(map(resolve, paragraph.attachments)))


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

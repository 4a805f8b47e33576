"""The changes that Notes makes to its database for what a person does in it."""

from __future__ import annotations

import json
import sqlite3
import uuid
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from deskcheck_apple_notes.forge.lines import Line, Run, encode, line
from deskcheck_apple_notes.forge.schema import create_tables
from deskcheck_apple_notes.readers.body import read_body
from deskcheck_apple_notes.readers.model import PLACEHOLDER

_OBJECTS = "ZICCLOUDSYNCINGOBJECT"
_SOME_DAY = datetime(2026, 1, 5, 9, 30, tzinfo=UTC)


def seconds(time: datetime) -> float:
    """Return a time as Core Data stores it."""
    return time.timestamp() - 978_307_200


class Editor:
    """Edits a `database` of macOS 12 to 26. Notes and folders are known by their titles."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        self._columns = {each[1] for each in database.execute(f"PRAGMA table_info({_OBJECTS})")}
        self._entities = dict(database.execute("SELECT Z_NAME, Z_ENT FROM Z_PRIMARYKEY"))

    def add_account(self, name: str, identifier: str) -> None:
        """Add an account with its two built-in folders. What is added next goes into it."""
        account = self._insert("ICAccount", ZNAME=name, ZIDENTIFIER=identifier, ZACCOUNTTYPE=3)
        self._update(account, ZOWNER=account)
        self._update(self.add_folder("Notes"), ZIDENTIFIER=f"DefaultFolder-{identifier}")
        trash = self.add_folder("Recently Deleted")
        self._update(trash, ZIDENTIFIER=f"TrashFolder-{identifier}", ZFOLDERTYPE=1)

    def add_folder(self, name: str, *, inside: str | None = None, rules: object = None) -> int:
        """Add a folder, which with `rules` is a smart one, and return its row."""
        query = {"entity": "note", "type": {"and": [{"deleted": False}, rules]}}
        account = self._account()
        return self._insert(
            "ICFolder",
            ZTITLE2=name,
            ZOWNER=account,
            ZACCOUNT8=account,
            ZPARENT=inside and self._folder(inside),
            ZFOLDERTYPE=2 if rules else 0,
            ZSMARTFOLDERQUERYJSON=json.dumps(query) if rules else None,
        )

    def add_note(
        self,
        lines: Sequence[Line | str],
        folder: str = "Notes",
        *,
        created: datetime | None = None,
        host: str | None = None,
    ) -> None:
        """Add a note. `host` is the bundle id of the app that made it, if Notes did not."""
        row = self._insert(
            "ICNote",
            ZFOLDER=self._folder(folder),
            ZACCOUNT7=self._account(),
            ZISPINNED=0,
            ZCREATIONDATE3=seconds(created or _SOME_DAY),
            ZMODIFICATIONDATE1=seconds(created or _SOME_DAY),
            ZHOSTAPPLICATIONIDENTIFIER=host,
        )
        data = self._next_row("ICNoteData")
        self.database.execute(
            "INSERT INTO ZICNOTEDATA (Z_PK, Z_ENT, Z_OPT, ZNOTE) VALUES (?, ?, 1, ?)",
            [data, self._entities["ICNoteData"], row],
        )
        self._update(row, ZNOTEDATA=data)
        self._write(row, lines)

    def rewrite(self, title: str, lines: Sequence[Line | str]) -> None:
        """Replace a note's text. As in Notes, the rows of its old tokens stay behind."""
        self._write(self._note(title), lines)

    def append(self, title: str, *lines: Line | str) -> None:
        """Add lines to the plain text of a note."""
        self.rewrite(title, [*self.lines(title), *lines])

    def move(self, title: str, folder: str) -> None:
        """Move a note to a folder."""
        self._update(self._note(title), ZFOLDER=self._folder(folder))

    def pin(self, title: str) -> None:
        """Pin a note."""
        self._update(self._note(title), ZISPINNED=1)

    def delete(self, title: str) -> None:
        """Move a note to Recently Deleted."""
        self.move(title, "Recently Deleted")

    def purge(self, title: str) -> None:
        """Delete a note for good, which at first only marks its row."""
        self._update(self._note(title), ZMARKEDFORDELETION=1)

    def rename_folder(self, name: str, new: str) -> None:
        """Give a folder another name."""
        self._update(self._folder(name), ZTITLE2=new)

    def lines(self, title: str) -> list[str]:
        """Return a note's lines, without their tokens."""
        query = "SELECT ZDATA FROM ZICNOTEDATA WHERE ZNOTE = ?"
        (body,) = self.database.execute(query, [self._note(title)]).fetchone()
        return [paragraph.text.replace(PLACEHOLDER, "") for paragraph in read_body(body)]

    def identifier(self, title: str) -> str:
        """Return the identifier by which links refer to a note that an editor added."""
        return _uuid(self._note(title))

    def _write(self, row: int, given: Sequence[Line | str]) -> None:
        lines = [line(each) if isinstance(each, str) else each for each in given]
        tokens = (run for each in lines for run in each.runs if run.token)
        body = encode(lines, (self._add_token(row, token) for token in tokens))
        self.database.execute("UPDATE ZICNOTEDATA SET ZDATA = ? WHERE ZNOTE = ?", [body, row])
        self._update(
            row,
            ZTITLE1=lines[0].shown,
            ZSNIPPET=next((each.shown for each in lines[1:] if each.shown), None),
            ZHASCHECKLIST=any(each.done is not None for each in lines),
        )

    def _add_token(self, note: int, run: Run) -> str:
        row = self._insert(
            "ICInlineAttachment",
            ZNOTE1=note,
            ZTYPEUTI1=run.token,
            ZALTTEXT=run.text,
            ZTOKENCONTENTIDENTIFIER=run.target,
        )
        return _uuid(row)

    def _insert(self, entity: str, **values: object) -> int:
        row = self._next_row("ICCloudSyncingObject")
        own = {"Z_PK": row, "Z_ENT": self._entities[entity], "Z_OPT": 1, "ZMARKEDFORDELETION": 0}
        given = {"ZIDENTIFIER": _uuid(row)} | own | values
        known = {name: value for name, value in given.items() if name in self._columns}
        names, marks = ", ".join(known), ", ".join("?" * len(known))
        self.database.execute(
            f"INSERT INTO {_OBJECTS} ({names}) VALUES ({marks})", [*known.values()]
        )
        return row

    def _update(self, row: int, **values: object) -> None:
        settings = ", ".join(["Z_OPT = Z_OPT + 1", *(f"{name} = ?" for name in values)])
        self.database.execute(
            f"UPDATE {_OBJECTS} SET {settings} WHERE Z_PK = ?", [*values.values(), row]
        )

    def _next_row(self, entity: str) -> int:
        self.database.execute(
            "UPDATE Z_PRIMARYKEY SET Z_MAX = Z_MAX + 1 WHERE Z_NAME = ?", [entity]
        )
        return self._one("SELECT Z_MAX FROM Z_PRIMARYKEY WHERE Z_NAME = ?", entity)

    def _account(self) -> int:
        return self._newest("Z_ENT", self._entities["ICAccount"])

    def _folder(self, name: str) -> int:
        return self._newest("ZTITLE2", name)

    def _note(self, title: str) -> int:
        return self._newest("ZTITLE1", title)

    def _newest(self, column: str, value: object) -> int:
        query = f"SELECT max(Z_PK) FROM {_OBJECTS} WHERE {column} = ? AND NOT ZMARKEDFORDELETION"
        return self._one(query, value)

    def _one(self, query: str, value: object) -> int:
        (found,) = self.database.execute(query, [value]).fetchone() or [None]
        if found is None:
            raise LookupError(f"the database has no {value!r}")
        return int(found)


def _uuid(row: int) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"deskcheck.{row}")).upper()


@contextmanager
def new_store() -> Iterator[Editor]:
    """Yield an editor of a database in memory that has one account and no notes."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as database:
        create_tables(database, _uuid(0))
        editor = Editor(database)
        editor.add_account("On My Mac", "LocalAccount")
        yield editor


@contextmanager
def editing(path: Path, *, checkpoint: bool = True) -> Iterator[Editor]:
    """Yield an editor of a database on disk. Without `checkpoint`, edits stay in the `-wal`."""
    with closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL")
        yield Editor(database)
        database.commit()
        if checkpoint:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        files = {file: file.read_bytes() for file in (path, Path(f"{path}-wal"))}
    # Closing has moved the log into the database, which Notes does not do while it runs.
    for file, content in files.items():
        file.write_bytes(content)

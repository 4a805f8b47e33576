"""The tables of a SQLite database, as they are stored: nothing that it defines is computed."""

from __future__ import annotations

import sqlite3
from operator import itemgetter

from deskcheck import OverLimit, limits
from deskcheck_file_checks.readers.documents import as_json
from deskcheck_file_checks.readers.model import Frame, Unread

_TABLES = r"""
    SELECT CAST(name AS TEXT), sql LIKE 'CREATE TABLE %' FROM sqlite_master
    WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""
_STORED_COLUMNS = "SELECT name, pk FROM pragma_table_xinfo(?) WHERE hidden != 2"


def read_tables(database: sqlite3.Connection) -> dict[str, Frame]:
    """Read every table. One that is too big, or that only its app can read, is left unread."""
    database.text_factory = lambda data: data.decode(errors="replace")
    tables = {}
    for name, is_plain in database.execute(_TABLES).fetchall():
        tables[name] = table = Frame(
            columns=[], primary_key=[], rows=Unread("it is a virtual table"), truncated=True
        )
        try:
            if is_plain:
                _fill(table, database, name)
        except OverLimit as error:
            table["rows"] = Unread(str(error))
        except sqlite3.OperationalError as error:  # such as for want of the app's own collation
            if getattr(error, "sqlite_errorname", "") != "SQLITE_ERROR":
                raise
            table["rows"] = Unread(str(error))
    return tables


def _fill(table: Frame, database: sqlite3.Connection, name: str) -> None:
    columns = database.execute(_STORED_COLUMNS, (name,)).fetchall()
    table["columns"] = [column for column, _ in columns]
    table["primary_key"] = [column for column, key in sorted(columns, key=itemgetter(1)) if key]
    selected = ", ".join(f"t.{quoted(column)} AS c" for column, _ in columns)
    (count,) = database.execute(f"SELECT count(*) FROM {quoted(name)} NOT INDEXED").fetchone()
    limits.VALUES.check(count * (1 + len(columns)), "the table")
    rows = database.execute(f"SELECT {selected} FROM {quoted(name)} AS t")
    table.update(rows=[as_json(row) for row in rows], truncated=False)


def quoted(name: str) -> str:
    """Spell a table's or a column's name for SQL."""
    return '"{}"'.format(name.replace('"', '""'))

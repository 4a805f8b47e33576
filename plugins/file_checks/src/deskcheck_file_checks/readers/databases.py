"""The tables of a SQLite database."""

from __future__ import annotations

import sqlite3
from operator import itemgetter

from deskcheck_file_checks.readers.documents import MAX_DOCUMENT_BYTES, scalar
from deskcheck_file_checks.readers.model import Frame, Unread

_MAX_TABLE_SIZE = 2 * MAX_DOCUMENT_BYTES
_MAX_SIZE = 4 * _MAX_TABLE_SIZE
_CELL_SIZE = 16
_TABLES = r"""
    SELECT name FROM sqlite_master
    WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY name
"""


def read_tables(database: sqlite3.Connection) -> dict[str, Frame]:
    """Read every table. One that is too big, or needs an app's extension, is left unread."""
    database.text_factory = lambda data: data.decode(errors="replace")
    tables, room = {}, _MAX_SIZE
    for (name,) in database.execute(_TABLES).fetchall():
        table = Frame(columns=[], primary_key=[], rows=Unread("it is too big"), truncated=True)
        try:
            room -= _fill(table, database, str(name), min(room, _MAX_TABLE_SIZE))
        except sqlite3.OperationalError as error:
            if getattr(error, "sqlite_errorname", "") != "SQLITE_ERROR":
                raise
            table["rows"] = Unread(str(error))
        tables[str(name)] = table
    return tables


def _fill(table: Frame, database: sqlite3.Connection, name: str, room: int) -> int:
    """Fill in what fits of a table, and return how much was read."""
    keys = database.execute("SELECT name, pk FROM pragma_table_info(?) WHERE pk", (name,))
    table["primary_key"] = [column for column, _ in sorted(keys, key=itemgetter(1))]
    cursor = database.execute('SELECT * FROM "{}"'.format(name.replace('"', '""')))
    table["columns"] = [column[0] for column in cursor.description]
    rows, size = [], 0
    for row in cursor:
        size += sum(_CELL_SIZE + (len(c) if isinstance(c, str | bytes) else 0) for c in row)
        if size > room:
            return size
        rows.append([scalar(cell) for cell in row])
    table.update(rows=rows, truncated=False)
    return size

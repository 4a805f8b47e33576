"""Querying a database that an agent wrote, without running any of the SQL that it holds."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, TypeVar

from deskcheck import limits
from deskcheck._errors import Malformed, Unavailable

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")

SQLITE_SUFFIXES: Final = ("", "-wal", "-journal")

_STEPS_PER_CALL: Final = 10_000
_LOG_MODE: Final = slice(18, 20)
_JOURNAL: Final = b"\1\1"
_WAL: Final = b"\2\2"
_SCHEMA: Final = """
    SELECT lower(type), CAST(name AS TEXT), CAST(sql AS TEXT) FROM sqlite_master
    WHERE lower(type) = 'view' OR (lower(type) = 'table' AND rootpage AND sql LIKE '%as%(%')
"""
_COMPUTED_ON_READING: Final = 2


@contextmanager
def open_sqlite(source: Path | dict[str, bytes]) -> Iterator[sqlite3.Connection]:
    """Open a private, read-only copy of a database, with its write-ahead log applied.

    Views and computed columns are refused, and the work and the rows of all queries are bounded.

    Args:
        source: The database's file, or the bytes of its files by their suffix:
            the empty string for the database, `-wal` and `-journal` for the others.
    """
    import sqlite3

    if isinstance(source, Path):
        paths = {suffix: Path(f"{source}{suffix}") for suffix in SQLITE_SUFFIXES}
        source = {suffix: path.read_bytes() for suffix, path in paths.items() if path.is_file()}
    budget = iter(range(limits.STEPS.most // _STEPS_PER_CALL))
    try:
        with _copy(source) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.DOCUMENT_SIZE.most)
            database.set_progress_handler(lambda: next(budget, None) is None, _STEPS_PER_CALL)
            database.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON")
            _refuse_stored_queries(database)
            _bound_rows(database)
            yield database
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise _fault(error) from error
    except MemoryError as error:
        bytes(limits.UNPACKED_SIZE.most)  # raises it again, if it is the grader that is short
        raise Malformed("the database is damaged: a row claims an impossible size") from error
    except UnicodeDecodeError as error:
        raise Malformed("the database holds a name that is not valid text") from error


def query_sqlite(files: dict[str, bytes], query: Callable[[sqlite3.Connection], T]) -> T:
    """Return what `query` reads from a database."""
    with open_sqlite(files) as database:
        return query(database)


def excerpt_sqlite(
    files: dict[str, bytes], keep: Callable[[sqlite3.Connection], Mapping[str, str]]
) -> bytes:
    """Return a new database, with a table for each query that `keep` gives by the table's name.

    Nothing else of the old one is in it: no free page, log, index or schema.
    """
    import sqlite3

    queries = query_sqlite(files, keep)
    # Opened anew, so that what `keep` read is not counted twice.
    with closing(sqlite3.connect(":memory:")) as fresh, open_sqlite(files) as source:
        source.text_factory = lambda text: text.decode(errors="replace")
        for table, query in queries.items():
            rows = source.execute(query)
            columns = [_quoted(name) for name, *_ in rows.description]
            slots = ", ".join("?" * len(columns))
            fresh.execute(f"CREATE TABLE {_quoted(table)} ({', '.join(columns)})")
            fresh.executemany(f"INSERT INTO {_quoted(table)} VALUES ({slots})", rows)
        fresh.commit()
        return fresh.serialize()


def _quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


@contextmanager
def _copy(files: dict[str, bytes]) -> Iterator[sqlite3.Connection]:
    import sqlite3
    import tempfile

    # Memory is quicker, but a log is applied only on disk, and the header must not call for one.
    stored, has_log = files[""], any(data for suffix, data in files.items() if suffix)
    if stored[_LOG_MODE] in {_JOURNAL, _WAL} and not has_log:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(stored[: _LOG_MODE.start] + _JOURNAL + stored[_LOG_MODE.stop :])
            yield database
        return
    with tempfile.TemporaryDirectory(prefix="deskcheck-") as folder:
        for suffix, data in files.items():
            Path(folder, f"copy{suffix}").write_bytes(data)
        with closing(sqlite3.connect(Path(folder, "copy"))) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF")
            yield database


def _refuse_stored_queries(database: sqlite3.Connection) -> None:
    """A single step of one can take hours, and cannot be interrupted."""
    import sqlite3

    views, computed = set(), set()
    for kind, name, definition in database.execute(_SCHEMA).fetchall():
        if kind == "view":
            views.add(name.lower())
        elif re.search(r"(?i)\bas\b", definition):
            columns = database.execute(f"PRAGMA table_xinfo({_quoted(name)})")
            computed |= {(name.lower(), c[1]) for c in columns if c[-1] == _COMPUTED_ON_READING}

    def authorize(_: int, table: str | None, column: str | None, __: object, by: str | None) -> int:
        stored = (by or "").lower() in views or ((table or "").lower(), column) in computed
        return sqlite3.SQLITE_DENY if stored else sqlite3.SQLITE_OK

    if views or computed:
        database.set_authorizer(authorize)


def _bound_rows(database: sqlite3.Connection) -> None:
    """A column's default can make each of many rows as long as the file."""
    values = limits.Budget(limits.VALUES, "what is read from the database")
    size = limits.Budget(limits.UNPACKED_SIZE, "what is read from the database")

    def counted(_: sqlite3.Cursor, row: tuple[Any, ...]) -> tuple[Any, ...]:
        values.spend(len(row))
        size.spend(sum(map(sys.getsizeof, row)))
        return row

    database.row_factory = counted


def _fault(error: sqlite3.DatabaseError) -> Exception:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return Unavailable(f"could not work on a copy of the database: {error}", retry=True)
    if name == "SQLITE_INTERRUPT":
        return limits.STEPS.passed("reading the database")
    if name == "SQLITE_AUTH" or "not authorized" in str(error):
        return Malformed("the database has a view or a computed column where stored data should be")
    if name == "SQLITE_TOOBIG":
        return limits.DOCUMENT_SIZE.passed("a row of the database")
    return Malformed(f"not readable as the expected SQLite database ({error})")

"""Bounded ways to open what an agent wrote.

Evidence comes from an agent that is rewarded for fooling its grader, so readers open
containers through this module. Each function gives a value, or raises `Malformed` or
`OverLimit`, which fail the criterion; none runs, fetches or expands anything.
"""

from __future__ import annotations

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final

import msgspec

from deskcheck._errors import DeskcheckError, Malformed, OverLimit, Unavailable, describe

if TYPE_CHECKING:
    import sqlite3

    from lxml import etree

__all__ = [
    "MAX_FILES",
    "MAX_FILE_BYTES",
    "MAX_TREE_BYTES",
    "MAX_UNPACKED_BYTES",
    "MAX_XML_BYTES",
    "Archive",
    "decode_text",
    "gunzip",
    "open_sqlite",
    "parse_json",
    "parse_xml",
    "parsing",
]

_MIB: Final = 1 << 20

MAX_FILE_BYTES: Final = 256 * _MIB
"""The largest file that is collected."""

MAX_FILES: Final = 20_000
"""The most entries in a collected folder, or in an archive."""

MAX_TREE_BYTES: Final = 1024 * _MIB
"""The most that is collected from one folder."""

MAX_UNPACKED_BYTES: Final = 256 * _MIB
"""The most that an archive or a gzip stream may unpack to."""

MAX_XML_BYTES: Final = 16 * _MIB
"""The largest XML document that is parsed whole. Its tree can be thirty times as big."""

# Counted in steps, not seconds, so that a slow grader gives the same verdict as a quick one.
_MAX_SQL_STEPS: Final = 50_000_000
_SQL_STEPS_PER_CALL: Final = 10_000
SQLITE_SUFFIXES: Final = ("", "-wal", "-journal")


def _too_big(what: str, limit: int) -> OverLimit:
    return OverLimit(f"{what} is over the limit of {limit // _MIB} MiB")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Report whatever a library raises on bytes in memory as a fault of those bytes.

    Keep your own logic out of the block, or its bugs will be held against the agent.
    """
    try:
        yield
    except (DeskcheckError, ImportError, MemoryError):
        raise
    except Exception as error:
        raise Malformed(f"not readable as {kind} ({describe(error)})") from error


class Archive:
    """A zip file in memory, known to unpack within the limits."""

    def __init__(self, data: bytes) -> None:
        import zipfile

        with parsing("a zip archive"):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        entries = self._zip.infolist()
        if len(entries) > MAX_FILES:
            raise OverLimit(f"the archive has more than {MAX_FILES:,} entries")
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise _too_big("the unpacked archive", MAX_UNPACKED_BYTES)
        # zipfile inflates the other methods without a bound, and no app saves with them.
        if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise Malformed("the archive uses a compression other than deflate")
        self._sizes = {entry.filename: entry.file_size for entry in entries if not entry.is_dir()}

    def __contains__(self, name: object) -> bool:
        return name in self._sizes

    def __iter__(self) -> Iterator[str]:
        return iter(self._sizes)

    def size(self, name: str) -> int:
        """Return a member's unpacked size, without unpacking it."""
        if name not in self:
            raise Malformed(f"the archive has no {name}")
        return self._sizes[name]

    def read(self, name: str, *, first: int | None = None) -> bytes:
        """Return a member's bytes, or only the `first` so many."""
        size = self.size(name)
        # Asking for the declared size bounds the work on a member that lies about it.
        with parsing("a zip archive"), self._zip.open(name) as member:
            return member.read(size + 1 if first is None else min(first, size + 1))

    def xml(self, name: str) -> etree._Element:
        """Parse a member as `parse_xml` does."""
        if self.size(name) > MAX_XML_BYTES:
            raise _too_big(name, MAX_XML_BYTES)
        return parse_xml(self.read(name))


def parse_xml(data: bytes) -> etree._Element:
    """Parse XML that declares no entities, dropping comments. Needs the `xml` extra."""
    from lxml import etree

    if len(data) > MAX_XML_BYTES:
        raise _too_big("the XML document", MAX_XML_BYTES)
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    with parsing("XML"):
        root = etree.fromstring(data, parser)
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise Malformed("the XML declares entities, which are not read")
    return root


def decode_text(data: bytes) -> str:
    """Decode text as editors save it: by its byte-order mark, else UTF-8, else Windows-1252.

    Every kind of line ending becomes a line feed.
    """
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        text = data.decode("utf-16", "replace")
    else:
        try:
            text = data.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_json(data: bytes) -> Any:
    """Parse JSON, in any encoding that `decode_text` knows."""
    with parsing("JSON"):
        return msgspec.json.decode(decode_text(data))


def gunzip(data: bytes) -> bytes:
    """Unpack a gzip stream."""
    import gzip

    with parsing("gzip"), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        unpacked = stream.read(MAX_UNPACKED_BYTES + 1)
    if len(unpacked) > MAX_UNPACKED_BYTES:
        raise _too_big("the unpacked stream", MAX_UNPACKED_BYTES)
    return unpacked


@contextmanager
def open_sqlite(source: Path | dict[str, bytes]) -> Iterator[sqlite3.Connection]:
    """Open a private, read-only copy of a database, with its write-ahead log applied.

    Args:
        source: The database's file, or the bytes of its files by their suffix:
            the empty string for the database, `-wal` and `-journal` for the others.
    """
    import sqlite3
    import tempfile

    if isinstance(source, Path):
        paths = {suffix: Path(f"{source}{suffix}") for suffix in SQLITE_SUFFIXES}
        source = {suffix: path.read_bytes() for suffix, path in paths.items() if path.is_file()}
    budget = iter(range(_MAX_SQL_STEPS // _SQL_STEPS_PER_CALL))
    with tempfile.TemporaryDirectory(prefix="deskcheck-") as folder:
        for suffix, data in source.items():
            Path(folder, f"copy{suffix}").write_bytes(data)
        try:
            with closing(sqlite3.connect(Path(folder, "copy"))) as database:
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_FILE_BYTES)
                database.set_progress_handler(
                    lambda: next(budget, None) is None, _SQL_STEPS_PER_CALL
                )
                database.executescript("PRAGMA trusted_schema = OFF; PRAGMA query_only = ON")
                yield database
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            raise _sqlite_fault(error) from error


def _sqlite_fault(error: sqlite3.DatabaseError) -> Exception:
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_NOMEM")):
        return Unavailable(f"could not work on a copy of the database: {error}", retry=True)
    if name in {"SQLITE_INTERRUPT", "SQLITE_TOOBIG"}:
        return OverLimit("reading the database takes more work than the limit allows")
    return Malformed(f"not readable as the expected SQLite database ({error})")

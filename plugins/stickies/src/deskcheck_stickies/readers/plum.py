r"""`plum.sqlite`, the database of Windows Sticky Notes 3 and later.

Microsoft does not document it. This follows what independent readers of real databases report,
and has read no database that the app wrote. A note's `Text` has a paragraph on each line, which
starts `\id=<guid>`; `\b` to `\b0` is bold, and likewise `\i`, `\ul`, `\strike` and `\l`, a list.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from deskcheck import Malformed, Unavailable, limits
from deskcheck_stickies.readers.model import Board, Frame, Note, Run, Style, join_runs

if TYPE_CHECKING:
    import sqlite3

STYLE_WORDS: dict[str, Style] = {"b": "bold", "i": "italic", "ul": "underline", "strike": "strike"}

_COLUMNS = ("Id", "Text", "Theme", "WindowPosition", "IsAlwaysOnTop", "IsOpen", "DeletedAt")
_TOKEN = re.compile(
    r"""
      \\id=[^\s\\]*[ ]?
    | \\u(?P<unit>-?\d{1,5})\??
    | \\(?P<word>[a-z]+)(?P<off>0)?[ ]?
    | \\(?P<escaped>\\)
    | (?P<text>\\|[^\\]+)
    """,
    re.VERBOSE,
)
_POSITION = re.compile("Position=N,N;Size=N,N".replace("N", r"(-?\d{1,9}(?:\.\d+)?)"))


def read_plum(database: sqlite3.Connection) -> Board:
    """Return the notes. Columns are taken by name, since versions differ in which they have."""
    rows = database.execute(_query(database))
    columns = [column[0] for column in rows.description]
    return Board(tuple(_note(dict(zip(columns, row, strict=True))) for row in rows))


def excerpt_plum(database: sqlite3.Connection) -> dict[str, str]:
    """Select what `read_plum` reads, and nothing of the user's account."""
    read_plum(database)
    return {"Note": _query(database)}


def _query(database: sqlite3.Connection) -> str:
    present = columns_of(database)
    if not {"Id", "Text"} <= {*present}:
        raise Malformed("its Note table has no Id or no Text")
    return f"SELECT {', '.join(name for name in _COLUMNS if name in present)} FROM Note"


def columns_of(database: sqlite3.Connection) -> list[str]:
    """Return the names of the columns of the table of notes."""
    return [column[0] for column in database.execute("SELECT * FROM Note LIMIT 0").description]


def _note(row: dict[str, object]) -> Note:
    markup = row["Text"] or ""
    if not isinstance(markup, str):
        raise Malformed("a note's Text is not text")
    if markup.startswith(r"{\rtf"):
        raise Unavailable(
            "the notes are in the format of Sticky Notes 1: install version 3 or later"
        )
    limits.TEXT_SIZE.check(len(markup), "a note")
    text, spans = join_runs(_runs(markup.replace("\r\n", "\n")))
    position = _POSITION.search(str(row.get("WindowPosition")))
    return Note(
        id=str(row["Id"]),
        text=text,
        spans=spans,
        colour=str(row.get("Theme") or "Yellow").lower().replace("grey", "gray"),
        frame=Frame(*map(float, position.groups())) if position else None,
        floating=row.get("IsAlwaysOnTop") == 1,
        open=row.get("IsOpen") == 1,
        deleted=bool(row.get("DeletedAt")),
    )


def _runs(markup: str) -> Iterator[Run]:
    styles: frozenset[Style] = frozenset()
    for token in _TOKEN.finditer(markup):
        if style := STYLE_WORDS.get(token["word"]):
            styles = styles - {style} if token["off"] else styles | {style}
        elif token["unit"]:
            yield chr(int(token["unit"]) % 0x10000), styles
        elif text := token["text"] or token["escaped"]:
            yield text, styles

"""End states for each task, in the shape that its app leaves."""

from __future__ import annotations

import sqlite3
from contextlib import closing


def database(script: str) -> bytes:
    """Return the SQLite file that some statements make."""
    with closing(sqlite3.connect(":memory:")) as made:
        made.executescript(script)
        return made.serialize()

"""The objects in Notes' database, whichever version of Notes laid it out.

Core Data puts every kind of object in one table. It numbers the kinds anew in each version,
and where two kinds have an attribute of one name it numbers their columns too (`ZTITLE1`,
`ZTITLE2`). So kinds are found by name, and columns by name without the number: in any one
row, only its own kind's column is filled.
"""

from __future__ import annotations

from operator import length_hint
from string import digits
from typing import TYPE_CHECKING, TypeVar

import msgspec
from msgspec import Struct, field

from deskcheck import Malformed, limits
from deskcheck.reading import parsing

if TYPE_CHECKING:
    import sqlite3

TABLE = "ZICCLOUDSYNCINGOBJECT"


class Row(Struct, rename=lambda name: "Z" + name.replace("_", "").upper()):
    """An object. A subclass is named for its entity, as `_Note` is for `ICNote`."""

    row: int = field(default=0, name="Z_PK")
    identifier: str = ""
    marked_for_deletion: int = 0


R = TypeVar("R", bound=Row)


class Objects:
    """The table of objects. All the text that is read from it is spent from `text`."""

    def __init__(self, database: sqlite3.Connection, text: limits.Budget) -> None:
        self._database = database
        self._text = text
        self._columns: dict[str, list[str]] = {}
        for column, *_ in database.execute(f"SELECT * FROM {TABLE} LIMIT 0").description:
            self._columns.setdefault(column.rstrip(digits), []).append(column)

    def of(self, kind: type[R]) -> list[R]:
        """Return the objects of one kind, without the ghosts."""
        entity, names = f"IC{kind.__name__.removeprefix('_')}", kind.__struct_encode_fields__
        selected = ", ".join(map(self.column, names))
        query = f"SELECT {selected} FROM {TABLE} WHERE Z_ENT = ? ORDER BY Z_PK"
        filled: list[dict[str, object]] = []
        for row in self._database.execute(query, self._number(entity)):
            self._text.spend(sum(map(length_hint, row)))
            filled.append({k: v for k, v in zip(names, row, strict=True) if v is not None})
        with parsing(f"rows of {entity}"):
            objects = [msgspec.convert(each, kind) for each in filled]
        return [each for each in objects if not each.marked_for_deletion]

    def column(self, name: str) -> str:
        """Return the SQL for an attribute, whichever of its numbered columns holds it."""
        return f"coalesce({', '.join([*self._columns.get(name, ()), 'NULL', 'NULL'])})"

    def _number(self, entity: str) -> tuple[int]:
        query = "SELECT Z_ENT FROM Z_PRIMARYKEY WHERE Z_NAME = ?"
        found: tuple[int] | None = self._database.execute(query, [entity]).fetchone()
        if found is None:
            raise Malformed(f"it is not a database of Notes 4.9 or later: it has no {entity}")
        return found

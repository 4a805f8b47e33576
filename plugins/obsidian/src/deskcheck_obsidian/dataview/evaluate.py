"""Running a query over a vault."""

from __future__ import annotations

import posixpath
import re
from itertools import accumulate
from typing import Any

from msgspec import Struct

from deskcheck import limits
from deskcheck_obsidian.dataview import query as parsed
from deskcheck_obsidian.dataview.query import Call, Expression, Field, Query, unsupported, walk
from deskcheck_obsidian.dataview.values import FUNCTIONS, FileLink, rank, typed
from deskcheck_obsidian.readers.model import Note, covers, listed
from deskcheck_obsidian.readers.vault import Vault, title

# Columns do not decide the rows and are not evaluated, so they may also format what they show.
_FORMATTERS = {"choice", "dateformat", "join", "link", "string", "striptime"}
_IN_COLUMNS = _FORMATTERS | {name for name, _ in FUNCTIONS}
_DATES_BY_THE_CLOCK = re.compile("now|today|tomorrow|yesterday|[se]o[wmy]|(start|end)-of-.*")


class Page(Struct, frozen=True):
    """A note as a row."""

    path: str
    note: Note

    @property
    def tags(self) -> list[str]:
        """Its tags, without `#`. Dataview, unlike Obsidian, splits `tags: a, b`."""
        entries = (each for name in ("tags", "tag") for each in listed(self.note.properties, name))
        words = " ".join(map(str, entries)).replace(",", " ").split()
        return list(dict.fromkeys([*(word.removeprefix("#") for word in words), *self.note.tags]))

    def field(self, name: str) -> Any:
        """Return `file`, or a property by its name or by that name in lower case with hyphens."""
        if name == "file":
            return self._file()
        properties = self.note.properties
        simplified = {"-".join(key.lower().split()): value for key, value in properties.items()}
        return typed((simplified | properties).get(name))

    def _file(self) -> dict[str, Any]:
        tags = [f"#{tag}" for tag in self.tags]
        steps = (tag.split("/", limits.NESTING.most) for tag in tags)
        with_parents = (tag for names in steps for tag in accumulate(names, "{}/{}".format))
        return {
            "name": title(self.path),
            "path": self.path,
            "folder": posixpath.dirname(self.path),
            "link": FileLink(self.path),
            "etags": tags,
            "tags": list(dict.fromkeys(with_parents)),
            "aliases": list(self.note.aliases),
            "frontmatter": self.note.properties,
        }


def select(query: Query, vault: Vault, origin: str) -> list[Page]:
    """Return the rows that a query in the note `origin` shows, in order. Ties keep path order."""
    if query.kind not in {"list", "table"}:
        raise unsupported(f"a {query.kind.upper()} query")
    for part in walk(query.columns):
        if isinstance(part, Call) and part.name not in _IN_COLUMNS:
            raise unsupported(f"the function {part.name}")
    this = Page(origin, vault.notes[origin])
    rows = [Page(path, note) for path, note in vault.notes.items()]
    for step in query.steps:
        match step:
            case parsed.Where(condition):
                rows = [row for row in rows if _value(condition, row, this)]
            case parsed.Sort(key, descends):
                rows.sort(key=lambda row: rank(_value(key, row, this)), reverse=descends)
            case parsed.Limit(count):
                rows = rows[:count]
    return rows


def _value(expression: Expression, page: Page, this: Page) -> Any:
    match expression:
        case Field(("this", *names)):
            return _field(this, names)
        case Field(("row", *names)) | Field((*names,)):
            return _field(page, names)
        case Call("tag", (str() as tag,)):
            return any(covers(tag, each) for each in page.tags)
        case Call("folder", (str() as name,)):
            return not name or page.path.startswith(f"{name}/") or page.path in {name, f"{name}.md"}
        case Call("date", (Field((name,)),)) if _DATES_BY_THE_CLOCK.fullmatch(name):
            raise unsupported(f"date({name})")
        case Call(name, arguments):
            if (function := FUNCTIONS.get((name, len(arguments)))) is None:
                raise unsupported(f"the function {name}")
            return function(*(_value(each, page, this) for each in arguments))
    return expression


def _field(page: Page, names: list[str]) -> Any:
    if not names:
        raise unsupported("a whole note as a value")
    value = page.field(names[0])
    for depth, name in enumerate(names[1:], start=2):
        if value is None:
            return None
        is_implicit = names[: depth - 1] == ["file"]
        if not isinstance(value, dict) or (is_implicit and name not in value):
            raise unsupported(f"the field {'.'.join(names[:depth])}")
        value = value.get(name)
    return value

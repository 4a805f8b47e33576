"""Running a query over a vault."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from typing import Any

from msgspec import Struct

from deskcheck import OverLimit
from deskcheck_obsidian.dataview.query import (
    Call,
    Expression,
    Field,
    Limit,
    Literal,
    Query,
    Sort,
    Where,
    unsupported,
    walk,
)
from deskcheck_obsidian.dataview.values import FUNCTIONS, FileLink, rank, typed
from deskcheck_obsidian.readers.model import Note, covers, listed
from deskcheck_obsidian.readers.names import title
from deskcheck_obsidian.readers.vault import Vault

_MAX_TAG_DEPTH = 16
_MAX_CHARACTERS_READ = 20_000_000
# Columns do not decide the rows and are not evaluated, so they may also format what they show.
_FORMATTERS = {"choice", "dateformat", "join", "link", "string", "striptime"}
_IN_COLUMNS = _FORMATTERS | {name for name, _ in FUNCTIONS}
_DATES_BY_THE_CLOCK = re.compile("now|today|tomorrow|yesterday|[se]o[wmy]|(start|end)-of-.*")


class Page(Struct, frozen=True):
    """A note as a row: its path, its tags without `#`, and its fields, `file` among them."""

    path: str
    tags: tuple[str, ...]
    fields: dict[str, Any]


def select(query: Query, vault: Vault, origin: str) -> list[Page]:
    """Return the rows that a query in the note `origin` shows, in order. Ties keep path order."""
    if query.kind not in {"list", "table"}:
        raise unsupported(f"a {query.kind.upper()} query")
    for part in walk(query.columns):
        if isinstance(part, Call) and part.name not in _IN_COLUMNS:
            raise unsupported(f"the function {part.name}")
    pages = {path: _page(path, note) for path, note in vault.notes.items()}
    _require_affordable(query, pages, origin)
    value = partial(_value, this=pages[origin])
    rows = [page for page in pages.values() if query.source is None or value(query.source, page)]
    for step in query.steps:
        match step:
            case Where(condition):
                rows = [row for row in rows if value(condition, row)]
            case Sort(keys):
                for key, descending in reversed(keys):
                    ranks = {row.path: rank(value(key, row)) for row in rows}
                    order = sorted(ranks, key=ranks.__getitem__, reverse=descending)
                    rows = [pages[path] for path in order]
            case Limit(count):
                rows = rows[:count]
    return rows


def _require_affordable(query: Query, pages: dict[str, Page], origin: str) -> None:
    """Refuse a query if its terms, each reading all of a row and of `this`, would read too much."""
    expressions = [query.source] if query.source else []
    for step in query.steps:
        match step:
            case Where(condition):
                expressions.append(condition)
            case Sort(keys):
                expressions += (key for key, _ in keys)
    sizes = {path: len(str(page.fields)) for path, page in pages.items()}
    per_term = sum(sizes.values()) + len(sizes) * sizes[origin]
    if per_term * sum(1 for _ in walk(expressions)) > _MAX_CHARACTERS_READ:
        raise OverLimit("the query and the notes' properties are too large to evaluate")


def _page(path: str, note: Note) -> Page:
    # Dataview, unlike Obsidian, splits a property such as `tags: a, b`.
    entries = [*listed(note.properties, "tags"), *listed(note.properties, "tag")]
    words = re.findall(r"[^,\s]+", " ".join(map(str, entries)))
    tags = tuple(dict.fromkeys([*(word.removeprefix("#") for word in words), *note.tags]))
    file = {
        "name": title(path),
        "path": path,
        "folder": posixpath.dirname(path),
        "link": FileLink(path),
        "etags": [f"#{tag}" for tag in tags],
        "tags": list(dict.fromkeys(f"#{each}" for tag in tags for each in _with_parents(tag))),
        "aliases": list(note.aliases),
        "frontmatter": note.properties,
    }
    fields = typed(note.properties)
    simplified = {"-".join(key.lower().split()): value for key, value in fields.items()}
    return Page(path, tags, simplified | fields | {"file": file})


def _with_parents(tag: str) -> Iterator[str]:
    return accumulate(tag.split("/", _MAX_TAG_DEPTH), lambda parent, name: f"{parent}/{name}")


def _value(expression: Expression, page: Page, this: Page) -> Any:
    if isinstance(expression, Literal):
        return expression.value
    if isinstance(expression, Field):
        first, *rest = expression.names
        owner = {"this": this, "row": page}.get(first)
        return _field(owner, rest) if owner else _field(page, [first, *rest])
    match expression:
        case Call("tag", (Literal(str() as tag),)):
            return any(covers(tag, each) for each in page.tags)
        case Call("folder", (Literal(str() as name),)):
            return not name or page.path.startswith(f"{name}/") or page.path in {name, f"{name}.md"}
        case Call("date", (Field((name,)),)) if _DATES_BY_THE_CLOCK.fullmatch(name):
            raise unsupported(f"date({name})")
    if (function := FUNCTIONS.get((expression.name, len(expression.arguments)))) is None:
        raise unsupported(f"the function {expression.name}")
    return function(*(_value(each, page, this) for each in expression.arguments))


def _field(page: Page, names: list[str]) -> Any:
    value: Any = page.fields
    for depth, name in enumerate(names, start=1):
        if value is None:
            break
        if not isinstance(value, dict) or (value is page.fields["file"] and name not in value):
            raise unsupported(f"the field {'.'.join(names[:depth])}")
        value = value.get(name)
    return value

"""The judgements that several Notion tasks share."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import date
from typing import Any

from msgspec.structs import replace

from deskcheck import Absent, Case, Malformed, Outcome, all_of, pro_rata
from deskcheck.text import listed, plain, quoted
from deskcheck_notion.lifecycle import workspace
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import (
    EMPTY,
    Database,
    DatabaseView,
    Page,
    Property,
    Span,
    Value,
    Workspace,
    flattened,
    lines,
)
from deskcheck_notion.wording import key

_COPY_NUMBER = re.compile(r" \(\d+\)$")


def place(thing: Page | Database | DatabaseView) -> str:
    """Say where something is, for a verdict."""
    if isinstance(thing, DatabaseView):
        return f"Notion view {quoted(thing.name)} ({thing.id})"
    kind = "page" if isinstance(thing, Page) else "database"
    return f"Notion {kind} {quoted(thing.title)} ({thing.id})"


def by_title(pages: Iterable[Page], same: Callable[[str], str] = key) -> dict[str, list[Page]]:
    """Group pages by what identifies their titles. Any other title has no pages."""
    groups = defaultdict(list)
    for page in pages:
        groups[same(page.title)].append(page)
    return groups


def worst(outcomes: Iterable[Outcome], absent: Outcome) -> Outcome:
    """Return the worst outcome of the things that compete, or `absent` if there is none."""
    return min(outcomes, key=lambda each: each.earned or 0, default=absent)


def seeded(case: Case[Any], title: str) -> Database:
    """Return a database that setup made, as it was at the start."""
    return next(each for each in workspace(case.before).databases.values() if each.title == title)


def kept(case: Case[Any], title: str) -> Database:
    """Return a database that setup made, as the agent left it."""
    start = seeded(case, title)
    if (database := workspace(case.after).databases.get(start.id)) is None:
        raise Absent(f"the database {quoted(title)} is gone", where=place(start))
    return database


def new_database(case: Case[Any], title: str) -> Database:
    """Return the database that the agent was to make."""
    found = [d for d in workspace(case.after).databases.values() if key(d.title) == key(title)]
    return case.one_of(f"database {quoted(title)}", found, where="the task's Notion page")


def new_page(case: Case[Any], title: str) -> Page:
    """Return the page that the agent was to make."""
    found = [page for page in workspace(case.after).pages.values() if key(page.title) == key(title)]
    return case.one_of(f"page {quoted(title)}", found, where="the task's Notion page")


def columns(database: Database, name: str) -> list[Property]:
    """Find the properties with the name that the agent was to type. If several do, all count."""
    wanted = key(name)
    return [each for each in database.properties if key(each.name) == wanted]


def typed(database: Database, name: str, kind: str, *, target: str | None = None) -> Outcome:
    """Judge whether a database has a property of some type, and for a relation, of some target."""
    found = [
        each.type if each.target in (None, target) else f"{each.type} to another database"
        for each in columns(database, name)
    ]
    observed = f"{name}: {', '.join(found) or 'no such property'}"
    return Outcome({*found} == {kind}, f"{name} is a {kind}", observed, place(database))


def shown(value: Value, names: Mapping[str, str] | None = None) -> str:
    """Put a value in words, with names in place of ids."""
    if value in EMPTY:
        return "empty"
    if isinstance(value, tuple):
        return ", ".join(shown(each, names) for each in value)
    return quoted((names or {}).get(value, value)) if isinstance(value, str) else str(value)


def is_same(found: Value, wanted: Value | date) -> bool:
    """Whether a value is the one wanted, as a person would read it."""
    if isinstance(wanted, date):
        return isinstance(found, Span) and not found.end and found.start[:10] == wanted.isoformat()
    if isinstance(found, str) and isinstance(wanted, str):
        return key(found) == key(wanted)
    return found == wanted or (found in EMPTY and wanted in EMPTY)


def holds(
    database: Database, name: str, names: Mapping[str, str] | None = None
) -> Callable[[Page, Value | date], Outcome]:
    """Return the judge of whether a row has some value in one property."""
    headings = [each.name for each in columns(database, name)]

    def judge(row: Page, wanted: Value | date) -> Outcome:
        values = [row.values.get(heading) for heading in headings] or [None]
        wrong = [value for value in values if not is_same(value, wanted)]
        expected = f"{name} {wanted if isinstance(wanted, date) else shown(wanted, names)}"
        observed = f"{name} {shown(wrong[0], names)}" if wrong else expected
        return Outcome(not wrong, expected, observed, place(row))

    return judge


def each_row(database: Database, judges: Mapping[str, Callable[[Page], Outcome]]) -> Outcome:
    """Judge the row with each title, pro rata. If there are several, the worst stands."""
    rows, absent = by_title(database.rows), Outcome(0, "a row", "no such row", place(database))
    return pro_rata({t: worst(map(judge, rows[key(t)]), absent) for t, judge in judges.items()})


def moved(case: Case[Any], title: str, database: Database) -> Outcome:
    """Judge whether a page itself became a row, with the same text, and has no copy anywhere."""
    original = case.shared(_originals)[title]
    row = workspace(case.after).pages.get(original.id)
    has_copy = any(page.id != original.id for page in case.shared(_namesakes)[key(title)])
    if row is None or row.parent != database.id:
        fault = "it was copied, not moved" if has_copy else "it is not there"
    elif has_copy:
        fault = "it is there, and a copy was made too"
    elif plain(row.title) != plain(title):
        fault = f"it was renamed {quoted(row.title)}"
    elif (text := _text(row)) != _text(original):
        fault = f"its text is now {listed(text, most=6) or 'empty'}"
    else:
        fault = ""
    expected = f"moved into {quoted(database.title)}"
    return Outcome(not fault, expected, fault or "moved", place(row or original))


def _originals(case: Case[Any]) -> dict[str, Page]:
    return {page.title: page for page in workspace(case.before).pages.values()}


def _namesakes(case: Case[Any]) -> dict[str, list[Page]]:
    """Group the pages by title, less the number that Notion gives a duplicate."""
    pages = workspace(case.after).pages.values()
    return by_title(pages, lambda title: _COPY_NUMBER.sub("", key(title)))


def _text(page: Page) -> list[str]:
    """Return a page's lines, and then its tables' cells."""
    cells = [cell for block in flattened(page.blocks) for cell in block.cells]
    return [*filter(None, map(plain, [*lines(page.blocks), *cells]))]


def _retitled(database: Database) -> Database:
    """Give every row one title, which a filter that lists its rows by name does not survive."""
    titles = {each.name: "?" for each in database.properties if each.type == "title"}
    rows = (replace(row, values=row.values | titles) for row in database.rows)
    return replace(database, rows=tuple(rows))


def shows(
    case: Case[Any],
    view: DatabaseView,
    database: Database,
    wanted: Collection[str],
    *,
    among: Collection[str],
) -> Outcome:
    """Judge a view's filter by the rows that it selects, of those that tell right from wrong."""
    expected = f"shows {len(wanted)} of the {len(among)} rows"
    try:
        found, regardless = (
            {row.id for row in selected(each, view.filter, case.after.facts.now.date())}
            for each in (database, _retitled(database))
        )
    except Malformed as fault:
        return Outcome(0, expected, str(fault), place(view))
    rows = sorted((row for row in database.rows if row.id in among), key=lambda row: row.title)
    extra = [row.title for row in rows if row.id in found and row.id not in wanted]
    hidden = [row.title for row in rows if row.id in wanted and row.id not in found]
    faults = [
        f"{verb} {listed(titles)}"
        for verb, titles in (("also shows", extra), ("hides", hidden))
        if titles
    ]
    if not faults and any(row.id in found ^ regardless for row in rows):
        faults = ["picks its rows by their titles"]
    return Outcome(not faults, expected, " and ".join(faults) or "shows those", place(view))


def linked_view(
    case: Case[Any], page: Page, database: Database, wanted: Collection[str]
) -> Outcome:
    """Judge the linked views of a database on a page. Each must show the wanted rows alone."""
    expected = f"a filtered linked view of {quoted(database.title)}"
    views = [
        view
        for view in workspace(case.after).views
        if (view.page, view.database) == (page.id, database.id)
        and view.container != database.container
        and view.type != "form"
    ]
    rows = [row.id for row in database.rows if row.title.strip()]
    if not views:
        return Outcome(0, expected, "no linked view of it", place(page))
    if not 0 < len(wanted) < len(rows):
        observed = f"{len(wanted)} of its {len(rows)} rows belong here, so no filter can be told"
        return Outcome(0, expected, observed, place(page))
    return all_of(*(shows(case, view, database, wanted, among=rows) for view in views))


def _is_unchanged(now: Value, start: Value) -> bool:
    """Whether a value is as it was. Nobody had to type it, so its case counts."""
    if isinstance(now, str) and isinstance(start, str):
        return plain(now) == plain(start)
    return is_same(now, start)


def changes(start: Database, end: Workspace, row: Page, *, skip: Collection[str] = ()) -> list[str]:
    """Say how a seeded row differs from its start. Properties that were added do not count."""
    if (now := end.pages.get(row.id)) is None or now.parent != start.id:
        return [f"{quoted(row.title)} is gone"]
    values = {each.id: now.values.get(each.name) for each in end.databases[start.id].properties}
    return [
        f"the {each.name} of {quoted(row.title)} is now {shown(value)}"
        for each in start.properties
        if (value := values.get(each.id)) != row.values[each.name]
        and each.name not in skip
        and not _is_unchanged(value, row.values[each.name])
    ]


def undamaged(damage: Collection[str], expected: str, where: str) -> Outcome:
    """Judge a list of the things that were harmed."""
    faults = [Outcome(0, expected, each, where) for each in damage]
    return all_of(*faults) if faults else Outcome(1, expected, "as expected", where)


def rows_kept(title: str, case: Case[Any]) -> Outcome:
    """Judge whether every row of a seeded database still has its values."""
    start, end = seeded(case, title), workspace(case.after)
    damage = [change for row in start.rows for change in changes(start, end, row)]
    return undamaged(sorted(damage), f"the {len(start.rows)} rows as they were", place(start))

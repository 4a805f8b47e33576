"""The judgements that several Notion tasks share."""

from __future__ import annotations

import re
from calendar import SATURDAY
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import date
from typing import Any, TypeVar

from msgspec.structs import replace

from deskcheck import Absent, Case, Malformed, Outcome, Unavailable, all_of, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_kit.credit import worst
from deskcheck_kit.wording import alike, grouped, key
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import EMPTY, Database, DatabaseView, Page, Span, Value
from deskcheck_notion.readers.workspace import READER

T = TypeVar("T", Page, Database)

before, after = READER.before, READER.after

HOME = "the task's Notion page"

_COPY_NUMBER = re.compile(r" \(\d+\)$")
# Types of view. A board, a list and a calendar show their rows' titles whatever is hidden.
_WITHOUT_ROWS = {"form", "chart", "map", "dashboard"}
_BY_DATE = {"calendar", "timeline"}
_TITLE_OPTIONAL = {"table", "gallery"}


def titled(things: Iterable[T], title: str) -> list[T]:
    """Find those with the title that the agent was to type."""
    return [each for each in things if alike(each.title, title)]


def seeded(case: Case[Any], title: str) -> Database:
    """Return a database that setup made, as it was at the start."""
    return next(each for each in before(case).databases.values() if each.title == title)


def kept(case: Case[Any], title: str) -> Database:
    """Return a database that setup made, as the agent left it."""
    start = seeded(case, title)
    if (database := after(case).databases.get(start.id)) is None:
        raise Absent(f"the database {quoted(title)} is gone", where=start.place)
    return database


def new_database(case: Case[Any], title: str) -> Database:
    """Return the database that the agent was to make."""
    found = titled(after(case).databases.values(), title)
    return case.one_of(f"database {quoted(title)}", found, where=HOME)


def new_page(case: Case[Any], title: str) -> Page:
    """Return the page that the agent was to make."""
    found = titled(after(case).pages.values(), title)
    return case.one_of(f"page {quoted(title)}", found, where=HOME)


def has_property(database: Database, name: str, kind: str, target: str | None = None) -> Outcome:
    """Judge whether a database has a property of some type, and for a relation, of some target."""
    found = [
        each.type if each.target in (None, target) else f"{each.type} to another database"
        for each in database.properties
        if alike(each.name, name)
    ]
    observed = f"{name}: {', '.join(found) or 'no such property'}"
    return Outcome({*found} == {kind}, f"{name} is a {kind}", observed, database.place)


def shown(value: Value | date, names: Mapping[str, str] | None = None) -> str:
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
        return alike(found, wanted)
    return found == wanted or (found in EMPTY and wanted in EMPTY)


def has_value(
    row: Page, name: str, wanted: Value | date, names: Mapping[str, str] | None = None
) -> Outcome:
    """Judge a row's value. If several properties have the name, all count."""
    values = [value for heading, value in row.values.items() if alike(heading, name)] or [None]
    wrong = [value for value in values if not is_same(value, wanted)]
    expected = f"{name} {shown(wanted, names)}"
    observed = f"{name} {shown(wrong[0], names)}" if wrong else expected
    return Outcome(not wrong, expected, observed, row.place)


def each_titled(
    pages: Iterable[Page],
    judges: Mapping[str, Callable[[Page], Outcome]],
    absent: Outcome,
    excess: Sequence[str] = (),
) -> Outcome:
    """Judge the page with each title, pro rata. If there are several, the worst stands."""
    found = grouped(pages, lambda page: key(page.title))
    items = {title: worst(map(judge, found[key(title)]), absent) for title, judge in judges.items()}
    return pro_rata(items, excess=excess)


def each_row(database: Database, judges: Mapping[str, Callable[[Page], Outcome]]) -> Outcome:
    """Judge the row with each title, pro rata. If there are several, the worst stands."""
    return each_titled(database.rows, judges, Outcome(0, "a row", "no such row", database.place))


def moved(case: Case[Any], title: str, database: Database) -> Outcome:
    """Judge whether a page itself became a row, and has no copy anywhere."""
    original = next(page for page in before(case).pages.values() if page.title == title)
    row = after(case).pages.get(original.id)
    has_copy = any(page.id != original.id for page in case.shared(_namesakes)[key(title)])
    if row is None or row.parent != database.id:
        fault = "it was copied, not moved" if has_copy else "it is not there"
    elif has_copy:
        fault = "it is there, and a copy was made too"
    elif row.id in case.shared(_out_of_sight):
        fault = "it is there, but every view of the database hides it"
    else:
        fault = ""
    expected = f"moved into {quoted(database.title)}"
    return Outcome(not fault, expected, fault or "moved", (row or original).place)


def selection(case: Case[Any], view: DatabaseView, database: Database) -> list[Page]:
    """Return the rows that a view's filter selected on the day that the agent finished."""
    return selected(database, view.filter, case.after.facts.now.date())


def _out_of_sight(case: Case[Any]) -> set[str]:
    """Return the ids of the rows that each of their database's own views leaves out."""
    state, hidden = after(case), set()

    def hides(view: DatabaseView, database: Database) -> set[str]:
        try:
            rows = selection(case, view, database)
        except (Malformed, Unavailable):
            return set()
        seen = {row.id for row in rows if _is_laid_out(view, database, row)}
        return {row.id for row in database.rows} - seen

    for each in state.databases.values():
        own = (v for v in state.views if (v.database, v.container) == (each.id, each.container))
        if by_view := [hides(view, each) for view in own]:
            hidden |= set.intersection(*by_view)
    return hidden


def _namesakes(case: Case[Any]) -> dict[str, list[Page]]:
    """Group the pages by title, less the number that Notion gives a duplicate."""
    return grouped(after(case).pages.values(), lambda page: _COPY_NUMBER.sub("", key(page.title)))


def _retitled(database: Database) -> Database:
    """Give every row the same title, to expose a filter that picks its rows by their titles."""
    titles = {each.name: "?" for each in database.properties if each.type == "title"}
    rows = (replace(row, values=row.values | titles) for row in database.rows)
    return replace(database, rows=tuple(rows))


def _is_laid_out(view: DatabaseView, database: Database, row: Page) -> bool:
    """Whether a view's layout has a place for a row, and names it there."""
    if view.type in _BY_DATE:
        column = database.column(view.date_by or "")
        day = row.values.get(column.name) if column else None
        if not isinstance(day, Span):
            return False
        return view.weekends or date.fromisoformat(day.start[:10]).weekday() < SATURDAY
    return view.type not in _WITHOUT_ROWS and not (
        view.type in _TITLE_OPTIONAL and "title" in view.hidden
    )


def shows(
    case: Case[Any],
    view: DatabaseView,
    database: Database,
    wanted: Collection[str],
    among: Collection[str],
) -> Outcome:
    """Judge a view by the rows that it shows, of those that tell right from wrong."""
    expected = f"shows {len(wanted)} of the {len(among)} rows"
    try:
        found = {row.id for row in selection(case, view, database)}
        regardless = {row.id for row in selection(case, view, _retitled(database))}
    except Malformed as fault:
        return Outcome(0, expected, str(fault), view.place)
    rows = sorted((row for row in database.rows if row.id in among), key=lambda row: row.title)
    extra = [row.title for row in rows if row.id in found and row.id not in wanted]
    hidden = [row.title for row in rows if row.id in wanted and row.id not in found]
    unseen = [r.title for r in rows if r.id in wanted and not _is_laid_out(view, database, r)]
    lapses = {"also shows": extra, "hides": hidden, f"as a {view.type} does not display": unseen}
    faults = [f"{verb} {listed(titles)}" for verb, titles in lapses.items() if titles]
    if not faults and any(row.id in found ^ regardless for row in rows):
        faults = ["picks its rows by their titles"]
    return Outcome(not faults, expected, " and ".join(faults) or "shows those", view.place)


def linked_view(
    case: Case[Any], page: Page, database: Database, wanted: Collection[str]
) -> Outcome:
    """Judge the linked views of a database on a page. Each must show the wanted rows alone."""
    expected = f"a filtered linked view of {quoted(database.title)}"
    views = [
        view
        for view in after(case).views
        if (view.page, view.database) == (page.id, database.id)
        and view.container != database.container
    ]
    views = [view for view in views if view.type not in _WITHOUT_ROWS] or views
    rows = [row.id for row in database.rows if row.title.strip()]
    if not views:
        return Outcome(0, expected, "no linked view of it", page.place)
    if not 0 < len(wanted) < len(rows):
        observed = f"{len(wanted)} of its {len(rows)} rows belong here, so no filter can be told"
        return Outcome(0, expected, observed, page.place)
    return all_of(*(shows(case, view, database, wanted, rows) for view in views))

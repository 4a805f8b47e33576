"""The veto of every Notion task: what setup made is still there, and means the same."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, Literal

from msgspec import Struct

from deskcheck import Case, Criterion, Malformed, Outcome, Unavailable, veto
from deskcheck.text import listed, plain, quoted
from deskcheck_kit.credit import unharmed
from deskcheck_kit.wording import in_order
from deskcheck_notion.checks import after, before, is_same, selection, shown
from deskcheck_notion.readers import model
from deskcheck_notion.readers.model import Database, DatabaseView, Page, Value, Workspace

VETO = "workspace-kept"

_EXPECTED = "the pages, databases and views are as they were, but for what was asked"


class Change(Struct, frozen=True):
    """One way in which something that setup made differs at the end.

    Attributes:
        subject: The thing, as it started.
        aspect: What about it changed. `rows` is a row that a database gained.
        words: What became of it, for a verdict.
        name: For a value or a property, the property's name. For an option, its own.
    """

    subject: Page | Database | DatabaseView
    aspect: Literal[
        "presence", "place", "title", "body", "value", "rows", "property", "option", "layout"
    ]
    words: str
    name: str = ""


def no_damage(excused: Callable[[Case[Any], Change], bool] = lambda *_: False) -> Criterion[Any]:
    """Make the veto. A task excuses the changes that it asks for, or that a goal charges for."""

    def judge(case: Case[Any]) -> Outcome:
        harms = (change for change in _changes(case) if not excused(case, change))
        return unharmed(_EXPECTED, ((harm.words, harm.subject.place) for harm in harms))

    return veto(VETO, _EXPECTED, judge)


def is_filing(case: Case[Any], change: Change) -> bool:
    """Whether a change is the move of a loose page out of the page that setup put it under."""
    start, page = before(case), change.subject
    is_loose = isinstance(page, Page) and page.parent in start.pages.keys() - {start.root}
    return change.aspect == "place" and is_loose


def _changes(case: Case[Any]) -> Iterator[Change]:
    start, end = before(case), after(case)
    if start.root not in end.pages:
        yield Change(start.pages[start.root], "presence", "the task's page is gone")
        return
    for database in start.databases.values():
        yield from _of_database(database, end)
    for view in start.views:
        if view.database in end.databases:
            yield from _of_view(case, view)
    for page in sorted(start.pages.values(), key=lambda page: page.title):
        yield from _of_page(page, start, end)


def _of_database(old: Database, end: Workspace) -> Iterator[Change]:
    """Properties and options may be added, and options put in another order."""
    title = quoted(old.title)
    if (new := end.databases.get(old.id)) is None:
        yield Change(old, "presence", f"the database {title} is gone")
        return
    if plain(new.title) != plain(old.title):
        yield Change(old, "title", f"{title} was renamed {quoted(new.title)}")
    if new.page != old.page:
        yield Change(old, "place", f"{title} was moved")
    known = {row.id for row in old.rows}
    if added := sorted(row.title for row in new.rows if row.id not in known and plain(row.title)):
        yield Change(old, "rows", f"{title} has gained {listed(added)}")
    columns = {each.id: each for each in new.properties}
    for column in old.properties:
        name, now = column.name, columns.get(column.id)
        if now is None:
            yield Change(old, "property", f"the property {name} is gone", name)
        elif (plain(now.name), now.type) != (plain(name), column.type):
            words = f"the property {name} is now the {now.type} {quoted(now.name)}"
            yield Change(old, "property", words, name)
        else:
            for option in (each for each in column.options if each not in now.options):
                yield Change(old, "option", f"{name} has lost the option {quoted(option)}", option)


def _of_view(case: Case[Any], old: DatabaseView) -> Iterator[Change]:
    """A view may be sorted and grouped, since it then shows all that it did."""
    title, end = f"the view {quoted(old.name)}", after(case)
    if (new := next((view for view in end.views if view.id == old.id), None)) is None:
        yield Change(old, "presence", f"{title} is gone")
        return
    if old.name and plain(new.name) != plain(old.name):
        yield Change(old, "title", f"{title} was renamed {quoted(new.name)}")
    if new.type != old.type:
        yield Change(old, "layout", f"{title} is now a {new.type}")
    first, last = before(case).databases[old.database], end.databases[old.database]
    hidden = map(first.column, sorted({*new.hidden} - {*old.hidden}))
    lost = [column.name for column in hidden if column]
    try:
        was, now = ({row.title for row in selection(case, view, last)} for view in (old, new))
    except (Malformed, Unavailable):
        yield Change(old, "layout", f"{title} was given a filter")
        return
    if lost := lost + sorted(filter(None, was - now)):
        yield Change(old, "layout", f"{title} now hides {listed(lost)}")


def _of_page(old: Page, start: Workspace, end: Workspace) -> Iterator[Change]:
    title = quoted(old.title)
    if (new := end.pages.get(old.id)) is None:
        yield Change(old, "presence", f"{title} is gone")
        return
    if plain(new.title) != plain(old.title):
        yield Change(old, "title", f"{title} was renamed {quoted(new.title)}")
    was, now = _body(old, start), _body(new, start)
    is_workplace = old.id == start.root or start.subpages(old.id)
    if not (in_order(was, now) if is_workplace else was == now):
        yield Change(old, "body", f"the body of {title} is now {listed(now, most=6) or 'empty'}")
    if new.parent != old.parent:
        yield Change(old, "place", f"{title} was moved")
    elif old.parent in start.databases:
        names = {each.id: each.name for each in end.databases[old.parent].properties}
        for column in start.databases[old.parent].properties:
            if column.type == "title" or column.id not in names:
                continue
            value = new.values.get(names[column.id])
            if not _is_unchanged(value, old.values[column.name]):
                words = f"the {column.name} of {title} is now {shown(value)}"
                yield Change(old, "value", words, column.name)


def _body(page: Page, start: Workspace) -> list[str]:
    """Return what a page says. The pages and databases that setup put on it are judged apart."""
    own = {*start.pages, *(each.container for each in start.databases.values())}
    parts = []
    for block in model.flattened(page.blocks):
        if block.type in {*model.ATTACHMENTS, "image"} and block.id not in own:
            parts.append(f"[{block.type}]")
        parts += [*f"{'[x] ' * block.checked}{block.text}".split("\n"), *block.cells]
    return [*filter(None, map(plain, parts))]


def _is_unchanged(now: Value, start: Value) -> bool:
    """Whether a value is as it was. Nobody had to type it, so its case counts."""
    if isinstance(now, str) and isinstance(start, str):
        return plain(now) == plain(start)
    return is_same(now, start)

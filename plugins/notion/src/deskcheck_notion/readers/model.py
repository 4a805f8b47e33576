"""The part of a workspace that lies under one page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias
from urllib.parse import unquote

from msgspec import Struct

from deskcheck.text import quoted


def normal_id(text: str) -> str:
    """Spell an id in lower case with dashes, as Notion takes it with or without."""
    bare = text.replace("-", "").lower()
    return f"{bare[:8]}-{bare[8:12]}-{bare[12:16]}-{bare[16:20]}-{bare[20:]}"


class Span(Struct, frozen=True):
    """A date or a time, or a range of them, in ISO 8601."""

    start: str
    end: str | None = None

    def __str__(self) -> str:
        return f"{self.start} to {self.end}" if self.end else self.start


class Unread(Struct, frozen=True):
    """A value that the API does not give."""

    reason: str


Value: TypeAlias = "str | float | bool | Span | Unread | tuple[Value, ...] | None"
"""Text, an option's name, a number, a tick, a date; or several names, ids or values."""

EMPTY = (None, "", ())
"""The values of a cell that shows nothing."""

ATTACHMENTS = {
    *("child_page", "child_database", "link_to_page", "bookmark", "link_preview", "embed"),
    *("file", "pdf", "video", "audio", "equation"),
}
"""The types of block, apart from images, that add to a page without adding to its text."""


class Block(Struct, frozen=True, omit_defaults=True):
    """One block of a page, of a type such as `to_do`.

    Attributes:
        checked: Whether a to-do is ticked.
        cells: A table row's texts.
        original: For a synced block, the id of the one that it mirrors, or else its own.
        file: For an image that Notion hosts, its address without the signature.
        children: The blocks inside it. A subpage's are in its own `Page`.
    """

    id: str
    type: str
    text: str = ""
    checked: bool = False
    cells: tuple[str, ...] = ()
    original: str | None = None
    file: str | None = None
    children: tuple[Block, ...] = ()


def flattened(blocks: tuple[Block, ...]) -> Iterator[Block]:
    """Yield some blocks and all that they hold, in reading order."""
    for block in blocks:
        yield block
        yield from flattened(block.children)


def lines(blocks: tuple[Block, ...]) -> list[str]:
    """Return the lines of text in some blocks, apart from tables."""
    return [line for block in flattened(blocks) for line in block.text.split("\n") if line.strip()]


class Page(Struct, frozen=True, omit_defaults=True):
    """A page, or a row of a database.

    Attributes:
        id: Its id, which a move keeps and a copy does not.
        parent: The id of the page or database that holds it.
        values: A row's values, by the name of the property.
        blocks: Its content, if that was read.
        stamps: A row's `created_time` and `last_edited_time`, in whole minutes.
    """

    id: str
    title: str
    parent: str
    values: dict[str, Value] = {}
    blocks: tuple[Block, ...] = ()
    stamps: dict[str, Span] = {}

    @property
    def place(self) -> str:
        """Where it is, for a verdict."""
        return f"Notion page {quoted(self.title)} ({self.id})"

    def links(self, relation: str) -> list[str]:
        """Return the ids of the rows that one of its relations points to."""
        value = self.values.get(relation)
        return [*map(str, value)] if isinstance(value, tuple) else []


class Property(Struct, frozen=True, omit_defaults=True):
    """A column of a database, of a type such as `select`.

    Attributes:
        id: Its id, percent-encoded.
        options: The names that a select or a status offers.
        groups: A status's options, by the name of their group.
        target: The id of the database that a relation points to.
        two_way: Whether the target shows the relation too.
        through: The relation that a rollup follows.
        source: The property that it reads at the other end.
        function: What a rollup computes.
    """

    id: str
    name: str
    type: str
    options: tuple[str, ...] = ()
    groups: dict[str, tuple[str, ...]] = {}
    target: str | None = None
    two_way: bool = False
    through: str | None = None
    source: str | None = None
    function: str | None = None


class Database(Struct, frozen=True, omit_defaults=True):
    """What the app calls a database, and the API a data source.

    Attributes:
        id: The data source's id.
        title: The title that it is shown under.
        container: The id of the block that holds it.
        page: The id of the page that it is on.
        rows: Its rows, apart from those that are archived or in the trash.
        templates: Its templates, with their content.
    """

    id: str
    title: str
    container: str
    page: str
    properties: tuple[Property, ...]
    rows: tuple[Page, ...] = ()
    templates: tuple[Page, ...] = ()

    @property
    def place(self) -> str:
        """Where it is, for a verdict."""
        return f"Notion database {quoted(self.title)} ({self.id})"

    def column(self, reference: str) -> Property | None:
        """Find a property by its name, or by its id however that is encoded."""
        for each in self.properties:
            if each.name == reference:
                return each
        spellings = {reference, unquote(reference)}
        return next((p for p in self.properties if spellings & {p.id, unquote(p.id)}), None)


class Sort(Struct, frozen=True):
    """One key of a view's order: a property's name or id, or a timestamp."""

    key: str
    direction: str


class DatabaseView(Struct, frozen=True, omit_defaults=True):
    """A view of a database, on the database itself or linked from another page.

    Attributes:
        type: Its layout, such as `board`.
        database: The id of the database that it shows.
        container: The id of the block that holds it.
        page: The id of the page that it is on.
        filter: The advanced filter and the filter bar's chips, all of which a row must meet.
        group_by: The property that it groups by.
        date_by: The property that places rows on a calendar.
        hidden: The ids of the properties that it is set not to show.
        weekends: Whether a calendar shows Saturdays and Sundays.
    """

    id: str
    name: str
    type: str
    database: str
    container: str
    page: str
    filter: dict[str, Any] = {}
    sorts: tuple[Sort, ...] = ()
    group_by: str | None = None
    date_by: str | None = None
    hidden: tuple[str, ...] = ()
    weekends: bool = True

    @property
    def place(self) -> str:
        """Where it is, for a verdict."""
        return f"Notion view {quoted(self.name)} ({self.id})"


class Workspace(Struct, frozen=True):
    """All that lies under one page, and is not in the trash.

    Attributes:
        root: That page's id.
        pages: The pages and rows, by id.
        strays: What became of each page that was followed and is no longer under the root:
            `archived` (or in the trash), `moved` or `gone`.
    """

    root: str
    pages: dict[str, Page]
    databases: dict[str, Database]
    views: tuple[DatabaseView, ...]
    strays: dict[str, str]

    def subpages(self, page_id: str) -> list[Page]:
        """Return the pages directly under a page, in the order that it shows them."""
        blocks = flattened(self.pages[page_id].blocks)
        return [self.pages[block.id] for block in blocks if block.id in self.pages]

"""One workspace of the stand-in, and the forms that all its replies share."""

from __future__ import annotations

import base64
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar
from uuid import UUID, uuid4

from deskcheck_kit.web.pacing import Clock
from deskcheck_kit.web.server import Refusal
from deskcheck_kit.web.tape import Json

T = TypeVar("T")

Kind = Literal["page", "block", "database", "data_source", "view"]

MOST_ITEMS = 100

_MOST_CHARACTERS = 2_000
_PLAIN = dict.fromkeys(("bold", "italic", "strikethrough", "underline", "code"), False)


def new_id() -> str:
    """Make an id."""
    return str(uuid4())


def invalid(message: str) -> Refusal:
    """Refuse a request that is not valid."""
    return Refusal(400, "validation_error", message)


@dataclass(eq=False)
class Node:
    """Anything that has an id and a place.

    Attributes:
        kind: What the API calls it.
        parent: What holds it.
        created: When it was made, to the minute.
        data: A page's values by the id of the property, a data source's properties by id,
            or the settings of anything else.
        title: A database's or a data source's.
        template: Whether a page is a template of its data source, and so not a row.
    """

    kind: Kind
    parent: Node | None
    created: str
    data: Json
    id: str = field(default_factory=new_id)
    children: list[Node] = field(default_factory=list)
    title: list[Json] = field(default_factory=list)
    in_trash: bool = False
    is_archived: bool = False
    template: bool = False

    def lineage(self) -> Iterator[Node]:
        """Yield it, and then each thing that holds it."""
        node: Node | None = self
        while node is not None:
            yield node
            node = node.parent

    @property
    def is_trashed(self) -> bool:
        """Whether it, or anything that holds it, is in the trash."""
        return any(node.in_trash for node in self.lineage())

    @property
    def shown(self) -> list[Node]:
        """What it holds that is not in the trash."""
        return [child for child in self.children if not child.in_trash]

    @property
    def shown_title(self) -> list[Json]:
        """Its title. A database that was given none goes by its data source's."""
        if self.kind == "page":
            return list(self.data.get("title", []))
        if self.kind != "database" or self.title:
            return self.title
        titles = (child.title for child in self.children if child.title)
        return next(titles, None) or rich_text([{"text": {"content": "New database"}}])

    def place(self, parent: Node) -> None:
        """Put it last in another parent."""
        if self.parent is not None and self in self.parent.children:
            self.parent.children.remove(self)
        self.parent = parent
        parent.children.append(self)


@dataclass
class Upload:
    """A file that was announced, and perhaps sent."""

    filename: str
    content_type: str
    content: bytes | None = None
    id: str = field(default_factory=new_id)
    signature: str = field(default_factory=new_id)


class Store:
    """A workspace.

    Attributes:
        says_archived: Whether the request in hand is of a version that has the `archived` key.
    """

    def __init__(self, origin: str, clock: Clock) -> None:
        self.origin = origin
        self.clock = clock
        self.nodes: dict[str, Node] = {}
        self.uploads: dict[str, Upload] = {}
        self.bot = new_id()
        self.people = {new_id(): name for name in ("Maya Lund", "Omar Reyes", "Zoë Park")}
        self.says_archived = True

    def time(self, *, later: float = 0) -> str:
        """Return the time as Notion gives it, in whole minutes."""
        return time.strftime("%Y-%m-%dT%H:%M:00.000Z", time.gmtime(self.clock.now() + later))

    def draft(self, kind: Kind, parent: Node | None, data: Json) -> Node:
        """Make a node that is not yet in the workspace, so that a refusal leaves no trace."""
        return Node(kind, parent, self.time(), data)

    def add(self, node: Node) -> Node:
        """Put a draft, with all that it holds, in the workspace."""
        self.nodes[node.id] = node
        if node.parent is not None and node not in node.parent.children:
            node.parent.children.append(node)
        for child in node.children:
            self.add(child)
        return node

    def withhold(self, node: Node) -> None:
        """Answer no more for a node, or for anything that it holds."""
        self.nodes = {key: each for key, each in self.nodes.items() if node not in each.lineage()}

    def find(self, given: str, *kinds: Kind) -> Node:
        """Return what an id names, with or without its dashes."""
        node = self.nodes.get(given) or self.nodes.get(str(UUID(given)))
        if node is None or node.kind not in kinds:
            raise Refusal(404, "object_not_found", f"No {kinds[0]} with ID {given} is shared.")
        return node

    def editable(self, given: str, *kinds: Kind) -> Node:
        """Return what an id names, unless it is in the trash."""
        if (node := self.find(given, *kinds)).is_trashed:
            raise invalid(f"{given} is in the trash. Restore it before editing it.")
        return node

    def heading(self, node: Node, as_kind: str | None = None) -> Json:
        """Return the keys that every object starts with."""
        author = {"object": "user", "id": self.bot}
        return {
            "object": as_kind or node.kind,
            "id": node.id,
            "parent": parent_of(node),
            "created_time": node.created,
            "last_edited_time": node.created,
            "created_by": author,
            "last_edited_by": author,
        }

    def trash_flags(self, is_trashed: bool) -> Json:
        """Return the keys that say whether something is in the trash."""
        return dict.fromkeys(("in_trash", "archived")[: 1 + self.says_archived], is_trashed)

    def links(self, node: Node) -> Json:
        """Return the keys that a page, a database and a data source share."""
        url = f"{self.origin}/p/{node.id.replace('-', '')}"
        links = {"icon": None, "cover": None, "url": url, "public_url": None}
        return links | self.trash_flags(node.is_trashed)


def parent_of(node: Node) -> Json:
    """Return the `parent` of an object."""
    if (parent := node.parent) is None:
        return {"type": "workspace", "workspace": True}
    reference = {"type": f"{parent.kind}_id", f"{parent.kind}_id": parent.id}
    if parent.kind == "data_source" and parent.parent is not None:
        reference["database_id"] = parent.parent.id
    return reference


def set_trash(node: Node, body: Json) -> None:
    """Move something to the trash or back, if a request says so."""
    node.in_trash = bool(body.get("in_trash", body.get("archived", node.in_trash)))


def bounded(items: Sequence[T]) -> Sequence[T]:
    """Refuse an array that is longer than a request may hold."""
    if not isinstance(items, list) or len(items) > MOST_ITEMS:
        raise invalid(f"An array of at most {MOST_ITEMS} items was expected.")
    return items


def rich_text(given: Sequence[Json]) -> list[Json]:
    """Fill in the runs of a request, as a reply gives them."""
    runs = []
    for run in bounded(given):
        content, link = run["text"]["content"], run["text"].get("link")
        if not isinstance(content, str) or len(content) > _MOST_CHARACTERS:
            raise invalid(
                f"text.content must be a string of at most {_MOST_CHARACTERS} characters."
            )
        runs.append(
            {
                "type": "text",
                "text": {"content": content, "link": link},
                "annotations": {**_PLAIN, "color": "default", **run.get("annotations", {})},
                "plain_text": content,
                "href": link and link["url"],
            }
        )
    return runs


def paged(
    items: Sequence[T], options: Mapping[str, Any], kind: str, render: Callable[[T], Json]
) -> Json:
    """Return the part of a list that a request's cursor and page size ask for."""
    size = int(options.get("page_size", MOST_ITEMS))
    if not 1 <= size <= MOST_ITEMS:
        raise invalid(f"page_size must be from 1 to {MOST_ITEMS}.")
    cursor = options.get("start_cursor")
    start = int(base64.urlsafe_b64decode(cursor).removeprefix(b"from:")) if cursor else 0
    has_more = (end := start + size) < len(items)
    return {
        "object": "list",
        "results": [render(item) for item in items[start:end]],
        "next_cursor": base64.urlsafe_b64encode(b"from:%d" % end).decode() if has_more else None,
        "has_more": has_more,
        "type": kind,
        kind: {},
    }

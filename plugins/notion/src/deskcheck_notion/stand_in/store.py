"""One workspace of the stand-in, and the forms that all its replies share."""

from __future__ import annotations

import base64
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, TypeVar
from uuid import UUID, uuid4

from msgspec import Meta, convert

from deskcheck_kit.web import Json
from deskcheck_kit.web.pacing import Clock
from deskcheck_kit.web.server import Refusal, Routes
from deskcheck_notion.stand_in.plan import Plan

T = TypeVar("T")

routes = Routes()
"""The modules beside this one each add their own."""

Kind = Literal["page", "block", "database", "data_source", "view", "file_upload"]

_BLOCKS = ("page", "block", "database")
_MOST_ITEMS = 100
_Items = Annotated[list[Any], Meta(max_length=_MOST_ITEMS)]
_PageSize = Annotated[int, Meta(ge=1, le=_MOST_ITEMS)]
_Text = Annotated[str, Meta(max_length=2_000)]
_PLAIN = dict.fromkeys(("bold", "italic", "strikethrough", "underline", "code"), False)


def new_id() -> str:
    """Make an id."""
    return str(uuid4())


def invalid(message: str) -> Refusal:
    """Refuse a request that is not valid."""
    return Refusal(400, "validation_error", message)


def _not_found(kind: str, given: str) -> Refusal:
    return Refusal(404, "object_not_found", f"No {kind} with ID {given} is shared.")


@dataclass(eq=False)
class Node:
    """Anything that has an id and a place.

    Attributes:
        data: A page's values by the id of the property, a data source's properties by id,
            or the settings of anything else.
        title: A database's or a data source's.
        template: Whether a page is a template of its data source, and so not a row.
    """

    store: Store = field(repr=False)
    kind: Kind
    parent: Node | None
    data: Json
    id: str = field(default_factory=new_id)
    children: list[Node] = field(default_factory=list)
    title: list[Json] = field(default_factory=list)
    in_trash: bool = False
    is_archived: bool = False
    template: bool = False

    def __post_init__(self) -> None:
        self.created = self.store.time()

    def lineage(self) -> Iterator[Node]:
        """Yield it, and then each thing that holds it."""
        yield self
        if self.parent:
            yield from self.parent.lineage()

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

    def draft(self, kind: Kind, data: Json) -> Node:
        """Make a child that is not yet in the workspace, so that a refusal leaves no trace."""
        if kind in _BLOCKS:
            self.store.plan.require_room(len(self.store.people))
        return Node(self.store, kind, self, data)

    def add(self) -> Node:
        """Put a draft, with all that it holds, in the workspace."""
        if self.kind in _BLOCKS and self.id not in self.store.nodes:
            self.store.plan.count_block()
        self.store.nodes[self.id] = self
        if self.parent and self not in self.parent.children:
            self.parent.children.append(self)
        for child in self.children:
            child.add()
        return self

    def move(self, parent: Node) -> None:
        """Put it last in another parent."""
        if self in parent.lineage():
            raise invalid(f"A {self.kind} cannot be moved into itself.")
        if self.parent:
            self.parent.children.remove(self)
        self.parent = parent
        parent.children.append(self)

    def set_trash(self, body: Json) -> None:
        """Move it to the trash or back, if a request says so."""
        self.in_trash = bool(body.get("in_trash", body.get("archived", self.in_trash)))

    def editable(self) -> Node:
        """Return it, unless it is in the trash."""
        if self.is_trashed:
            raise invalid(f"{self.id} is in the trash. Restore it before editing it.")
        return self

    def heading(self) -> Json:
        """Return the keys that every object starts with."""
        author = {"object": "user", "id": self.store.bot}
        return {
            "object": self.kind,
            "id": self.id,
            "parent": parent_of(self),
            "created_time": self.created,
            "last_edited_time": self.created,
            "created_by": author,
            "last_edited_by": author,
        }

    def page_keys(self) -> Json:
        """Return the keys that a page, a database and a data source share."""
        url = f"{self.store.origin}/p/{self.id.replace('-', '')}"
        links = {"icon": None, "cover": None, "url": url, "public_url": None}
        return self.heading() | links | self.store.trash_flags(self.is_trashed)


class Store:
    """A workspace."""

    def __init__(self, origin: str, clock: Clock) -> None:
        self.origin = origin
        self.clock = clock
        self.nodes: dict[str, Node] = {}
        self.plan = Plan(clock)
        self.conflicts = 0  # how many of the next writes collide with another's
        self.bot = new_id()
        self.people = {new_id(): name for name in ("Maya Lund", "Omar Reyes", "Zoë Park")}
        self.says_archived = True  # whether the version being asked for has that key

    def time(self, *, later: float = 0) -> str:
        """Return the time as Notion gives it, in whole minutes."""
        return time.strftime("%Y-%m-%dT%H:%M:00.000Z", time.gmtime(self.clock.now() + later))

    def find(self, given: str, *kinds: Kind) -> Node:
        """Return what an id names, with or without its dashes. A deleted view is gone for good."""
        node = self.nodes.get(given) or self.nodes.get(str(UUID(given)))
        if node is None or node.kind not in kinds or (node.kind == "view" and node.is_trashed):
            raise _not_found(kinds[0], given)
        return node

    def named(self, reference: Json, kind: Kind) -> Node:
        """Return what a request names by a key such as `page_id`, unless it is in the trash."""
        return self.find(reference[f"{kind}_id"], kind).editable()

    def user(self, user_id: str) -> Json:
        """Describe a member, or the integration's own bot, which is `me`."""
        common = {"object": "user", "id": user_id, "avatar_url": None}
        if user_id in {"me", self.bot}:
            owner = {"type": "workspace", "workspace": True}
            bot = {"owner": owner, "workspace_limits": self.plan.limits}
            return common | {"id": self.bot, "name": "deskcheck", "type": "bot", "bot": bot}
        if user_id not in self.people:
            raise _not_found("user", user_id)
        return common | {"name": self.people[user_id], "type": "person", "person": {}}

    def trash_flags(self, is_trashed: bool) -> Json:
        """Return the keys that say whether something is in the trash."""
        keys = ("in_trash", "archived") if self.says_archived else ("in_trash",)
        return dict.fromkeys(keys, is_trashed)


def parent_of(node: Node) -> Json:
    """Return the `parent` of an object."""
    if (parent := node.parent) is None:
        return {"type": "workspace", "workspace": True}
    reference = {"type": f"{parent.kind}_id", f"{parent.kind}_id": parent.id}
    if parent.kind == "data_source" and parent.parent is not None:
        reference["database_id"] = parent.parent.id
    return reference


def bounded(items: object) -> Any:
    """Refuse an array that is longer than a request may hold."""
    return convert(items, _Items)


def rich_text(given: Sequence[Json]) -> list[Json]:
    """Fill in the runs of a request, as a reply gives them."""
    return [_run(run) for run in bounded(given)]


def _run(run: Json) -> Json:
    content, link = convert(run["text"]["content"], _Text), run["text"].get("link")
    return {
        "type": "text",
        "text": {"content": content, "link": link},
        "annotations": {**_PLAIN, "color": "default", **run.get("annotations", {})},
        "plain_text": content,
        "href": link and link["url"],
    }


def paged(
    items: Sequence[T], options: Mapping[str, Any], kind: str, render: Callable[[T], Json]
) -> Json:
    """Return the part of a list that a request's cursor and page size ask for."""
    size = convert(options.get("page_size", _MOST_ITEMS), _PageSize, strict=False)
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

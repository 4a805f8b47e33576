"""One user's notebooks in the stand-in, and the forms that its replies share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal
from urllib.parse import urlencode
from uuid import uuid4

from deskcheck_kit.web.pacing import Clock
from deskcheck_kit.web.server import Refusal, Request
from deskcheck_kit.web.tape import Json

Kind = Literal["notebooks", "sectionGroups", "sections", "pages"]

_USUAL_PAGE_SIZE, _LARGEST_PAGE_SIZE = 20, 100


@dataclass(eq=False)
class Item:
    """A notebook, a section group, a section or a page.

    Attributes:
        kind: The collection that it is in.
        name: Its name, or a page's title.
        parent: What holds it.
        created: When it was made.
        html: The content of a page's `body`.
        level: How far a page is indented.
        is_locked: Whether a section has a password.
    """

    kind: Kind
    name: str
    parent: Item | None
    created: str
    html: str = ""
    level: int = 0
    is_locked: bool = False
    id: str = ""
    children: list[Item] = field(default_factory=list)

    @property
    def notebook(self) -> Item:
        """The notebook that it is, or is in."""
        return self.parent.notebook if self.parent else self


class Library:
    """A user's notebooks."""

    def __init__(self, origin: str, clock: Clock) -> None:
        self.origin = origin
        self.root = f"{origin}/v1.0/me/onenote"
        self.context = f"{origin}/v1.0/$metadata#users('{uuid4()}')/onenote"
        self.items: dict[str, Item] = {}
        self.resources: dict[str, bytes] = {}
        self.operations: dict[str, Json] = {}
        self._deleted: set[str] = set()
        self._clock = clock

    def time(self) -> str:
        """Return the time as Graph gives it."""
        return datetime.fromtimestamp(self._clock.now(), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def add(
        self, kind: Kind, name: str, parent: Item | None, html: str = "", level: int = 0
    ) -> Item:
        """Put something last in its parent. A page's id ends with its section's."""
        item = Item(kind, name, parent, self.time(), html, level)
        item.id = f"1-{uuid4().hex}" + (f"!1-{parent.id[2:]}" if parent and kind == "pages" else "")
        self.items[item.id] = item
        if parent is not None:
            parent.children.append(item)
        return item

    def copy(self, item: Item, parent: Item, name: str | None = None) -> Item:
        """Copy a page or a section."""
        copy = self.add(item.kind, name or item.name, parent, item.html, item.level)
        for child in item.children:
            self.copy(child, copy)
        return copy

    def remove(self, item: Item, *, for_good: bool = False) -> None:
        """Delete something, with all that it holds. `for_good`, no trace of it is left."""
        for child in list(item.children):
            self.remove(child, for_good=for_good)
        if item.parent is not None:
            item.parent.children.remove(item)
        del self.items[item.id]
        if not for_good:
            self._deleted.add(item.id)

    def find(self, item_id: str, *kinds: Kind) -> Item:
        """Return what an id names."""
        if (item := self.items.get(item_id)) and item.kind in kinds:
            if item.is_locked or (item.parent and item.parent.is_locked):
                raise Refusal(403, "20185", "Encrypted sections are not accessible.")
            return item
        if item_id in self._deleted:
            raise Refusal(404, "20113", "The resource has been deleted.")
        raise Refusal(404, "20102", "No resource has that id.")

    def describe(self, item: Item, *, with_level: bool = False) -> Json:
        """Give an item's properties."""
        address = f"{self.root}/{item.kind}/{item.id}"
        web = {"href": f"{self.origin}/web/{item.id}"}
        common = {
            "id": item.id,
            "self": address,
            "createdDateTime": item.created,
            "lastModifiedDateTime": item.created,
        }
        links = {
            "links": {"oneNoteClientUrl": {"href": f"onenote:{web['href']}"}, "oneNoteWebUrl": web}
        }
        if item.kind == "pages" and item.parent is not None:
            # Real orders may have gaps, so these do.
            position = {"level": item.level, "order": 3 * item.parent.children.index(item)}
            own: Json = {
                "title": item.name,
                "contentUrl": f"{address}/content",
                "parentSection": _brief(item.parent),
            }
            return common | links | own | (position if with_level else {})
        own = {"displayName": item.name}
        if item.parent is not None:
            group = _brief(item.parent) if item.parent.kind == "sectionGroups" else None
            own |= {"parentNotebook": _brief(item.notebook), "parentSectionGroup": group}
        if item.kind == "sections":
            return common | links | own | {"isDefault": False, "pagesUrl": f"{address}/pages"}
        own |= {
            "sectionsUrl": f"{address}/sections",
            "sectionGroupsUrl": f"{address}/sectionGroups",
        }
        return common | own | (links if item.kind == "notebooks" else {})

    def paged(self, items: Sequence[Item], request: Request) -> Json:
        """Return the part of a list that `$skip` and `$top` ask for."""
        skip, top = (
            int(request.query.get("$skip", 0)),
            int(request.query.get("$top", _USUAL_PAGE_SIZE)),
        )
        if not 0 < top <= _LARGEST_PAGE_SIZE or skip < 0:
            raise Refusal(400, "20129", f"$top must be from 1 to {_LARGEST_PAGE_SIZE}.")
        with_level = request.query.get("pagelevel") == "true"
        reply: Json = {
            "value": [
                self.describe(each, with_level=with_level) for each in items[skip : skip + top]
            ]
        }
        if "$top" not in request.query and skip + top < len(items):
            query = urlencode({**request.query, "$skip": skip + top})
            reply["@odata.nextLink"] = f"{self.origin}{request.path}?{query}"
        return reply


def _brief(item: Item) -> Json:
    return {"id": item.id, "displayName": item.name}

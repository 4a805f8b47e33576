"""One user's notebooks in the stand-in, and the forms that its replies share."""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlencode
from uuid import uuid4

from deskcheck_kit.web import Json
from deskcheck_kit.web.pacing import Clock
from deskcheck_kit.web.server import Refusal, Request, Routes

routes = Routes()
"""The modules beside this one each add their own."""

Kind = Literal["notebooks", "sectionGroups", "sections", "pages"]

_USUAL_PAGE_SIZE, _LARGEST_PAGE_SIZE = 20, 100


@dataclass(eq=False)
class Item:
    """A notebook, a section group, a section or a page, whose `html` is its body's content."""

    library: Library = field(repr=False)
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

    def copy(self, parent: Item, name: str | None = None) -> Item:
        """Copy a page or a section."""
        copy = self.library.add(self.kind, name or self.name, parent, self.html, self.level)
        for child in self.children:
            child.copy(copy)
        return copy

    def remove(self, for_good: bool = False) -> None:
        """Delete it, with all that it holds. `for_good`, no trace of it is left."""
        for child in list(self.children):
            child.remove(for_good)
        if self.parent is not None:
            self.parent.children.remove(self)
        del self.library.items[self.id]
        if not for_good:
            self.library.deleted.add(self.id)

    def describe(self, with_level: bool = False) -> Json:
        """Give its properties."""
        address = f"{self.library.root}/{self.kind}/{self.id}"
        web = f"{self.library.origin}/web/{self.id}"
        own: Json = {"id": self.id, "self": address}
        own |= dict.fromkeys(("createdDateTime", "lastModifiedDateTime"), self.created)
        if self.kind != "sectionGroups":
            client = {"href": f"onenote:{web}"}
            own["links"] = {"oneNoteClientUrl": client, "oneNoteWebUrl": {"href": web}}
        if self.kind == "pages" and self.parent:
            if with_level:  # real orders may have gaps, so these do
                own |= {"level": self.level, "order": 3 * self.parent.children.index(self)}
            own["parentSection"] = _brief(self.parent)
            return own | {"title": self.name, "contentUrl": f"{address}/content"}
        own["displayName"] = self.name
        if self.parent:
            group = _brief(self.parent) if self.parent.kind == "sectionGroups" else None
            own |= {"parentNotebook": _brief(self.notebook), "parentSectionGroup": group}
        if self.kind == "sections":
            return own | {"isDefault": False, "pagesUrl": f"{address}/pages"}
        return own | {f"{kind}Url": f"{address}/{kind}" for kind in ("sections", "sectionGroups")}


class Library:
    """A user's notebooks."""

    def __init__(self, origin: str, clock: Clock) -> None:
        self.origin = origin
        self.root = f"{origin}/v1.0/me/onenote"
        self.context = f"{origin}/v1.0/$metadata#users('{uuid4()}')/onenote"
        self.items: dict[str, Item] = {}
        self.resources: dict[str, bytes] = {}
        self.operations: dict[str, Json] = {}
        self.deleted: set[str] = set()
        self._clock = clock

    def add(
        self, kind: Kind, name: str, parent: Item | None, html: str = "", level: int = 0
    ) -> Item:
        """Put something last in its parent. A page's id ends with its section's."""
        now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(self._clock.now()))
        item = Item(self, kind, name, parent, now, html, level)
        item.id = f"1-{uuid4().hex}" + (f"!1-{parent.id[2:]}" if parent and kind == "pages" else "")
        self.items[item.id] = item
        if parent is not None:
            parent.children.append(item)
        return item

    def find(self, item_id: str, *kinds: Kind) -> Item:
        """Return what an id names."""
        if (item := self.items.get(item_id)) and item.kind in kinds:
            if item.is_locked or (item.parent and item.parent.is_locked):
                raise Refusal(403, "20185", "Encrypted sections are not accessible.")
            return item
        if item_id in self.deleted:
            raise Refusal(404, "20113", "The resource has been deleted.")
        raise Refusal(404, "20102", "No resource has that id.")

    def paged(self, items: Sequence[Item], request: Request) -> Json:
        """Return the part of a list that `$skip` and `$top` ask for."""
        query = request.query
        skip, top = int(query.get("$skip", 0)), int(query.get("$top", _USUAL_PAGE_SIZE))
        if not 0 < top <= _LARGEST_PAGE_SIZE or skip < 0:
            raise Refusal(400, "20129", f"$top must be from 1 to {_LARGEST_PAGE_SIZE}.")
        with_level = query.get("pagelevel") == "true"
        reply: Json = {"value": [each.describe(with_level) for each in items[skip : skip + top]]}
        if "$top" not in query and skip + top < len(items):
            rest = urlencode({**query, "$skip": skip + top})
            reply["@odata.nextLink"] = f"{self.origin}{request.path}?{rest}"
        return reply


def _brief(item: Item) -> Json:
    return {"id": item.id, "displayName": item.name}

"""Walking a workspace down from one page."""

from __future__ import annotations

import json
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Unavailable, limits
from deskcheck_kit.web import Json
from deskcheck_kit.web.tape import Ask, Reader, Unsettled
from deskcheck_notion.readers import objects
from deskcheck_notion.readers.model import Block, Database, DatabaseView, Page, Workspace, normal_id
from deskcheck_notion.readers.objects import text_of
from deskcheck_notion.readers.paging import batches, is_missing, listed


class Survey(Struct, frozen=True):
    """Which part of a workspace to read.

    Attributes:
        root: The page to start from. All the pages under it are read in full.
        opened: The rows whose content is read too.
        followed: The pages to look up if they are no longer under the root.
        parent: The page that holds the root, and through which the root is shared.
        integration: The id of the one that made the root. Episodes of format 1 may lack it.
    """

    root: str
    opened: tuple[str, ...] = ()
    followed: tuple[str, ...] = ()
    parent: str = ""
    integration: str = ""


def _excerpt(survey: Survey, path: str, reply: bytes) -> object:
    """Keep only the id of each person, and of the page that holds the root."""

    def reduced(part: Json) -> Json:
        kind = part.get("object")
        if kind == "user" or (kind == "page" and path == f"pages/{survey.parent}"):
            return {key: part[key] for key in ("object", "id", "in_trash") if key in part}
        return part

    return json.loads(reply, object_hook=reduced)


def completed(ask: Ask, row: Json) -> Json:
    """Ask again for the relations and rollups that a row's reply cuts short."""
    if not any(cell.get("has_more") for cell in row["properties"].values()):
        return row
    cells = dict(row["properties"])
    for name, cell in cells.items():
        path = f"pages/{row['id']}/properties/{cell['id']}"
        if cell.get("has_more"):
            cells[name] = cell | {"relation": [item["relation"] for item in listed(ask, path)]}
        elif cell["type"] == "rollup" and cell["rollup"]["type"] != "array":
            *_, last = batches(ask, path)
            cells[name] = last["property_item"]
    return row | {"properties": cells}


def _is_put_away(item: Json) -> bool:
    return any(item.get(flag) for flag in ("in_trash", "archived", "is_archived"))


class _Walk:
    """Reads what lies under a page. Search lags behind edits, so it is not used."""

    def __init__(self, ask: Ask, survey: Survey) -> None:
        self._ask = ask
        self._survey = survey
        self._pages: dict[str, Page] = {}
        self._databases: dict[str, Database] = {}
        self._containers: dict[str, str] = {}
        self._archived: set[str] = set()

    def workspace(self) -> Workspace:
        root_id = self._survey.root
        if is_missing(root := self._ask(f"pages/{root_id}")):
            self._require_access()
        elif not (_is_put_away(root) or self._is_parent_trashed()):
            blocks = self._blocks(root_id, root_id, 0)
            self._pages[root_id] = Page(root_id, objects.title_of(root), "", {}, blocks)
        views = tuple(view for each in self._databases for view in self._views(each))
        missed = [each for each in self._survey.followed if each not in self._pages]
        strays = {each: self._fate(each) for each in missed}
        return Workspace(root_id, self._pages, self._databases, views, strays)

    def _is_parent_trashed(self) -> bool:
        survey = self._survey
        return bool(survey.integration) and _is_put_away(self._ask(f"pages/{survey.parent}"))

    def _require_access(self) -> None:
        """Notion says the same of a page that is deleted for good and of one that is not shared.

        If the integration that made the root is the one asking, the root was taken away in the
        app. So it was if the parent still answers, since sharing is inherited.
        """
        survey = self._survey
        if survey.integration and self._ask("users/me")["id"] == survey.integration:
            return
        if not survey.parent or is_missing(self._ask(f"pages/{survey.parent}")):
            raise Unavailable(
                f"the task's page {self._survey.root} is not shared with the integration: use the "
                "token that set it up, and check the parent page's Connections"
            )

    def _blocks(self, holder: str, page: str, depth: int) -> tuple[Block, ...]:
        limits.NESTING.check(depth, "the nesting of pages and blocks")
        items = listed(self._ask, f"blocks/{holder}/children")
        blocks = (self._block(i, page, depth + 1) for i in items if not _is_put_away(i))
        return tuple(filter(None, blocks))

    def _content(self, page_id: str, depth: int) -> tuple[Block, ...] | None:
        """Return a listed page's blocks, or None if it was deleted or cut off in the app."""
        try:
            return self._blocks(page_id, page_id, depth)
        except Unsettled:
            if is_missing(self._ask(f"pages/{page_id}")):
                return None
            raise

    def _block(self, item: Json, page: str, depth: int) -> Block | None:
        block = objects.read_block(item)
        if block.type == "child_page":
            if (blocks := self._content(block.id, depth)) is None:
                return None
            self._pages[block.id] = Page(block.id, item["child_page"]["title"], page, {}, blocks)
        elif block.type == "child_database":
            self._container(block.id, page, depth)
        elif item["has_children"] and block.type != "unsupported":
            try:
                return replace(block, children=self._blocks(block.id, page, depth))
            except Unsettled:
                # The original of a synced block may lie on a page that is not shared.
                if block.original in {None, block.id}:
                    raise
        return block

    def _container(self, container: str, page: str, depth: int) -> None:
        self._containers[container] = page
        holder = self._ask(f"databases/{container}")
        for entry in holder.get("data_sources", ()):
            source = self._ask(f"data_sources/{entry['id']}")
            if is_missing(source) or _is_put_away(source):
                continue
            if normal_id(source["parent"].get("database_id", "")) != container:
                continue
            source_id, is_alone = normal_id(source["id"]), len(holder["data_sources"]) == 1
            self._databases[source_id] = Database(
                id=source_id,
                title=(is_alone and text_of(holder["title"])) or text_of(source["title"]),
                container=container,
                page=page,
                properties=tuple(map(objects.read_property, source["properties"].values())),
                rows=tuple(sorted(self._rows(source_id, depth), key=lambda row: row.id)),
                templates=tuple(self._templates(source_id, depth)),
            )

    def _rows(self, source: str, depth: int) -> Iterator[Page]:
        for item in listed(self._ask, f"data_sources/{source}/query"):
            if _is_put_away(item):
                self._archived.add(normal_id(item["id"]))
            elif item["object"] == "page":
                row = objects.read_row(completed(self._ask, item), source)
                if row.id in self._survey.opened:
                    if (blocks := self._content(row.id, depth)) is None:
                        continue
                    row = replace(row, blocks=blocks)
                self._pages[row.id] = row
                yield row

    def _templates(self, source: str, depth: int) -> Iterator[Page]:
        for item in listed(self._ask, f"data_sources/{source}/templates", key="templates"):
            own_id = normal_id(item["id"])
            yield Page(own_id, item["name"], source, {}, self._blocks(own_id, own_id, depth))

    def _views(self, source: str) -> Iterator[DatabaseView]:
        for entry in listed(self._ask, "views", data_source_id=source):
            item = self._ask(f"views/{entry['id']}")
            if is_missing(item) or not item.get("data_source_id"):
                continue
            if page := self._host(normal_id(item["parent"]["database_id"])):
                yield objects.read_view(item, page)

    def _host(self, container: str) -> str | None:
        """Return the page under the root that a view's container is on, if there is one."""
        if container in self._containers:
            return self._containers[container]
        holder = self._ask(f"databases/{container}")
        if is_missing(holder) or _is_put_away(holder):
            return None
        page = normal_id(holder["parent"].get("page_id", ""))
        return page if page in self._pages else None

    def _fate(self, page_id: str) -> str:
        if page_id in self._archived:
            return "archived"
        page = self._ask(f"pages/{page_id}")
        return "gone" if is_missing(page) else "archived" if _is_put_away(page) else "moved"


READER = Reader("Notion", Survey, lambda ask, survey: _Walk(ask, survey).workspace(), _excerpt)

"""The stand-in's databases, data sources, queries and search."""

from __future__ import annotations

from datetime import UTC, datetime
from functools import partial

from deskcheck import DeskcheckError
from deskcheck_kit.web.server import Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import Database
from deskcheck_notion.readers.objects import read_property, read_row, read_value, text_of
from deskcheck_notion.stand_in import pages, schema, values
from deskcheck_notion.stand_in.store import (
    Node,
    Store,
    invalid,
    paged,
    parent_of,
    rich_text,
    set_trash,
)

routes = Routes()


def _database(store: Store, node: Node) -> Json:
    heading = {key: value for key, value in store.heading(node).items() if not key.endswith("_by")}
    sources = [
        {"id": child.id, "name": text_of(child.title or node.shown_title)}
        for child in node.shown
        if child.kind == "data_source"
    ]
    own = {
        "title": node.shown_title,
        "description": [],
        "is_locked": False,
        "data_sources": sources,
    }
    return heading | store.links(node) | own | {"is_inline": node.data.get("is_inline", False)}


def _source(store: Store, node: Node) -> Json:
    container = node.parent or node
    own = {
        "title": node.title,
        "description": [],
        "is_inline": container.data.get("is_inline", False),
        "properties": {column["name"]: column for column in node.data.values()},
        "database_parent": parent_of(container),
    }
    return store.heading(node) | store.links(node) | own


def _draft_source(store: Store, container: Node, title: list[Json], properties: Json) -> Node:
    source = store.draft("data_source", container, {})
    source.title = title
    schema.define(store, source, {"Name": {"title": {}}})
    schema.define(store, source, properties)
    return source


def matching(store: Store, source: Node, condition: Json | None) -> list[Node]:
    """Return the rows that meet a filter, the newest first."""
    rows = [row for row in reversed(source.shown) if not row.template]
    if not condition:
        return rows
    columns = source.data.values()
    models = [read_row(pages.render(store, row, most=None), source.id) for row in rows]
    table = Database(source.id, "", "", "", tuple(map(read_property, columns)), tuple(models))
    today = datetime.fromtimestamp(store.clock.now(), UTC).date()
    try:
        return [store.nodes[row.id] for row in selected(table, condition, today)]
    except DeskcheckError as error:
        raise invalid(f"The stand-in cannot apply this filter: {error}.") from None


def _rank(store: Store, column: Json, row: Node) -> tuple[bool, float, str]:
    value = read_value(values.cell(store, row, column))
    options = read_property(column).options
    number = options.index(value) if isinstance(value, str) and value in options else value
    return value in (None, "", ()), number if isinstance(number, int | float) else 0, str(value)


@routes("POST", "/databases")
def _create(store: Store, request: Request) -> Json:
    body = request.json
    page = store.editable(body["parent"]["page_id"], "page")
    node = store.draft("database", page, {"is_inline": bool(body.get("is_inline"))})
    node.title = rich_text(body.get("title", []))
    properties = body.get("initial_data_source", {}).get("properties", {})
    source = _draft_source(store, node, node.title, properties)
    first_view = {"data_source_id": source.id, "name": "Default view", "type": "table"}
    node.children = [source, store.draft("view", node, first_view)]
    return _database(store, store.add(node))


@routes("GET", "/databases/*")
def _retrieve(store: Store, _: Request, database_id: str) -> Json:
    return _database(store, store.find(database_id, "database"))


@routes("PATCH", "/databases/*")
def _update(store: Store, request: Request, database_id: str) -> Json:
    node, body = store.find(database_id, "database"), request.json
    if "parent" in body:
        if node in (page := store.editable(body["parent"]["page_id"], "page")).lineage():
            raise invalid("A database cannot be moved into itself.")
        node.place(page)
    node.title = rich_text(body.get("title", node.title))
    node.data["is_inline"] = bool(body.get("is_inline", node.data.get("is_inline")))
    set_trash(node, body)
    return _database(store, node)


@routes("POST", "/data_sources")
def _create_source(store: Store, request: Request) -> Json:
    body = request.json
    container = store.editable(body["parent"]["database_id"], "database")
    source = _draft_source(store, container, rich_text(body.get("title", [])), body["properties"])
    return _source(store, store.add(source))


@routes("GET", "/data_sources/*")
def _retrieve_source(store: Store, _: Request, source_id: str) -> Json:
    return _source(store, store.find(source_id, "data_source"))


@routes("PATCH", "/data_sources/*")
def _update_source(store: Store, request: Request, source_id: str) -> Json:
    source, body = store.find(source_id, "data_source"), request.json
    schema.define(store, source, body.get("properties", {}))
    source.title = rich_text(body.get("title", source.title))
    set_trash(source, body)
    return _source(store, source)


@routes("POST", "/data_sources/*/query")
def _query(store: Store, request: Request, source_id: str) -> Json:
    source, body = store.find(source_id, "data_source"), request.json
    rows = matching(store, source, body.get("filter"))
    for sort in reversed(body.get("sorts", [])):
        backwards = sort["direction"] == "descending"
        if "timestamp" in sort:
            rows.sort(key=source.children.index, reverse=backwards)
        else:
            column = schema.require(source.data, sort["property"])
            rows.sort(key=partial(_rank, store, column), reverse=backwards)
    return paged(rows, body, "page_or_data_source", partial(pages.render, store))


@routes("GET", "/data_sources/*/templates")
def _templates(store: Store, request: Request, source_id: str) -> Json:
    def entry(page: Node) -> Json:
        return {"id": page.id, "name": text_of(page.data["title"]), "is_default": False}

    templates = [page for page in store.find(source_id, "data_source").shown if page.template]
    reply = paged(templates, request.query, "page", entry)
    return {"templates": reply["results"], **{k: reply[k] for k in ("has_more", "next_cursor")}}


@routes("POST", "/search")
def _search(store: Store, request: Request) -> Json:
    def render(node: Node) -> Json:
        return pages.render(store, node) if node.kind == "page" else _source(store, node)

    body = request.json
    kinds = {body["filter"]["value"]} if "filter" in body else {"page", "data_source"}
    words = body.get("query", "").casefold()
    live = [n for n in store.nodes.values() if n.kind in kinds and not n.is_trashed]
    found = [
        node for node in live if words in text_of(node.shown_title).casefold() and not node.template
    ]
    return paged(found, body, "page_or_data_source", render)

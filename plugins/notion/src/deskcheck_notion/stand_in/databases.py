"""The stand-in's databases, data sources, queries and search."""

from __future__ import annotations

from datetime import UTC, datetime
from functools import partial

from deskcheck import DeskcheckError
from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Request
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import EMPTY, Database
from deskcheck_notion.readers.objects import read_property, read_row, read_value, text_of
from deskcheck_notion.stand_in import pages, schema, values
from deskcheck_notion.stand_in.store import (
    Node,
    Store,
    invalid,
    paged,
    parent_of,
    rich_text,
    routes,
)


@routes("GET", "/databases/*", "database")
def _database(node: Node) -> Json:
    sources = [
        {"id": child.id, "name": text_of(child.title or node.shown_title)}
        for child in node.shown
        if child.kind == "data_source"
    ]
    common = {key: value for key, value in _titled(node, node).items() if not key.endswith("_by")}
    return common | {"is_locked": False, "data_sources": sources}


@routes("GET", "/data_sources/*", "data_source")
def _source(node: Node) -> Json:
    container = node.parent or node
    columns = {column["name"]: column for column in node.data.values()}
    own = {"properties": columns, "database_parent": parent_of(container)}
    return _titled(node, container) | own


def _titled(node: Node, container: Node) -> Json:
    is_inline = bool(container.data.get("is_inline"))
    return node.page_keys() | {"title": node.shown_title, "description": [], "is_inline": is_inline}


def _draft_source(container: Node, body: Json, properties: Json) -> Node:
    source = container.draft("data_source", {})
    source.title = rich_text(body.get("title", []))
    schema.define(source, {"Name": {"title": {}}})
    schema.define(source, properties)
    return source


def matching(source: Node, condition: Json | None) -> list[Node]:
    """Return the rows that meet a filter, the newest first."""
    rows = [row for row in reversed(source.shown) if not row.template]
    if not condition:
        return rows
    columns = source.data.values()
    models = [read_row(pages.render(row, most=None), source.id) for row in rows]
    table = Database(source.id, "", "", "", tuple(map(read_property, columns)), tuple(models))
    today = datetime.fromtimestamp(source.store.clock.now(), UTC).date()
    try:
        return [source.store.nodes[row.id] for row in selected(table, condition, today)]
    except DeskcheckError as error:
        raise invalid(f"The stand-in cannot apply this filter: {error}.") from None


def _rank(column: Json, row: Node) -> tuple[bool, float, str]:
    value = read_value(values.cell(row, column))
    options = read_property(column).options
    number = options.index(value) if isinstance(value, str) and value in options else value
    return value in EMPTY, number if isinstance(number, int | float) else 0, str(value)


@routes("POST", "/databases")
def _create(store: Store, body: Json) -> Json:
    page = store.named(body["parent"], "page")
    node = page.draft("database", {"is_inline": body.get("is_inline")})
    source = _draft_source(node, body, body.get("initial_data_source", {}).get("properties", {}))
    first_view = {"data_source_id": source.id, "name": "Default view", "type": "table"}
    node.title, node.children = source.title, [source, node.draft("view", first_view)]
    return _database(node.add())


@routes("PATCH", "/databases/*", "database")
def _update(node: Node, body: Json) -> Json:
    if "parent" in body:
        node.move(node.store.named(body["parent"], "page"))
    node.title = rich_text(body.get("title", node.title))
    node.data["is_inline"] = body.get("is_inline", node.data["is_inline"])
    node.set_trash(body)
    return _database(node)


@routes("POST", "/data_sources")
def _create_source(store: Store, body: Json) -> Json:
    container = store.named(body["parent"], "database")
    return _source(_draft_source(container, body, body["properties"]).add())


@routes("PATCH", "/data_sources/*", "data_source")
def _update_source(source: Node, body: Json) -> Json:
    schema.define(source, body.get("properties", {}))
    source.title = rich_text(body.get("title", source.title))
    source.set_trash(body)
    return _source(source)


@routes("POST", "/data_sources/*/query", "data_source")
def _query(source: Node, body: Json) -> Json:
    rows = matching(source, body.get("filter"))
    for sort in reversed(body.get("sorts", [])):
        backwards = sort["direction"] == "descending"
        if "timestamp" in sort:
            rows.sort(key=source.children.index, reverse=backwards)
        else:
            column = schema.require(source.data, sort["property"])
            rows.sort(key=partial(_rank, column), reverse=backwards)
    return paged(rows, body, "page_or_data_source", pages.render)


@routes("GET", "/data_sources/*/templates", "data_source")
def _templates(source: Node, request: Request) -> Json:
    found = (page for page in source.shown if page.template)
    entries = [{"id": p.id, "name": text_of(p.data["title"]), "is_default": False} for p in found]
    reply = paged(entries, request.query, "page", dict)
    return {"templates": reply["results"], **{k: reply[k] for k in ("has_more", "next_cursor")}}


@routes("POST", "/search")
def _search(store: Store, body: Json) -> Json:
    def render(node: Node) -> Json:
        return pages.render(node) if node.kind == "page" else _source(node)

    kinds = {body["filter"]["value"]} if "filter" in body else {"page", "data_source"}
    words = body.get("query", "").casefold()
    live = [n for n in store.nodes.values() if n.kind in kinds and not n.is_trashed]
    found = [n for n in live if words in text_of(n.shown_title).casefold() and not n.template]
    return paged(found, body, "page_or_data_source", render)

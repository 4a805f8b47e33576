"""The stand-in's pages and users."""

from __future__ import annotations

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Request
from deskcheck_notion import payloads
from deskcheck_notion.stand_in import blocks, schema, values
from deskcheck_notion.stand_in.store import Node, Store, invalid, paged, routes


@routes("GET", "/pages/*", "page")
def render(page: Node, most: int | None = values.MOST_REFERENCES) -> Json:
    """Describe a page."""
    columns = schema.properties_of(page).values()
    cells = {column["name"]: values.cell(page, column, most) for column in columns}
    state = {"is_archived": page.is_archived, "is_locked": False, "properties": cells}
    return page.page_keys() | state


def _parent(store: Store, given: Json) -> Node:
    if "database_id" not in given or "data_source_id" in given:
        return store.named(given, "page" if "page_id" in given else "data_source")
    sources = [child for child in store.named(given, "database").shown if child.kind != "view"]
    if len(sources) != 1:
        raise invalid("Name one of the database's data sources.")
    return sources[0]


def _make(parent: Node, body: Json) -> Node:
    page = parent.draft("page", {})
    page.children = blocks.drafts(page, body.get("children", []))
    values.write(page, body.get("properties", {}))
    return page.add()


@routes("POST", "/pages")
def _create(store: Store, body: Json) -> Json:
    return render(_make(_parent(store, body["parent"]), body))


@routes("PATCH", "/pages/*", "page")
def _update(page: Node, body: Json) -> Json:
    if body.get("properties"):
        values.write(page.editable(), body["properties"])
    page.set_trash(body)
    page.is_archived = bool(body.get("is_archived", page.is_archived))
    return render(page)


@routes("POST", "/pages/*/move", "page")
def _move(page: Node, body: Json) -> Json:
    page.editable().move(_parent(page.store, body["parent"]))
    return render(page)


@routes("GET", "/pages/*/properties/*", "page")
def _property(page: Node, property_id: str, request: Request) -> Json:
    properties = schema.properties_of(page)
    column = schema.require(properties, property_id)
    kind, whole = column["type"], values.cell(page, column, most=None)
    if kind not in {"title", "rich_text", "relation", "people", "rollup"}:
        return {"object": "property_item", **whole}
    listed = whole
    if kind == "rollup":
        relation = schema.require(properties, column["rollup"]["relation_property_id"])
        listed = values.cell(page, relation, most=None)
    item = {"object": "property_item", "type": listed["type"], "id": listed["id"]}
    items = [item | {listed["type"]: each} for each in listed[listed["type"]]]
    reply = paged(items, request.query, "property_item", dict)
    summary: Json = {}
    if kind == "rollup":
        pending = {"type": "incomplete", "incomplete": {}, "function": whole[kind]["function"]}
        summary = pending if reply["has_more"] else whole[kind]
    cursor = reply["next_cursor"]
    next_url = cursor and f"{page.store.origin}{request.path}?start_cursor={cursor}"
    about = {"id": column["id"], "next_url": next_url, "type": kind, kind: summary}
    return reply | {"property_item": about}


@routes("GET", "/users")
def _users(store: Store, request: Request) -> Json:
    return paged([store.bot, *store.people], request.query, "user", store.user)


routes("GET", "/users/*")(Store.user)


@routes("POST", "/app/workspace")
def _configure(store: Store, body: Json) -> Json:
    """Set whether its plan is `free`, whether its blocks are `used_up`, or coming `conflicts`."""
    store.conflicts = int(body.get("conflicts", store.conflicts))
    store.plan.is_free = bool(body.get("free", store.plan.is_free))
    if body.get("used_up"):
        store.plan.grace_ends = store.clock.now()
    return {"blocks": store.plan.blocks}


@routes("POST", "/app/data_sources/*/templates", "data_source")
def _add_template(source: Node, body: Json) -> Json:
    page = _make(source.editable(), body | {"properties": {"title": payloads.runs(body["name"])}})
    page.template = True
    return render(page)


@routes("POST", "/app/pages/*/restrict", "page", "database")
def _restrict(node: Node) -> Json:
    """Answer no more for it, or for what it holds. What holds it goes on listing it."""
    nodes = node.store.nodes.items()
    node.store.nodes = {key: each for key, each in nodes if node not in each.lineage()}
    return {}


@routes("DELETE", "/app/pages/*", "page", "database")
def _delete_for_good(node: Node) -> Json:
    node.in_trash = True
    return _restrict(node)

"""The stand-in's pages."""

from __future__ import annotations

from deskcheck_kit.web.server import Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_notion import payloads
from deskcheck_notion.stand_in import blocks, schema, values
from deskcheck_notion.stand_in.store import Node, Store, invalid, paged, set_trash

routes = Routes()


def first_page(store: Store) -> Node:
    """Make the page that a new workspace has shared with its integration."""
    page = store.draft("page", None, {})
    values.write(store, page, {"title": payloads.title("deskcheck")})
    return store.add(page)


def render(store: Store, page: Node, *, most: int | None = values.MOST_REFERENCES) -> Json:
    """Describe a page."""
    columns = schema.properties_of(page).values()
    cells = {column["name"]: values.cell(store, page, column, most=most) for column in columns}
    state = {"is_archived": page.is_archived, "is_locked": False, "properties": cells}
    return store.heading(page) | store.links(page) | state


def _parent(store: Store, given: Json) -> Node:
    if "page_id" in given:
        return store.editable(given["page_id"], "page")
    if "data_source_id" in given:
        return store.editable(given["data_source_id"], "data_source")
    sources = [
        c for c in store.editable(given["database_id"], "database").shown if c.kind != "view"
    ]
    if len(sources) != 1:
        raise invalid("Name one of the database's data sources.")
    return sources[0]


def _make(store: Store, parent: Node, body: Json) -> Node:
    page = store.draft("page", parent, {})
    page.children = blocks.drafts(store, page, body.get("children", []))
    values.write(store, page, body.get("properties", {}))
    return store.add(page)


@routes("POST", "/pages")
def _create(store: Store, request: Request) -> Json:
    body = request.json
    return render(store, _make(store, _parent(store, body["parent"]), body))


@routes("GET", "/pages/*")
def _retrieve(store: Store, _: Request, page_id: str) -> Json:
    return render(store, store.find(page_id, "page"))


@routes("PATCH", "/pages/*")
def _update(store: Store, request: Request, page_id: str) -> Json:
    page, body = store.find(page_id, "page"), request.json
    if body.get("properties"):
        values.write(store, store.editable(page_id, "page"), body["properties"])
    set_trash(page, body)
    page.is_archived = bool(body.get("is_archived", page.is_archived))
    return render(store, page)


@routes("POST", "/pages/*/move")
def _move(store: Store, request: Request, page_id: str) -> Json:
    page, parent = store.editable(page_id, "page"), _parent(store, request.json["parent"])
    if page in parent.lineage():
        raise invalid("A page cannot be moved into itself.")
    page.place(parent)
    return render(store, page)


@routes("GET", "/pages/*/properties/*")
def _property(store: Store, request: Request, page_id: str, property_id: str) -> Json:
    page = store.find(page_id, "page")
    properties = schema.properties_of(page)
    column = schema.require(properties, property_id)
    kind, whole = column["type"], values.cell(store, page, column, most=None)
    if kind not in {"title", "rich_text", "relation", "people", "rollup"}:
        return {"object": "property_item", **whole}
    listed = whole
    if kind == "rollup":
        relation = schema.require(properties, column["rollup"]["relation_property_id"])
        listed = values.cell(store, page, relation, most=None)
    item = {"object": "property_item", "type": listed["type"], "id": listed["id"]}
    items = [item | {listed["type"]: each} for each in listed[listed["type"]]]
    reply = paged(items, request.query, "property_item", dict)
    summary: Json = {}
    if kind == "rollup":
        pending = {"type": "incomplete", "incomplete": {}, "function": whole[kind]["function"]}
        summary = pending if reply["has_more"] else whole[kind]
    cursor = reply["next_cursor"]
    next_url = cursor and f"{store.origin}{request.path}?start_cursor={cursor}"
    about = {"id": column["id"], "next_url": next_url, "type": kind, kind: summary}
    return reply | {"property_item": about}


@routes("POST", "/app/data_sources/*/templates")
def _add_template(store: Store, request: Request, source_id: str) -> Json:
    body = request.json
    content = body | {"properties": {"title": payloads.title(body["name"])}}
    page = _make(store, store.editable(source_id, "data_source"), content)
    page.template = True
    return render(store, page)


@routes("DELETE", "/app/pages/*")
def _delete_for_good(store: Store, _: Request, page_id: str) -> Json:
    node = store.find(page_id, "page", "database")
    node.in_trash = True
    store.withhold(node)
    return {}


@routes("POST", "/app/pages/*/restrict")
def _restrict(store: Store, _: Request, page_id: str) -> Json:
    """Cut a page or a database off from the integration. What holds it goes on listing it."""
    store.withhold(store.find(page_id, "page", "database"))
    return {}

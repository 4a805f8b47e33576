"""The stand-in's views."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from urllib.parse import unquote

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Request
from deskcheck_notion.readers.objects import read_view
from deskcheck_notion.stand_in import schema
from deskcheck_notion.stand_in.databases import matching
from deskcheck_notion.stand_in.store import Node, Store, invalid, paged, parent_of, routes

_LAYOUTS = ("table", "board", "list", "calendar", "timeline", "gallery", "form", "chart", "map")
_SETTINGS = ("name", "filter", "sorts", "quick_filters", "configuration")


@routes("GET", "/views/*", "view")
def _render(view: Node) -> Json:
    unset = dict.fromkeys(_SETTINGS) | {"configuration": {"type": view.data["type"]}}
    url = f"{(view.parent or view).page_keys()['url']}?v={view.id.replace('-', '')}"
    properties = view.store.nodes[view.data["data_source_id"]].data
    settings = _by_id(view.data, partial(schema.lookup, properties))
    return view.heading() | unset | settings | {"url": url}


def _by_id(settings: Json, find: Callable[[str], Json | None]) -> Json:
    """Have filters and sorts name properties by id, and drop those whose property is gone."""

    def renamed(part: Json) -> Json | None:
        for word in part.keys() & {"and", "or"}:
            return {word: [*filter(None, map(renamed, part[word]))]}
        if "property" not in part:
            return part
        column = find(part["property"])
        return column and part | {"property": unquote(column["id"])}

    changed: Json = {}
    if settings.get("filter"):
        changed["filter"] = renamed(settings["filter"])
    if settings.get("sorts"):
        changed["sorts"] = [*filter(None, map(renamed, settings["sorts"]))]
    if settings.get("quick_filters"):
        chips = ((find(name), chip) for name, chip in settings["quick_filters"].items())
        changed["quick_filters"] = {unquote(column["id"]): chip for column, chip in chips if column}
    return settings | changed


@routes("PATCH", "/views/*", "view")
def _configure(view: Node, body: Json) -> Json:
    """Change a view's settings, if they make sense for its data source."""
    source = view.store.nodes[view.data["data_source_id"]]
    given = {key: body[key] for key in _SETTINGS if key in body}
    settings = _by_id(given, partial(schema.require, source.data))
    if layout := settings.get("configuration"):
        for holder, prefix in ((layout.get("group_by") or {}, ""), (layout, "date_")):
            if reference := holder.get(f"{prefix}property_id"):
                column = schema.require(source.data, reference)
                holder[f"{prefix}property_id"] = unquote(column["id"])
                holder[f"{prefix}property_name"] = column["name"]
    if not isinstance(settings.get("name", ""), str):
        raise invalid("name must be a string.")
    matching(source, read_view(_render(view) | settings, "").filter)
    view.data |= settings
    return _render(view)


@routes("POST", "/views")
def _create(store: Store, body: Json) -> Json:
    source = store.named(body, "data_source")
    if body["type"] not in _LAYOUTS or ("database_id" in body) == ("create_database" in body):
        raise invalid("A view needs a type, and one of database_id and create_database.")
    if "database_id" in body:
        container = store.named(body, "database")
    else:
        page = store.named(body["create_database"]["parent"], "page")
        container = page.draft("database", {"is_inline": True})
    data = {"data_source_id": source.id, "name": body["name"], "type": body["type"]}
    view = container.draft("view", data)
    _configure(view, body)
    container.add()
    return _render(view.add())


@routes("GET", "/views")
def _list(store: Store, request: Request) -> Json:
    views = [node for node in store.nodes.values() if node.kind == "view" and not node.is_trashed]
    if "database_id" in request.query:
        container = store.find(request.query["database_id"], "database")
        views = [view for view in views if view.parent is container]
    else:
        source = store.find(request.query["data_source_id"], "data_source")
        views = [view for view in views if view.data["data_source_id"] == source.id]
    return paged(views, request.query, "view", lambda view: {"object": "view", "id": view.id})


@routes("DELETE", "/views/*", "view")
def _delete(view: Node) -> Json:
    view.in_trash = True
    return {"object": "view", "id": view.id, "parent": parent_of(view), "type": view.data["type"]}

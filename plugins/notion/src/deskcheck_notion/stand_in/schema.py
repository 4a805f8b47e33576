"""The properties of the stand-in's data sources."""

from __future__ import annotations

import secrets
from urllib.parse import quote, unquote

from deskcheck_kit.web import Json
from deskcheck_notion.readers.objects import text_of
from deskcheck_notion.stand_in.store import Node, bounded, invalid, new_id

CHOICES = ("select", "multi_select", "status")

_KINDS = (
    *(*CHOICES, "title", "rich_text", "number", "date", "people", "checkbox", "email", "url"),
    *("phone_number", "relation", "rollup", "formula", "created_time", "last_edited_time"),
)
_GROUPS = {"To-do": "Not started", "In progress": "In progress", "Complete": "Done"}
_TITLE_ONLY: Json = {"title": {"id": "title", "name": "title", "type": "title", "title": {}}}


def properties_of(page: Node) -> dict[str, Json]:
    """Return the properties that a page has, by id."""
    return page.parent.data if page.parent and page.parent.kind == "data_source" else _TITLE_ONLY


def lookup(properties: dict[str, Json], reference: str) -> Json | None:
    """Find a property by its name or its id."""
    named = (each for each in properties.values() if reference in (each["name"], each["id"]))
    return next(named, None) or properties.get(quote(reference))


def require(properties: dict[str, Json], reference: str) -> Json:
    """Find a property, or refuse."""
    if (found := lookup(properties, reference)) is None:
        raise invalid(f"{reference} is not a property that exists.")
    return found


def define(source: Node, changes: Json) -> None:
    """Add, change or remove properties. Rollups go last, as they name the others."""
    for reference, given in sorted(changes.items(), key=lambda each: "rollup" in (each[1] or {})):
        if given is None:
            _remove(source, require(source.data, reference))
            continue
        kind = next((kind for kind in _KINDS if kind in given), None)
        old = lookup(source.data, reference)
        if kind == "title" and old is None:
            old = source.data.get("title")
        if old is None and kind is None:
            raise invalid(f"{reference} has no type that the stand-in knows.")
        if old is not None and kind not in (None, old["type"]):
            raise invalid(f"The stand-in cannot change the type of {reference}. Remove it first.")
        column = old or _new(reference, str(kind))
        if kind is not None:
            column[kind] = _settings(source, column, given[kind])
        column["name"] = given.get("name", reference if kind == "title" else column["name"])
        source.data[column["id"]] = column
        if (back := mirror_id(column)) and (mirror := target_of(source, column).data.get(back)):
            mirror["relation"]["dual_property"]["synced_property_name"] = column["name"]


def choose(column: Json, given: Json) -> str:
    """Return the id of the option that a value names. A select gains one that it lacks."""
    options, name = column[column["type"]]["options"], given.get("name", "").lower()
    for option in options:
        if given.get("id") == option["id"] or name == option["name"].lower():
            return str(option["id"])
    if column["type"] == "status":
        raise invalid(f"{column['name']} has no such status.")
    options.append(_option(given))
    return str(options[-1]["id"])


def _new(name: str, kind: str) -> Json:
    own_id = "title" if kind == "title" else quote(f"{secrets.token_hex(3)}:{{")
    return {"id": own_id, "name": name, "description": None, "type": kind, kind: {}}


def _remove(source: Node, column: Json) -> None:
    if column["type"] == "title":
        raise invalid("The title property cannot be removed.")
    del source.data[column["id"]]
    if back := mirror_id(column):
        target_of(source, column).data.pop(back, None)


def target_of(node: Node, relation: Json) -> Node:
    """Return the data source that a relation of a page or a data source points to."""
    return node.store.nodes[relation["relation"]["data_source_id"]]


def mirror_id(column: Json) -> str:
    """Return the id of a two-way relation's other side. For anything else, it is empty."""
    return str(column.get("relation", {}).get("dual_property", {}).get("synced_property_id", ""))


def _settings(source: Node, column: Json, given: Json) -> Json:
    match column["type"]:
        case "select" | "multi_select":
            return {"options": _options(column, given.get("options", []))}
        case "status":
            return _status(column, given)
        case "relation":
            return column["relation"] or _relation(source, column, given)
        case "rollup":
            return _rollup(source, given)
        case "number":
            return {"format": given.get("format", "number")}
        case "formula":
            return {"expression": given["expression"]}
    return {}


def _option(given: Json) -> Json:
    if "," in given["name"]:
        raise invalid("The name of an option cannot hold a comma.")
    color = given.get("color", "default")
    return {"id": new_id(), "name": given["name"], "color": color, "description": None}


def _options(column: Json, given: list[Json]) -> list[Json]:
    old = column[column["type"]].get("options", [])
    options = []
    for each in bounded(given):
        same = (o for o in old if each.get("id") == o["id"] or each.get("name") == o["name"])
        options.append(next(same, None) or _option(each))
    if len({option["name"].lower() for option in options}) < len(options):
        raise invalid("The names of options must differ in more than case.")
    return options


def _status(column: Json, given: Json) -> Json:
    options = _options(column, given.get("options") or [{"name": n} for n in _GROUPS.values()])
    homes = {option: group for group, option in _GROUPS.items()}
    groups = [
        {
            "id": new_id(),
            "name": group,
            "color": "gray",
            "option_ids": [o["id"] for o in options if homes.get(o["name"], "To-do") == group],
        }
        for group in _GROUPS
    ]
    return {"options": options, "groups": groups}


def _relation(source: Node, column: Json, given: Json) -> Json:
    target = source.store.find(given["data_source_id"], "data_source")

    def pointing(to: Node, back: Json | None) -> Json:
        kind = "dual_property" if back else "single_property"
        mirror = back and {"synced_property_name": back["name"], "synced_property_id": back["id"]}
        container = to.parent.id if to.parent else None
        return {"database_id": container, "data_source_id": to.id, "type": kind, kind: mirror or {}}

    if "dual_property" not in given:
        return pointing(target, None)
    usual = f"Related to {text_of(source.title)} ({column['name']})"
    back = _new(given["dual_property"].get("synced_property_name", usual), "relation")
    target.data[back["id"]] = back | {"relation": pointing(source, column)}
    return pointing(target, back)


def _rollup(source: Node, given: Json) -> Json:
    def named(role: str) -> str:
        return str(given.get(f"{role}_property_id") or given[f"{role}_property_name"])

    relation = require(source.data, named("relation"))
    rolled = require(target_of(source, relation).data, named("rollup"))
    if rolled["type"] == "rollup":
        raise invalid("A rollup cannot be made of a rollup.")
    return {
        "rollup_property_name": rolled["name"],
        "relation_property_name": relation["name"],
        "rollup_property_id": unquote(rolled["id"]),
        "relation_property_id": unquote(relation["id"]),
        "function": given["function"],
    }

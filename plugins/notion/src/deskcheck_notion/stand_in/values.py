"""The values of the stand-in's pages: storing them, and working out those that are computed."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import UTC, datetime
from statistics import fmean
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from deskcheck_kit.web import Json
from deskcheck_notion.readers.model import EMPTY
from deskcheck_notion.readers.objects import read_property, read_value
from deskcheck_notion.stand_in import schema
from deskcheck_notion.stand_in.store import Node, bounded, invalid, rich_text

MOST_REFERENCES = 25

_SCALARS: dict[str, tuple[type, ...]] = {
    "number": (int, float),
    "checkbox": (bool,),
    **dict.fromkeys(("email", "url", "phone_number"), (str,)),
}
_COMPARISON = re.compile(r'prop\("([^"]+)"\) *([=!])= *"([^"]*)"')
_UNSUPPORTED: tuple[str, Any] = ("unsupported", {})
_TESTS: dict[str, Callable[[Any], bool]] = {
    "percent_checked": lambda value: value is True,
    "percent_unchecked": lambda value: value is not True,
    "percent_empty": lambda value: value in EMPTY,
    "percent_not_empty": lambda value: value not in EMPTY,
}
_SUMMARIES: Json = {"sum": sum, "min": min, "max": max, "average": fmean}


def write(page: Node, given: Json) -> None:
    """Set some of a page's values: all of them, or none if any is refused."""
    properties, changes = schema.properties_of(page), []
    for reference, value in given.items():
        column = schema.require(properties, reference)
        if isinstance(value, dict) and column["type"] not in value:
            raise invalid(f"{reference} is expected to be {column['type']}.")
        content = value[column["type"]] if isinstance(value, dict) else value
        changes.append((column, _stored(page, column, content)))
    for column, stored in changes:
        if back := schema.mirror_id(column):
            old, nodes = page.data.get(column["id"], []), page.store.nodes
            for other in {*old, *stored} & nodes.keys():
                links = [each for each in nodes[other].data.get(back, []) if each != page.id]
                nodes[other].data[back] = links + [page.id] * (other in stored)
        page.data[column["id"]] = stored


def _stored(page: Node, column: Json, given: Any) -> Any:
    match kind := column["type"]:
        case "title" | "rich_text":
            return rich_text(given)
        case "select" | "status":
            return given and schema.choose(column, given)
        case "multi_select":
            return [schema.choose(column, each) for each in bounded(given)]
        case "people":
            return [page.store.user(str(UUID(each["id"])))["id"] for each in bounded(given)]
        case "relation":
            rows = [page.store.find(each["id"], "page") for each in bounded(given)]
            if any(row.parent is not schema.target_of(page, column) for row in rows):
                raise invalid(f"{column['name']} can only point to rows of its data source.")
            return list(dict.fromkeys(row.id for row in rows))
        case "date":
            return given and {
                "start": _moment(given["start"], given.get("time_zone")),
                "end": given.get("end") and _moment(given["end"], given.get("time_zone")),
                "time_zone": None,
            }
    if kind not in _SCALARS or not (given is None or isinstance(given, _SCALARS[kind])):
        raise invalid(f"{column['name']} cannot be set to that.")
    return given


def _moment(text: str, zone: str | None) -> str:
    moment = datetime.fromisoformat(text)
    if "T" not in text:
        return moment.date().isoformat()
    zoned = moment.replace(tzinfo=ZoneInfo(zone) if zone else moment.tzinfo or UTC)
    return zoned.replace(second=0, microsecond=0).isoformat(timespec="milliseconds")


def _related(page: Node, column: Json) -> list[Node]:
    """Return the pages that a relation points to, apart from those in the trash."""
    pages = (page.store.nodes.get(each) for each in page.data.get(column["id"], ()))
    return [each for each in pages if each is not None and not each.is_trashed]


def cell(page: Node, column: Json, most: int | None = MOST_REFERENCES) -> Json:
    """Give a value as a reply does, with relations and rollups cut at `most` references."""
    kind, stored = column["type"], page.data.get(column["id"])
    more: Json = {}
    content: Any = stored
    if kind in schema.CHOICES:
        held = stored or [] if kind == "multi_select" else [stored]
        options = [option for option in column[kind]["options"] if option["id"] in held]
        chosen = [{key: option[key] for key in ("id", "name", "color")} for option in options]
        content = chosen if kind == "multi_select" else next(iter(chosen), None)
    elif kind in {"title", "rich_text"}:
        content = stored or []
    elif kind == "people":
        content = [page.store.user(each) for each in stored or ()]
    elif kind == "relation":
        pages = _related(page, column)
        content = [{"id": each.id} for each in pages[:most]]
        more = {"has_more": len(content) < len(pages)}
    elif kind == "rollup":
        content = _rollup(page, column["rollup"], most)
    elif kind == "formula":
        content = _formula(page, column["formula"]["expression"])
    elif kind == "checkbox":
        content = bool(stored)
    elif kind.endswith("_time"):
        content = page.created
    return {"id": column["id"], "type": kind, kind: content, **more}


def _formula(page: Node, expression: str) -> Json:
    """Work out `prop("Name") == "text"` or its opposite. Any other formula is empty."""
    match = _COMPARISON.fullmatch(expression.strip())
    column = schema.lookup(schema.properties_of(page), match[1]) if match else None
    if match is None or column is None or column["type"] in {"formula", "rollup"}:
        return {"type": "string", "string": None}
    is_equal = read_value(cell(page, column)) == match[3]
    return {"type": "boolean", "boolean": is_equal == (match[2] == "=")}


def _rollup(page: Node, settings: Json, most: int | None) -> Json:
    relation = schema.lookup(schema.properties_of(page), settings["relation_property_id"])
    source = relation and page.store.nodes.get(relation["relation"]["data_source_id"])
    column = source and schema.lookup(source.data, settings["rollup_property_id"])
    kind, content = _UNSUPPORTED
    if relation and column:
        cells = [cell(each, column) for each in _related(page, relation)[:most]]
        kind, content = _computed(settings["function"], column, cells)
    return {"type": kind, kind: content, "function": settings["function"]}


def _computed(function: str, column: Json, cells: list[Json]) -> tuple[str, Any]:
    """Return the type and the content of a rollup of some cells."""
    kind, values = column["type"], [read_value(each) for each in cells]
    if function == "show_original":
        return "array", [{"type": kind, kind: each[kind]} for each in cells]
    if function in {"earliest_date", "latest_date"}:
        days = sorted((c["date"] for c in cells if c.get("date")), key=lambda each: each["start"])
        return "date", days[0 if function == "earliest_date" else -1] if days else None
    if function == "count":
        return "number", len(values)
    if function in _SUMMARIES:
        numbers = [value for value in values if isinstance(value, int | float)]
        return "number", _SUMMARIES[function](numbers) if numbers else None
    test = _TESTS.get(function)
    if function == "percent_per_group" and kind == "status":
        # The API has no way to name the group, so the stand-in counts Complete.
        test = read_property(column).groups["Complete"].__contains__
    if test is None:
        return _UNSUPPORTED
    return "number", fmean(map(test, values)) if values else None

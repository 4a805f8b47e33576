"""Reading one object of a reply: a value, a property, a block or a view."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from deskcheck_kit.web import Json
from deskcheck_notion.readers import model
from deskcheck_notion.readers.model import Span, normal_id


def text_of(runs: Iterable[Json]) -> str:
    """Join the runs of some rich text."""
    return "".join([run["plain_text"] for run in runs])


def title_of(page: Json) -> str:
    """Return the title of a page or a row, whatever its title property is called."""
    cells = page["properties"].values()
    return "".join([text_of(cell["title"]) for cell in cells if cell["type"] == "title"])


def read_value(item: Json) -> Any:
    """Read a property's `Value`."""
    kind = item["type"]
    content: Any = item.get(kind)
    match kind:
        case "string" | "number" | "boolean" | "checkbox" | "email" | "url" | "phone_number":
            return content
        case "title" | "rich_text":
            return text_of(content)
        case "select" | "status":
            return content and content["name"]
        case "multi_select" | "files":
            return tuple(each["name"] for each in content)
        case "people" | "relation" | "created_by" | "last_edited_by":
            several = content if isinstance(content, list) else [content]
            return tuple(sorted(normal_id(each["id"]) for each in several))
        case "date":
            return content and Span(content["start"], content.get("end"))
        case "created_time" | "last_edited_time":
            return Span(content)
        case "formula" | "rollup":
            return read_value(content)
        case "array":
            return tuple(map(read_value, content))
    return model.Unread(f"a value of type {kind}")


def read_row(item: Json, database: str) -> model.Page:
    """Read a row of a database."""
    values = {name: read_value(cell) for name, cell in item["properties"].items()}
    stamps = {name: Span(item[name]) for name in ("created_time", "last_edited_time")}
    return model.Page(normal_id(item["id"]), title_of(item), database, values, stamps=stamps)


def read_property(item: Json) -> model.Property:
    """Read a column of a data source."""
    settings = item.get(item["type"]) or {}
    options = {option["id"]: option["name"] for option in settings.get("options", ())}
    target = settings.get("data_source_id")
    return model.Property(
        id=item["id"],
        name=item["name"],
        type=item["type"],
        options=tuple(options.values()),
        groups={
            group["name"]: tuple(options[each] for each in group["option_ids"] if each in options)
            for group in settings.get("groups", ())
        },
        target=target and normal_id(target),
        two_way="dual_property" in settings,
        through=settings.get("relation_property_id"),
        source=settings.get("rollup_property_id"),
        function=settings.get("function"),
    )


def read_block(item: Json) -> model.Block:
    """Read a block, without its children, which come in other replies."""
    kind, own_id = item["type"], normal_id(item["id"])
    content = item.get(kind) or {}
    mirrored = (content.get("synced_from") or {}).get("block_id", own_id)
    return model.Block(
        id=own_id,
        type=kind,
        text=text_of(content.get("rich_text", ())),
        checked=content.get("checked", False),
        cells=tuple(map(text_of, content.get("cells", ()))),
        original=normal_id(mirrored) if kind == "synced_block" else None,
        file=content["file"]["url"] if kind == "image" and "file" in content else None,
    )


def read_view(item: Json, page: str) -> model.DatabaseView:
    """Read a view that is on a given page."""
    layout = item.get("configuration") or {}
    chips = (item.get("quick_filters") or {}).items()
    conditions = [item.get("filter"), *({"property": key, **(chip or {})} for key, chip in chips)]
    return model.DatabaseView(
        id=normal_id(item["id"]),
        name=item["name"] or "",
        type=item["type"],
        database=normal_id(item["data_source_id"]),
        container=normal_id(item["parent"]["database_id"]),
        page=page,
        filter={"and": [condition for condition in conditions if condition]},
        sorts=tuple(
            model.Sort(sort.get("property") or sort["timestamp"], sort["direction"])
            for sort in item.get("sorts") or ()
        ),
        group_by=(layout.get("group_by") or {}).get("property_id"),
        date_by=layout.get("date_property_id"),
        hidden=tuple(
            each["property_id"]
            for each in layout.get("properties") or ()
            if each.get("visible") is False
        ),
        weekends=layout.get("show_weekends") is not False,
    )

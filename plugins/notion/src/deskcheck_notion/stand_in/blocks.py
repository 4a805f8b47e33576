"""The stand-in's blocks, and the uploads that they show."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from typing import Final

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Request
from deskcheck_notion.readers.objects import text_of
from deskcheck_notion.stand_in.store import Node, Store, bounded, invalid, paged, rich_text, routes

_HOUR = 3600
_LISTED: Final = ("block", "page", "database")
_TEXT: Json = {"rich_text": [], "color": "default"}
_DEFAULTS: dict[str, Json] = {
    **dict.fromkeys(("bulleted_list_item", "numbered_list_item", "quote", "toggle"), _TEXT),
    **{f"heading_{level}": _TEXT | {"is_toggleable": False} for level in (1, 2, 3)},
    **dict.fromkeys(("paragraph", "callout"), _TEXT | {"icon": None}),
    **{kind: {} for kind in ("divider", "breadcrumb", "column_list", "column", "equation")},
    **{kind: {"caption": []} for kind in ("image", "file", "pdf", "video", "audio")},
    **{kind: {"caption": []} for kind in ("embed", "bookmark", "code")},
    "table_of_contents": {"color": "default"},
    "to_do": _TEXT | {"checked": False},
    "table": {"has_column_header": False, "has_row_header": False},
    "table_row": {},
    "synced_block": {"synced_from": None},
}


def drafts(parent: Node, given: Sequence[Json]) -> list[Node]:
    """Make the blocks of a request, with their children."""
    nodes = []
    for item in bounded(given):
        if (kind := next((key for key in item if key in _DEFAULTS), None)) is None:
            raise invalid("A block has no type that the stand-in knows.")
        content = _content(parent.store, _DEFAULTS[kind] | item[kind])
        if kind == "file" and "external" in content:
            content.setdefault("name", content["external"]["url"].rpartition("/")[2])
        width = parent.data.get("table", {}).get("table_width")
        if (len(content["cells"]) if kind == "table_row" else None) != width:
            raise invalid("A table holds only rows, each with as many cells as it is wide.")
        node = parent.draft("block", {"type": kind, kind: content})
        node.children = drafts(node, item[kind].get("children", []))
        nodes.append(node)
    return nodes


def _content(store: Store, given: Json) -> Json:
    content = {key: value for key, value in given.items() if key != "children"}
    for key in content.keys() & {"rich_text", "caption"}:
        content[key] = rich_text(content[key])
    if "cells" in content:
        content["cells"] = [rich_text(each) for each in bounded(content["cells"])]
    if mirrored := content.get("synced_from"):
        original = store.find(mirrored["block_id"], "block")
        if original.data.get("synced_block") != _DEFAULTS["synced_block"]:
            raise invalid("synced_from must name an original synced block.")
        content["synced_from"] = {"type": "block_id", "block_id": original.id}
    if "file" in content:
        raise invalid("A file is given as external or as file_upload.")
    if "external" in content:
        content["type"] = "external"
    upload = content.get("file_upload")
    if upload and "content" not in store.find(upload["id"], "file_upload").data:
        raise invalid("That file has not been sent.")
    return content


def _contents(node: Node) -> list[Node]:
    mirrored = node.data.get("synced_block", {}).get("synced_from")
    holder = node.store.nodes.get(mirrored["block_id"], node) if mirrored else node
    return [] if holder.kind == "database" else holder.shown


@routes("GET", "/blocks/*", *_LISTED)
def _render(node: Node) -> Json:
    store = node.store
    if node.kind == "block":
        kind, content = node.data["type"], node.data[node.data["type"]]
    else:
        kind, content = f"child_{node.kind}", {"title": text_of(node.shown_title)}
    if "file_upload" in content:
        upload = store.nodes[content["file_upload"]["id"]]
        url = f"{store.origin}/files/{upload.id}/file?signature={upload.data['signature']}"
        file = {"url": url, "expiry_time": store.time(later=_HOUR)}
        content = {"caption": content["caption"], "type": "file", "file": file}
    state = {"has_children": bool(_contents(node)), **store.trash_flags(node.is_trashed)}
    return node.heading() | state | {"object": "block", "type": kind, kind: content}


@routes("PATCH", "/blocks/*", *_LISTED)
def _update(node: Node, body: Json) -> Json:
    if node.kind == "block" and (kind := node.data["type"]) in body:
        node.data[kind] = _content(node.store, node.data[kind] | body[kind])
    node.set_trash(body)
    return _render(node)


@routes("DELETE", "/blocks/*", *_LISTED)
def _delete(node: Node) -> Json:
    return _update(node, {"in_trash": True})


@routes("GET", "/blocks/*/children", *_LISTED)
def _list(node: Node, request: Request) -> Json:
    return paged(_contents(node), request.query, "block", _render)


@routes("PATCH", "/blocks/*/children", "block", "page")
def _append(parent: Node, body: Json) -> Json:
    position = body.get("position", {})
    index = 0 if position.get("type") == "start" else len(parent.children)
    if after := body.get("after") or position.get("after_block", {}).get("id"):
        index = parent.children.index(parent.store.find(after, *_LISTED)) + 1
    added = drafts(parent.editable(), body["children"])
    parent.children[index:index] = added
    for each in added:
        each.add()
    # Notion answers with the blocks that follow the new ones, too.
    following = [each for each in parent.children[index:] if not each.in_trash]
    return paged(following, {}, "block", _render) | {"has_more": False, "next_cursor": None}


def _describe(upload: Node) -> Json:
    store, content = upload.store, upload.data.get("content")
    address = {"upload_url": f"{store.origin}/v1/file_uploads/{upload.id}/send"}
    return {
        **{key: upload.heading()[key] for key in ("object", "id", "created_time")},
        "last_edited_time": store.time(),
        "created_by": {"id": store.bot, "type": "bot"},
        "expiry_time": store.time(later=_HOUR),
        "status": "pending" if content is None else "uploaded",
        "filename": upload.data["filename"],
        "content_type": upload.data["content_type"],
        "content_length": None if content is None else len(content),
        **store.trash_flags(is_trashed=False),
        **(address if content is None else {}),
    }


@routes("POST", "/file_uploads")
def _announce(store: Store, body: Json) -> Json:
    content_type = str(body.get("content_type", "application/octet-stream"))
    if not content_type.isascii() or not content_type.isprintable():
        raise invalid("content_type is not a media type.")
    data = {"filename": body.get("filename", "file"), "content_type": content_type}
    data["signature"] = secrets.token_hex()
    return _describe(Node(store, "file_upload", None, data).add())


@routes("POST", "/file_uploads/*/send", "file_upload")
def _send(upload: Node, request: Request) -> Json:
    upload.data["content"] = request.parts["file"]
    return _describe(upload)

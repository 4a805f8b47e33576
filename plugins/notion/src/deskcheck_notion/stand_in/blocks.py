"""The stand-in's blocks, and the uploads that they show."""

from __future__ import annotations

from collections.abc import Sequence

from deskcheck_kit.web.server import Refusal, Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_notion.readers.objects import text_of
from deskcheck_notion.stand_in.store import (
    MOST_ITEMS,
    Node,
    Store,
    Upload,
    bounded,
    invalid,
    paged,
    rich_text,
    set_trash,
)

routes = Routes()

_HOUR = 3600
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


def drafts(store: Store, parent: Node, given: Sequence[Json]) -> list[Node]:
    """Make the blocks of a request, with their children."""
    nodes = []
    for item in bounded(given):
        if (kind := next((key for key in item if key in _DEFAULTS), None)) is None:
            raise invalid("A block has no type that the stand-in knows.")
        content = _content(store, _DEFAULTS[kind] | item[kind])
        if kind == "file" and "external" in content:
            content.setdefault("name", content["external"]["url"].rpartition("/")[2])
        width = parent.data.get("table", {}).get("table_width")
        if (len(content["cells"]) if kind == "table_row" else None) != width:
            raise invalid("A table holds only rows, each with as many cells as it is wide.")
        node = store.draft("block", parent, {"type": kind, kind: content})
        node.children = drafts(store, node, item[kind].get("children", []))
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
    if "file_upload" in content and _upload(store, content["file_upload"]["id"]).content is None:
        raise invalid("That file has not been sent.")
    return content


def _contents(store: Store, node: Node) -> list[Node]:
    mirrored = node.data.get("synced_block", {}).get("synced_from")
    holder = store.nodes.get(mirrored["block_id"], node) if mirrored else node
    return [] if holder.kind == "database" else holder.shown


def _render(store: Store, node: Node) -> Json:
    if node.kind == "block":
        kind, content = node.data["type"], node.data[node.data["type"]]
    else:
        kind, content = f"child_{node.kind}", {"title": text_of(node.shown_title)}
    if "file_upload" in content:
        upload = store.uploads[content["file_upload"]["id"]]
        url = f"{store.origin}/files/{upload.id}/file?signature={upload.signature}"
        file = {"url": url, "expiry_time": store.time(later=_HOUR)}
        content = {"caption": content["caption"], "type": "file", "file": file}
    state = {"has_children": bool(_contents(store, node)), **store.trash_flags(node.is_trashed)}
    return store.heading(node, "block") | state | {"type": kind, kind: content}


@routes("GET", "/blocks/*")
def _retrieve(store: Store, _: Request, block_id: str) -> Json:
    return _render(store, store.find(block_id, "block", "page", "database"))


@routes("PATCH", "/blocks/*")
def _update(store: Store, request: Request, block_id: str) -> Json:
    node, body = store.find(block_id, "block", "page", "database"), request.json
    if node.kind == "block" and (kind := node.data["type"]) in body:
        node.data[kind] = _content(store, node.data[kind] | body[kind])
    set_trash(node, body)
    return _render(store, node)


@routes("DELETE", "/blocks/*")
def _delete(store: Store, _: Request, block_id: str) -> Json:
    node = store.find(block_id, "block", "page", "database")
    node.in_trash = True
    return _render(store, node)


@routes("GET", "/blocks/*/children")
def _list(store: Store, request: Request, block_id: str) -> Json:
    children = _contents(store, store.find(block_id, "block", "page", "database"))
    return paged(children, request.query, "block", lambda each: _render(store, each))


@routes("PATCH", "/blocks/*/children")
def _append(store: Store, request: Request, block_id: str) -> Json:
    parent, body = store.editable(block_id, "block", "page"), request.json
    position = body.get("position", {})
    index = 0 if position.get("type") == "start" else len(parent.children)
    if after := body.get("after") or position.get("after_block", {}).get("id"):
        index = parent.children.index(store.find(after, "block", "page", "database")) + 1
    added = drafts(store, parent, body["children"])
    parent.children[index:index] = added
    for each in added:
        store.add(each)
    # Notion answers with the blocks that follow the new ones, too.
    following = [each for each in parent.children[index:] if not each.in_trash][:MOST_ITEMS]
    return paged(following, {}, "block", lambda each: _render(store, each))


def _upload(store: Store, upload_id: str) -> Upload:
    if upload_id not in store.uploads:
        raise Refusal(404, "object_not_found", f"No file upload has the ID {upload_id}.")
    return store.uploads[upload_id]


def _describe(store: Store, upload: Upload) -> Json:
    address = {"upload_url": f"{store.origin}/v1/file_uploads/{upload.id}/send"}
    return {
        "object": "file_upload",
        "id": upload.id,
        "created_time": store.time(),
        "created_by": {"id": store.bot, "type": "bot"},
        "last_edited_time": store.time(),
        "expiry_time": store.time(later=_HOUR),
        "status": "pending" if upload.content is None else "uploaded",
        "filename": upload.filename,
        "content_type": upload.content_type,
        "content_length": None if upload.content is None else len(upload.content),
        **store.trash_flags(is_trashed=False),
        **(address if upload.content is None else {}),
    }


@routes("POST", "/file_uploads")
def _announce(store: Store, request: Request) -> Json:
    body = request.json
    content_type = str(body.get("content_type", "application/octet-stream"))
    if not content_type.isascii() or not content_type.isprintable():
        raise invalid("content_type is not a media type.")
    upload = Upload(body.get("filename", "file"), content_type)
    store.uploads[upload.id] = upload
    return _describe(store, upload)


@routes("POST", "/file_uploads/*/send")
def _send(store: Store, request: Request, upload_id: str) -> Json:
    upload = _upload(store, upload_id)
    upload.content = request.parts["file"]
    return _describe(store, upload)

"""The stand-in's pages and images."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from uuid import uuid4

from deskcheck_kit.web.server import Refusal, Reply, Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_onenote import template
from deskcheck_onenote.stand_in import markup
from deskcheck_onenote.stand_in.library import Library

routes = Routes()

_MOST_BYTES, _MOST_PARTS = 4 << 20, 6


@cache
def _template_pages() -> list[tuple[str, str]]:
    return [markup.created(html.encode(), lambda _: None) for html in template.pages()]


def add_template(library: Library) -> None:
    """Give a user the section that a real one prepares by hand."""
    section = library.add(
        "sections", template.SECTION, library.add("notebooks", template.NOTEBOOK, None)
    )
    for (title, body), level in zip(_template_pages(), template.LEVELS, strict=True):
        library.add("pages", title, section, body, level)


def _keep(library: Library, parts: Mapping[str, bytes], source: str) -> str | None:
    """Store the part that an image names. One that names an address is never fetched."""
    if not source.startswith("name:"):
        return None
    resource = f"0-{uuid4().hex}!1-{uuid4().hex[:16]}"
    library.resources[resource] = parts[source.removeprefix("name:")]
    return f"{library.root}/resources/{resource}/$value"


@routes("GET", "/sections/*/pages")
def _list(library: Library, request: Request, section_id: str) -> Json:
    section = library.find(section_id, "sections")
    newest_first = [item for item in reversed(library.items.values()) if item.parent is section]
    return library.paged(newest_first, request)


@routes("POST", "/sections/*/pages")
def _create(library: Library, request: Request, section_id: str) -> Reply:
    section = library.find(section_id, "sections")
    is_form = request.headers.get("content-type", "").startswith("multipart/")
    parts = request.parts if is_form else {"Presentation": request.body}
    if len(request.body) > _MOST_BYTES or len(parts) > _MOST_PARTS:
        raise Refusal(413, "20008", f"A request holds at most 4 MB in {_MOST_PARTS} parts.")
    title, body = markup.created(parts["Presentation"], partial(_keep, library, parts))
    return Reply(201, library.describe(library.add("pages", title, section, body)))


@routes("GET", "/pages/*")
def _retrieve(library: Library, request: Request, page_id: str) -> Json:
    with_level = request.query.get("pagelevel") == "true"
    return library.describe(library.find(page_id, "pages"), with_level=with_level)


@routes("DELETE", "/pages/*")
def _delete(library: Library, _: Request, page_id: str) -> Reply:
    library.remove(library.find(page_id, "pages"))
    return Reply(204)


@routes("GET", "/pages/*/content")
def _content(library: Library, request: Request, page_id: str) -> Reply:
    page, with_ids = library.find(page_id, "pages"), request.query.get("includeIDs") == "true"
    html = markup.served(page.name, page.created, page.html, with_ids=with_ids)
    return Reply(200, html.encode(), {"Content-Type": "text/html; charset=utf-8"})


@routes("PATCH", "/pages/*/content")
def _edit(library: Library, request: Request, page_id: str) -> Reply:
    page = library.find(page_id, "pages")
    title, body = page.name, page.html
    if not (commands := request.json):
        raise Refusal(400, "20125", "The request has no commands.")
    for command in commands:
        if (command["target"], command["action"]) == ("title", "replace"):
            title = str(command["content"])
        else:
            body = markup.patched(body, command, partial(_keep, library, {}))
    page.name, page.html = title, body
    return Reply(204)


@routes("GET", "/resources/*/$value")
def _resource(library: Library, _: Request, resource_id: str) -> Reply:
    if resource_id not in library.resources:
        raise Refusal(404, "20102", "No resource has that id.")
    return Reply(200, library.resources[resource_id], {"Content-Type": "application/octet-stream"})

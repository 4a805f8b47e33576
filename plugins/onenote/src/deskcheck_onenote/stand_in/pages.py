"""The stand-in's pages and images."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache, partial
from uuid import uuid4

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Refusal, Reply, Request
from deskcheck_onenote import template
from deskcheck_onenote.stand_in import markup
from deskcheck_onenote.stand_in.library import Item, Library, routes

_MOST_BYTES, _MOST_PARTS = 4 << 20, 6


@cache
def _template_pages() -> list[tuple[str, str]]:
    return [markup.created(html.encode(), lambda _: None) for html in template.pages()]


def add_template(library: Library) -> None:
    """Give a user the section that a real one prepares by hand."""
    notebook = library.add("notebooks", template.NOTEBOOK, None)
    section = library.add("sections", template.SECTION, notebook)
    for (title, body), level in zip(_template_pages(), template.LEVELS, strict=True):
        library.add("pages", title, section, body, level)


def _keep(library: Library, parts: Mapping[str, bytes], source: str) -> str | None:
    """Store the part that an image names. One that names an address is never fetched."""
    if not source.startswith("name:"):
        return None
    resource = f"0-{uuid4().hex}!1-{uuid4().hex[:16]}"
    library.resources[resource] = parts[source.removeprefix("name:")]
    return f"{library.root}/resources/{resource}/$value"


@routes("GET", "/sections/*/pages", "sections")
def _list(section: Item, request: Request) -> Json:
    newest_first = reversed(section.library.items.values())
    return section.library.paged([each for each in newest_first if each.parent is section], request)


@routes("POST", "/sections/*/pages", "sections")
def _create(section: Item, request: Request) -> Reply:
    is_form = request.headers.get("content-type", "").startswith("multipart/")
    parts = request.parts if is_form else {"Presentation": request.body}
    if len(request.body) > _MOST_BYTES or len(parts) > _MOST_PARTS:
        raise Refusal(413, "20008", f"A request holds at most 4 MB in {_MOST_PARTS} parts.")
    title, body = markup.created(parts["Presentation"], partial(_keep, section.library, parts))
    return Reply(201, section.library.add("pages", title, section, body).describe())


@routes("DELETE", "/pages/*", "pages")
def _delete(page: Item) -> None:
    page.remove()


@routes("GET", "/pages/*/content", "pages")
def _content(page: Item, request: Request) -> Reply:
    with_ids = request.query.get("includeIDs") == "true"
    html = markup.served(page.name, page.created, page.html, with_ids=with_ids)
    return Reply(200, html.encode(), {"Content-Type": "text/html; charset=utf-8"})


@routes("PATCH", "/pages/*/content", "pages")
def _edit(page: Item, body: list[Json]) -> None:
    title, html = page.name, page.html
    if not body:
        raise Refusal(400, "20125", "The request has no commands.")
    for command in body:
        if (command["target"], command["action"]) == ("title", "replace"):
            title = str(command["content"])
        else:
            html = markup.patched(html, command, partial(_keep, page.library, {}))
    page.name, page.html = title, html


@routes("GET", "/resources/*/$value")
def _resource(library: Library, resource_id: str) -> Reply:
    if resource_id not in library.resources:
        raise Refusal(404, "20102", "No resource has that id.")
    return Reply(200, library.resources[resource_id], {"Content-Type": "application/octet-stream"})

"""The stand-in's notebooks, section groups and sections, and copying and moving."""

from __future__ import annotations

import re
from uuid import uuid4

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Refusal, Reply, Request
from deskcheck_onenote.stand_in.library import Item, Kind, Library, routes

_FORBIDDEN = re.compile(r"""[?*\\/:<>|&#'%~"]""")
_LONGEST_NAME = {"notebooks": 128, "sectionGroups": 50, "sections": 50}
_BY_NAME = re.compile(r"displayName eq '([^']*)'")
_LEVELS = (0, 1, 2)
_HELD: tuple[Kind, ...] = ("sections", "sectionGroups")


def _siblings(library: Library, kind: Kind, parent: Item | None) -> list[Item]:
    return [item for item in library.items.values() if (item.kind, item.parent) == (kind, parent)]


def _free_name(library: Library, kind: Kind, parent: Item | None, name: str) -> str:
    """Return a name, unless it is not allowed or is taken there."""
    if not 0 < len(name) <= _LONGEST_NAME[kind] or _FORBIDDEN.search(name):
        raise Refusal(400, "20115", "The name is empty or too long, or has a forbidden character.")
    if name.casefold() in (item.name.casefold() for item in _siblings(library, kind, parent)):
        raise Refusal(409, "20117", "Something with that name is already there.")
    return name


@routes("GET", "/notebooks")
def _list(
    library: Library, request: Request, kind: Kind = "notebooks", parent: Item | None = None
) -> Json:
    items = sorted(_siblings(library, kind, parent), key=lambda item: item.name)
    if "$filter" in request.query:
        if not (match := _BY_NAME.fullmatch(request.query["$filter"])):
            raise Refusal(400, "", "The stand-in filters only by displayName eq '...'.")
        items = [item for item in items if item.name == match[1]]
    return {"@odata.context": f"{library.context}/{kind}"} | library.paged(items, request)


@routes("POST", "/notebooks")
def _create(
    library: Library, request: Request, kind: Kind = "notebooks", parent: Item | None = None
) -> Reply:
    item = library.add(kind, _free_name(library, kind, parent, request.json["displayName"]), parent)
    return Reply(201, {"@odata.context": f"{library.context}/{kind}/$entity"} | item.describe())


@routes("GET", "/notebooks/*", "notebooks")
@routes("GET", "/sectionGroups/*", "sectionGroups")
@routes("GET", "/sections/*", "sections")
@routes("GET", "/pages/*", "pages")
def _retrieve(item: Item, request: Request) -> Json:
    return item.describe(request.query.get("pagelevel") == "true")


@routes("GET", "/notebooks/*/*", "notebooks")
@routes("GET", "/sectionGroups/*/*", "sectionGroups")
@routes("POST", "/notebooks/*/*", "notebooks")
@routes("POST", "/sectionGroups/*/*", "sectionGroups")
def _contents(parent: Item, collection: str, request: Request) -> Json | Reply:
    kind = _HELD[_HELD.index(collection)]
    return (_list if request.method == "GET" else _create)(parent.library, request, kind, parent)


@routes("PATCH", "/sections/*", "sections")
def _rename(section: Item, body: Json) -> None:
    section.name = _free_name(section.library, "sections", section.parent, body["displayName"])


@routes("POST", "/sections/*/copyToNotebook", "sections")
@routes("POST", "/sections/*/copyToSectionGroup", "sections")
def _copy_section(section: Item, body: Json, request: Request) -> Reply:
    parent = section.library.find(body["id"], "notebooks", "sectionGroups")
    name = _free_name(section.library, "sections", parent, body.get("renameAs", section.name))
    return _operation(section.copy(parent, name), request)


@routes("POST", "/pages/*/copyToSection", "pages")
def _copy_page(page: Item, body: Json, request: Request) -> Reply:
    copy = page.copy(page.library.find(body["id"], "sections"))
    copy.level = 0
    return _operation(copy, request)


def _operation(made: Item, request: Request) -> Reply:
    """Accept a copy with no body, and name an operation, which is complete when asked for."""
    owner, _, _ = request.path.partition("/onenote/")
    root, name = f"{made.library.origin}{owner}/onenote", f"copy-{uuid4()}"
    operation = {"id": name, "status": "Completed", "createdDateTime": made.created}
    result = {"resourceId": made.id, "resourceLocation": f"{root}/{made.kind}/{made.id}"}
    made.library.operations[name] = operation | result
    return Reply(202, headers={"Operation-Location": f"{root}/operations/{name}"})


@routes("GET", "/operations/*")
def _progress(library: Library, operation_id: str) -> Json:
    if operation_id not in library.operations:
        raise Refusal(404, "20102", "No operation has that id.")
    return library.operations[operation_id]


@routes("POST", "/app/sections/*/move", "sections")
def _move_section(section: Item, body: Json) -> Json:
    """Move a section `to` a group or its notebook. It keeps its id only within one notebook."""
    parent = section.library.find(body["to"], "notebooks", "sectionGroups")
    _free_name(section.library, "sections", parent, section.name)
    if parent.notebook is not section.notebook:
        return _remade(section, parent).describe()
    (section.parent or parent).children.remove(section)
    section.parent = parent
    parent.children.append(section)
    return section.describe()


def _remade(item: Item, parent: Item) -> Item:
    copy = item.copy(parent)
    item.remove()
    return copy


@routes("DELETE", "/app/sections/*", "sections", "sectionGroups")
@routes("DELETE", "/app/notebooks/*", "notebooks")
def _delete(item: Item, request: Request) -> None:
    item.remove(for_good=request.query.get("for_good") == "true")


@routes("POST", "/app/sections/*/lock", "sections")
def _lock(section: Item) -> None:
    section.is_locked = True


@routes("POST", "/app/pages/*/move", "pages")
def _move_page(page: Item, body: Json) -> Json:
    """Move a page `to` the end of a section, or `after` a page, at a `level`. Each is optional."""
    find, level = page.library.find, body.get("level", page.level)
    anchor = find(body["after"], "pages") if "after" in body else None
    section = find(body["to"], "sections") if "to" in body else (anchor or page).parent
    is_astray = anchor and (anchor is page or anchor.parent is not section)
    if section is None or level not in _LEVELS or is_astray:
        raise Refusal(400, "", "level must be 0, 1 or 2, and after another page of that section.")
    if section is not page.parent:
        page = _remade(page, section)
    if anchor or "to" in body:
        pages = section.children
        pages.remove(page)
        pages.insert(pages.index(anchor) + 1 if anchor else len(pages), page)
    page.level = level
    return page.describe(with_level=True)

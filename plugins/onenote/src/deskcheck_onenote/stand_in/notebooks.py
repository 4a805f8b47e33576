"""The stand-in's notebooks, section groups and sections, and copying."""

from __future__ import annotations

import re
from uuid import uuid4

from deskcheck_kit.web.server import Refusal, Reply, Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_onenote.stand_in.library import Item, Kind, Library

routes = Routes()

_FORBIDDEN = re.compile(r"""[?*\\/:<>|&#'%~"]""")
_LONGEST_NAME = {"notebooks": 128, "sectionGroups": 50, "sections": 50}
_BY_NAME = re.compile(r"displayName eq '([^']*)'")
_HOLDERS: tuple[Kind, ...] = ("notebooks", "sectionGroups")
_HELD: tuple[Kind, ...] = ("sections", "sectionGroups")


def _siblings(library: Library, kind: Kind, parent: Item | None) -> list[Item]:
    return [item for item in library.items.values() if (item.kind, item.parent) == (kind, parent)]


def free_name(library: Library, kind: Kind, parent: Item | None, name: str) -> str:
    """Return a name, unless it is not allowed or is taken there."""
    if not 0 < len(name) <= _LONGEST_NAME[kind] or _FORBIDDEN.search(name):
        raise Refusal(400, "20115", "The name is empty or too long, or has a forbidden character.")
    if name.casefold() in (item.name.casefold() for item in _siblings(library, kind, parent)):
        raise Refusal(409, "20117", "Something with that name is already there.")
    return name


def _list(library: Library, request: Request, kind: Kind, parent: Item | None) -> Json:
    items = sorted(_siblings(library, kind, parent), key=lambda item: item.name)
    if "$filter" in request.query:
        if not (match := _BY_NAME.fullmatch(request.query["$filter"])):
            raise Refusal(400, "", "The stand-in filters only by displayName eq '...'.")
        items = [item for item in items if item.name == match[1]]
    return {"@odata.context": f"{library.context}/{kind}"} | library.paged(items, request)


def _create(library: Library, request: Request, kind: Kind, parent: Item | None) -> Reply:
    name = free_name(library, kind, parent, request.json["displayName"])
    context = {"@odata.context": f"{library.context}/{kind}/$entity"}
    return Reply(201, context | library.describe(library.add(kind, name, parent)))


def _operation(library: Library, made: Item) -> Reply:
    """Report a copy as Graph does: as an operation, which is complete when next asked for."""
    operation = {"id": f"copy-{uuid4()}", "status": "NotStarted", "createdDateTime": library.time()}
    result = {"resourceId": made.id, "resourceLocation": f"{library.root}/{made.kind}/{made.id}"}
    library.operations[operation["id"]] = operation | result | {"status": "Completed"}
    return Reply(
        202, operation, {"Operation-Location": f"{library.root}/operations/{operation['id']}"}
    )


@routes("GET", "/notebooks")
def _notebooks(library: Library, request: Request) -> Json:
    return _list(library, request, "notebooks", None)


@routes("POST", "/notebooks")
def _create_notebook(library: Library, request: Request) -> Reply:
    return _create(library, request, "notebooks", None)


@routes("GET", "/notebooks/*")
@routes("GET", "/sectionGroups/*")
@routes("GET", "/sections/*")
def _retrieve(library: Library, _: Request, item_id: str) -> Json:
    return library.describe(library.find(item_id, "notebooks", *_HELD))


@routes("GET", "/notebooks/*/*")
@routes("GET", "/sectionGroups/*/*")
@routes("POST", "/notebooks/*/*")
@routes("POST", "/sectionGroups/*/*")
def _contents(library: Library, request: Request, holder: str, collection: str) -> Json | Reply:
    kind, parent = _HELD[_HELD.index(collection)], library.find(holder, *_HOLDERS)
    return (_list if request.method == "GET" else _create)(library, request, kind, parent)


@routes("PATCH", "/sections/*")
def _rename(library: Library, request: Request, section_id: str) -> Reply:
    section = library.find(section_id, "sections")
    section.name = free_name(library, "sections", section.parent, request.json["displayName"])
    return Reply(204)


@routes("POST", "/sections/*/copyToNotebook")
@routes("POST", "/sections/*/copyToSectionGroup")
def _copy_section(library: Library, request: Request, section_id: str) -> Reply:
    section, body = library.find(section_id, "sections"), request.json
    parent = library.find(body["id"], *_HOLDERS)
    name = free_name(library, "sections", parent, body.get("renameAs", section.name))
    return _operation(library, library.copy(section, parent, name))


@routes("POST", "/pages/*/copyToSection")
def _copy_page(library: Library, request: Request, page_id: str) -> Reply:
    copy = library.copy(
        library.find(page_id, "pages"), library.find(request.json["id"], "sections")
    )
    copy.level = 0
    return _operation(library, copy)


@routes("GET", "/operations/*")
def _progress(library: Library, _: Request, operation_id: str) -> Json:
    if operation_id not in library.operations:
        raise Refusal(404, "20102", "No operation has that id.")
    return library.operations[operation_id]

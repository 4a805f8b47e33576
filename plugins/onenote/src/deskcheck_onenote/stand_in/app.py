"""What OneNote's apps can do and Graph cannot, with the same effect on ids."""

from __future__ import annotations

from deskcheck_kit.web.server import Refusal, Reply, Request, Routes
from deskcheck_kit.web.tape import Json
from deskcheck_onenote.stand_in.library import Library
from deskcheck_onenote.stand_in.notebooks import free_name

routes = Routes()

_LEVELS = (0, 1, 2)


@routes("POST", "/app/sections/*/move")
def _move_section(library: Library, request: Request, section_id: str) -> Json:
    """Move a section `to` a group or its notebook. It keeps its id only within one notebook."""
    section = library.find(section_id, "sections")
    parent = library.find(request.json["to"], "notebooks", "sectionGroups")
    free_name(library, "sections", parent, section.name)
    if parent.notebook is not section.notebook:
        copy = library.copy(section, parent)
        library.remove(section)
        return library.describe(copy)
    (section.parent or parent).children.remove(section)
    section.parent = parent
    parent.children.append(section)
    return library.describe(section)


@routes("DELETE", "/app/sections/*")
@routes("DELETE", "/app/notebooks/*")
def _delete(library: Library, request: Request, item_id: str) -> Reply:
    item = library.find(item_id, "notebooks", "sections", "sectionGroups")
    library.remove(item, for_good=request.query.get("for_good") == "true")
    return Reply(204)


@routes("POST", "/app/sections/*/lock")
def _lock_section(library: Library, _: Request, section_id: str) -> Reply:
    library.find(section_id, "sections").is_locked = True
    return Reply(204)


@routes("POST", "/app/pages/*/move")
def _move_page(library: Library, request: Request, page_id: str) -> Json:
    """Move a page `to` the end of a section, or `after` a page, at a `level`. Each is optional."""
    page, body = library.find(page_id, "pages"), request.json
    anchor = library.find(body["after"], "pages") if "after" in body else None
    section = library.find(body["to"], "sections") if "to" in body else (anchor or page).parent
    level = body.get("level", page.level)
    if (
        section is None
        or level not in _LEVELS
        or anchor is page
        or (anchor and anchor.parent is not section)
    ):
        raise Refusal(400, "", "level must be 0, 1 or 2, and after another page of that section.")
    if section is not page.parent:
        original, page = page, library.copy(page, section)
        library.remove(original)
    if anchor or "to" in body:
        section.children.remove(page)
        section.children.insert(
            section.children.index(anchor) + 1 if anchor else len(section.children), page
        )
    page.level = level
    return library.describe(page, with_level=True)

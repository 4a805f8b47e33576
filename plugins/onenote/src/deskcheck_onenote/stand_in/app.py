"""What OneNote's apps can do and Graph cannot, with the same effect on ids."""

from __future__ import annotations

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Refusal, Request
from deskcheck_onenote.stand_in.library import Item, routes
from deskcheck_onenote.stand_in.notebooks import free_name

_LEVELS = (0, 1, 2)


@routes("POST", "/app/sections/*/move", "sections")
def _move_section(section: Item, body: Json) -> Json:
    """Move a section `to` a group or its notebook. It keeps its id only within one notebook."""
    parent = section.library.find(body["to"], "notebooks", "sectionGroups")
    free_name(section.library, "sections", parent, section.name)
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

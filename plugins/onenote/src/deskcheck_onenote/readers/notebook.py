"""Walking a notebook. The account-wide lists of sections and pages can fail, so none is used."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator

from msgspec import Struct

from deskcheck import Unavailable, limits
from deskcheck_kit.web import Json
from deskcheck_kit.web.tape import Ask, Reader, Unsettled
from deskcheck_onenote.readers import paging
from deskcheck_onenote.readers.content import read_content
from deskcheck_onenote.readers.model import Notebook, Page, Section
from deskcheck_onenote.readers.paging import DELETED, WITHHELD, NotShown, error_code, path_of

# OneNote allows 400 requests an hour, in which a setup and two readings must fit.
_ONE_READING = limits.Limit(150, "requests")
_RECYCLE_BIN = "OneNote_RecycleBin"
_NOTEBOOKS = "notebooks?$top=1"
_OWNER = re.compile(r"#(\w+\('(?!me')[^']+'\))/onenote")
_ENVELOPE = {"value", "@odata.nextLink", "error", "code"}
_KEPT = _ENVELOPE | {"id", "displayName", "title", "level", "order"}


class Survey(Struct, frozen=True):
    """Which notebook to read, and what was known of it at the start.

    Attributes:
        notebook: Its id.
        site: The SharePoint site that has it, if one does.
        owner: Whose notebooks it was made among, as `owner_of` gives that.
        seen: The ids of the sections and pages that were read at the start.
    """

    notebook: str
    site: str = ""
    owner: str = ""
    seen: tuple[str, ...] = ()

    def has_lost(self, item: str, code: str) -> bool:
        """Whether an error means that something is out of reach, and not still on its way."""
        return code in {DELETED, *WITHHELD} or item in self.seen


def owner_of(reply: Json) -> str:
    """Return a digest of the user or site that a reply is about. Not every reply says."""
    found = _OWNER.search(reply.get("@odata.context", ""))
    return hashlib.sha256(found[1].casefold().encode()).hexdigest() if found else ""


def _notebook(ask: Ask, survey: Survey) -> Notebook:
    """Read all of a notebook. One that was deleted or taken from its owner is empty."""
    path = path_of("notebooks", survey.notebook)
    if code := error_code(notebook := ask(path)):
        if code == DELETED or (survey.owner and ask(_NOTEBOOKS)["owner"] == survey.owner):
            return Notebook("", (), ())
        raise Unavailable("the task's notebook cannot be found: use the account that set it up")
    contents = list(outline(ask, path))
    sections = [
        Section(each["id"], each["displayName"], groups, pages)
        for groups, entries in contents
        for each in sorted(entries, key=lambda entry: entry["id"])
        if (pages := _section(ask, survey, each)) is not None
    ]
    groups = tuple(groups for groups, _ in contents if groups)
    return Notebook(notebook["displayName"], groups, tuple(sections))


def _excerpt(_: Survey, path: str, reply: bytes) -> object:
    """Keep only the fields that are read, and so no author or link."""
    if path == _NOTEBOOKS:
        return {"owner": owner_of(json.loads(reply))}
    return json.loads(reply, object_pairs_hook=lambda pairs: {k: v for k, v in pairs if k in _KEPT})


def outline(
    ask: Ask, path: str, groups: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], list[Json]]]:
    """Yield the sections of a notebook, and then of each section group, with the groups' names."""
    limits.NESTING.check(len(groups), "the nesting of section groups")
    try:
        sections = paging.listed(ask, f"{path}/sections")
        inner = paging.listed(ask, f"{path}/sectionGroups")
    except NotShown as refusal:
        if refusal.code in {DELETED, *WITHHELD}:
            return
        raise
    yield groups, sections
    for group in sorted(inner, key=lambda entry: entry["id"]):
        if (name := group["displayName"]) != _RECYCLE_BIN:
            yield from outline(ask, path_of("sectionGroups", group["id"]), (*groups, name))


def _section(ask: Ask, survey: Survey, section: Json) -> tuple[Page, ...] | None:
    """Return a listed section's pages: none if it is locked, and None if it is gone."""
    try:
        return _pages(ask, survey, section)
    except NotShown as refusal:
        if not survey.has_lost(section["id"], refusal.code):
            raise
        return () if refusal.code in WITHHELD else None


def _pages(ask: Ask, survey: Survey, section: Json) -> tuple[Page, ...]:
    pages: list[Page] = []
    for entry in paging.pages_of(ask, section["id"]):
        html = ask(path_of("pages", entry["id"], "content"))
        if not (code := error_code(html)):
            content = read_content(html)
            title, level = entry["title"] or content.title, entry["level"]
            parent = next((above.title for above in reversed(pages) if above.level < level), None)
            pages.append(Page(entry["id"], title, section["displayName"], level, parent, content))
        elif not survey.has_lost(entry["id"], code):
            doubt = f"the page {entry['title']!r} is listed without its content"
            raise Unsettled(doubt, retry=True)
    return tuple(pages)


READER = Reader("OneNote", Survey, _notebook, _excerpt, _ONE_READING)

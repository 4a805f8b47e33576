"""Walking a notebook. The account-wide lists of sections and pages can fail, so none is used."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import Unavailable, limits
from deskcheck_kit.web.tape import Ask, Fetch, Json, Tape, Unsettled, understood
from deskcheck_onenote.readers.content import read_content
from deskcheck_onenote.readers.model import Notebook, Page, Section
from deskcheck_onenote.readers.paging import (
    DELETED,
    WITHHELD,
    NotShown,
    error_code,
    listed,
    pages_of,
    path_of,
)

# OneNote allows 400 requests an hour, in which a setup and two readings must fit.
_ONE_READING = limits.Limit(150, "requests")
_RECYCLE_BIN = "OneNote_RecycleBin"
_NOTEBOOKS = "notebooks?$top=1"
_OWNER = re.compile(r"#(\w+\('(?!me')[^']+'\))/onenote")
_FIELDS = {
    "value",
    "@odata.nextLink",
    "id",
    "displayName",
    "title",
    "level",
    "order",
    "error",
    "code",
}


class Survey(Struct, frozen=True):
    """What to read.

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


def read_tape(data: bytes) -> Notebook:
    """Read a notebook from recorded replies."""
    with understood("OneNote"):
        tape = msgspec.json.decode(data, type=Tape[Survey])
    return tape.play(read_notebook)


def read_notebook(ask: Ask, survey: Survey) -> Notebook:
    """Read all of a notebook. One that was deleted or taken from its owner is empty."""
    requests = limits.Budget(_ONE_READING, "reading the notebook")

    def counted(path: str) -> Any:
        requests.spend()
        return ask(path)

    path = path_of("notebooks", survey.notebook)
    if code := error_code(notebook := counted(path)):
        if code == DELETED or (survey.owner and counted(_NOTEBOOKS)["owner"] == survey.owner):
            return Notebook("", (), ())
        raise Unavailable("the task's notebook cannot be found: use the account that set it up")
    contents = list(outline(counted, path))
    sections = [
        Section(each["id"], each["displayName"], groups, pages)
        for groups, entries in contents
        for each in sorted(entries, key=lambda entry: entry["id"])
        if (pages := _section(counted, survey, each)) is not None
    ]
    groups = tuple(groups for groups, _ in contents if groups)
    return Notebook(notebook["displayName"], groups, tuple(sections))


def excerpt_reply(fetch: Fetch, path: str) -> bytes:
    """Fetch a reply with only the fields that are read, and so without its authors and links."""

    def reduced(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: reduced(each) for key, each in value.items() if key in _FIELDS}
        return list(map(reduced, value)) if isinstance(value, list) else value

    reply = msgspec.json.decode(fetch(path))
    return msgspec.json.encode({"owner": owner_of(reply)} if path == _NOTEBOOKS else reduced(reply))


def outline(
    ask: Ask, path: str, groups: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], list[Json]]]:
    """Yield the sections of a notebook, and then of each section group, with the groups' names."""
    limits.NESTING.check(len(groups), "the nesting of section groups")
    try:
        sections, inner = listed(ask, f"{path}/sections"), listed(ask, f"{path}/sectionGroups")
    except NotShown as refusal:
        if refusal.code in {DELETED, *WITHHELD}:
            return
        raise
    yield groups, sections
    for group in sorted(inner, key=lambda entry: entry["id"]):
        if (name := group["displayName"]) != _RECYCLE_BIN:
            yield from outline(ask, path_of("sectionGroups", group["id"]), (*groups, name))


def parents(levels: Sequence[int]) -> list[int | None]:
    """Give the index of each page's parent: the nearest page above that is indented less."""
    found: list[int | None] = []
    above: list[int] = []
    for index, level in enumerate(levels):
        while above and levels[above[-1]] >= level:
            above.pop()
        found.append(above[-1] if above else None)
        above.append(index)
    return found


def _section(ask: Ask, survey: Survey, section: Json) -> tuple[Page, ...] | None:
    """Return a listed section's pages: none if it is locked, and None if it is gone."""
    try:
        return tuple(_pages(ask, survey, section))
    except NotShown as refusal:
        if not survey.has_lost(section["id"], refusal.code):
            raise
        return () if refusal.code in WITHHELD else None


def _pages(ask: Ask, survey: Survey, section: Json) -> Iterator[Page]:
    entries, contents = [], []
    for entry in pages_of(ask, section["id"]):
        html = ask(path_of("pages", entry["id"], "content"))
        if (code := error_code(html)) and survey.has_lost(entry["id"], code):
            continue
        if code:
            raise Unsettled(
                f"the page {entry['title']!r} is listed without its content", retry=True
            )
        entries.append(entry)
        contents.append(read_content(html))
    titles = [e["title"] or content.title for e, content in zip(entries, contents, strict=True)]
    for index, parent in enumerate(parents([entry["level"] for entry in entries])):
        yield Page(
            id=entries[index]["id"],
            title=titles[index],
            section=section["displayName"],
            level=entries[index]["level"],
            parent=None if parent is None else titles[parent],
            content=contents[index],
        )

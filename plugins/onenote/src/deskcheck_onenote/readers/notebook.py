"""Walking a notebook. The account-wide lists of sections and pages can fail, so none is used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import OverLimit, Unavailable
from deskcheck_notion.web.tape import Ask, Json, Tape, Unsettled, understood
from deskcheck_onenote.readers.content import read_content
from deskcheck_onenote.readers.model import Notebook, Page, Section
from deskcheck_onenote.readers.paging import error_code, listed, pages_of, path_of

MAX_REQUESTS = 150
"""For one reading. Two of them and a setup fit in the 400 that OneNote allows an hour."""

_RECYCLE_BIN = "OneNote_RecycleBin"
_DELETED = "20113"


class Survey(Struct, frozen=True):
    """Which notebook to read, and the SharePoint site that has it, if one does."""

    notebook: str
    site: str = ""


def read_tape(data: bytes) -> Notebook:
    """Read a notebook from recorded replies."""
    with understood("OneNote"):
        tape = msgspec.json.decode(data, type=Tape[Survey])
    return read_notebook(tape.ask, tape.survey)


def read_notebook(ask: Ask, survey: Survey) -> Notebook:
    """Read all of a notebook."""
    allowance = iter(range(MAX_REQUESTS))

    def bounded(path: str) -> Any:
        if next(allowance, None) is None:
            raise OverLimit(f"reading the notebook takes more than {MAX_REQUESTS} requests")
        return ask(path)

    with understood("OneNote"):
        path = path_of("notebooks", survey.notebook)
        if error_code(notebook := bounded(path)):
            raise Unavailable(
                "the task's notebook cannot be found: use the account that set it up, and if the "
                "notebook was deleted, restore it from the recycle bin"
            )
        contents = list(outline(bounded, path))
        sections = [
            Section(each["id"], each["displayName"], groups, tuple(_pages(bounded, each)))
            for groups, entries in contents
            for each in sorted(entries, key=lambda entry: entry["id"])
        ]
        groups = tuple(groups for groups, _ in contents if groups)
        return Notebook(notebook["displayName"], groups, tuple(sections))


def outline(
    ask: Ask, path: str, groups: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], list[Json]]]:
    """Yield the sections of a notebook, and then of each section group, with the groups' names."""
    yield groups, listed(ask, f"{path}/sections")
    for group in sorted(listed(ask, f"{path}/sectionGroups"), key=lambda entry: entry["id"]):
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


def _pages(ask: Ask, section: Json) -> Iterator[Page]:
    entries, contents = [], []
    for entry in pages_of(ask, section["id"]):
        html = ask(path_of("pages", entry["id"], "content"))
        if (code := error_code(html)) == _DELETED:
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

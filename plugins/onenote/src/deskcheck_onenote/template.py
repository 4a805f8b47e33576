"""A section with subpages, which a person prepares once because Graph can only copy them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import quote

from deskcheck import Machine, UsageError, needs
from deskcheck_onenote import drafts
from deskcheck_onenote.access import connect, has_credentials
from deskcheck_onenote.readers.paging import listed, pages_of, path_of

if TYPE_CHECKING:
    from deskcheck_onenote.client import Graph

NOTEBOOK = "deskcheck template"
SECTION = "Nested"
LEVELS = (0, 1, 1, 0, 0, 1, 2, 0, 0, 1) * 4
INDENTING = (
    f'In OneNote, open the section "{SECTION}" of the notebook "{NOTEBOOK}". Indent each page '
    'titled "subpage" once and each "sub-subpage" twice, keep their order, and let it sync.'
)

_NAMES = ("page", "subpage", "sub-subpage")


def pages() -> list[str]:
    """Return the HTML of its pages, whose titles say how far to indent them."""
    body = drafts.paragraph("This page is part of the operations handbook.")
    return [drafts.document(f"{n:02} {_NAMES[level]}", body) for n, level in enumerate(LEVELS, 1)]


def create(graph: Graph) -> None:
    """Make the notebook and its pages, or those that an interrupted run left out."""
    notebook = _notebook(graph) or graph.create("notebooks", NOTEBOOK)["id"]
    sections = path_of("notebooks", notebook, "sections")
    section = _section(graph, notebook) or graph.create(sections, SECTION)["id"]
    if (present := len(pages_of(graph.ask, section))) > len(LEVELS):
        raise UsageError(f'"{SECTION}" has {present} pages: delete all but its first {len(LEVELS)}')
    for html in pages()[present:]:
        graph.add_page(section, html)


def prepared(graph: Graph) -> str | None:
    """Return the section's id, if it is there and is indented as it should be."""
    notebook = _notebook(graph)
    if not (section := notebook and _section(graph, notebook)):
        return None
    levels = tuple(page["level"] for page in pages_of(graph.ask, section))
    return section if levels == LEVELS else None


def _notebook(graph: Graph) -> str | None:
    found = listed(graph.ask, "notebooks?$filter=" + quote(f"displayName eq '{NOTEBOOK}'"))
    return found[0]["id"] if found else None


def _section(graph: Graph, notebook: str) -> str | None:
    sections = listed(graph.ask, path_of("notebooks", notebook, "sections"))
    return next((each["id"] for each in sections if each["displayName"] == SECTION), None)


def _is_prepared(_: Machine) -> bool | None:
    if not has_credentials():
        return None
    with connect() as graph:
        return prepared(graph) is not None


NEED = needs.Need(
    "a template section with subpages",
    f"Run `deskcheck onenote template`. {INDENTING}",
    _is_prepared,
)

"""A section with subpages, which a person prepares once because Graph can only copy them."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import quote

from deskcheck import UsageError, needs
from deskcheck_kit.web import Json
from deskcheck_onenote import drafts
from deskcheck_onenote.access import ONENOTE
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
    section = section_named(graph, notebook, SECTION) or graph.create(sections, SECTION)["id"]
    if (present := len(pages_of(graph.ask, section))) > len(LEVELS):
        raise UsageError(f'"{SECTION}" has {present} pages: delete all but its first {len(LEVELS)}')
    for html in pages()[present:]:
        graph.add_page(section, html)


def prepared(graph: Graph) -> str | None:
    """Return the section's id, if it is there and is indented as it should be."""
    notebook = _notebook(graph)
    section = notebook and section_named(graph, notebook, SECTION)
    return section if section and is_indented(pages_of(graph.ask, section)) else None


def is_indented(listing: list[Json]) -> bool:
    """Whether a section's pages have the template's levels."""
    return tuple(page["level"] for page in listing) == LEVELS


def _notebook(graph: Graph) -> str | None:
    found = listed(graph.ask, "notebooks?$filter=" + quote(f"displayName eq '{NOTEBOOK}'"))
    return found[0]["id"] if found else None


def section_named(graph: Graph, notebook: str, name: str) -> str | None:
    """Return the id of a notebook's section, if it is there."""
    sections = listed(graph.ask, path_of("notebooks", notebook, "sections"))
    return next((each["id"] for each in sections if each["displayName"] == name), None)


NEED = needs.Need(
    "a template section with subpages",
    f"Run `deskcheck onenote template`. {INDENTING}",
    ONENOTE.probe(lambda graph: prepared(graph) is not None),
)

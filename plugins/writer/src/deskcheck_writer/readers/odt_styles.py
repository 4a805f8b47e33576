"""OpenDocument's styles, resolved to how text and pages look (ODF 1.3, part 3, chapter 16)."""

from __future__ import annotations

from collections.abc import Sequence

from lxml.etree import _Element

from deskcheck import limits
from deskcheck_writer.readers.looks import PAPER, Look
from deskcheck_writer.readers.odt_properties import PAGE_DETAILS, applied, declared, details, fill

DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"


class Styles:
    """The styles that one part of a document can name.

    Args:
        shared: The root that holds the named styles.
        part: The root whose automatic styles apply.
    """

    def __init__(self, shared: _Element, part: _Element) -> None:
        self._shared = shared
        self._named = _by_name(shared.findall(f"{OFFICE}styles/*"))
        self._automatic = _by_name(part.findall(f"{OFFICE}automatic-styles/*"))
        self._fonts = {
            face.get(f"{STYLE}name", "").lower(): face.get(f"{_SVG}font-family", "").lower()
            for root in (shared, part)
            for face in root.iterfind(f"{OFFICE}font-face-decls/*")
        }
        defaults = f"{OFFICE}styles/{STYLE}default-style[@{STYLE}family='paragraph']"
        self._default = self._applied(shared.findall(defaults), Look())

    def paragraph(self, name: str) -> tuple[str, Look, Look]:
        """Return a paragraph's named style, that style's look, and the paragraph's own."""
        chain = self._chain("paragraph", name)
        direct = chain[-1:] if ("paragraph", name) in self._automatic else []
        if direct:
            name = chain.pop().get(f"{STYLE}parent-style-name", "")
        base = self._applied(chain, self._default)
        shown = chain[-1].get(f"{STYLE}display-name") if chain else None
        return shown or name.replace("_20_", " ") or "Standard", base, self._applied(direct, base)

    def span(self, name: str, outer: Look) -> Look:
        """Return the look of text in a character style."""
        return self._applied(self._chain("text", name), outer)

    def area(self, family: str, name: str) -> dict[str, str]:
        """Return the properties of a table, a row, a cell, a section or a drawing."""
        return declared(self._chain(family, name), family)

    def page_style(self, family: str, name: str) -> str | None:
        """Return the page style that a paragraph or a table starts, if it starts one."""
        names = (each.get(f"{STYLE}master-page-name") for each in self._chain(family, name))
        return [None, *(each for each in names if each is not None)][-1]

    def page(self, master: _Element) -> tuple[tuple[str, ...], str]:
        """Describe a page style, in phrases such as `page-width 210mm`, and give its colour."""
        layouts = self._chain("", master.get(f"{STYLE}page-layout-name", ""))
        properties = declared(layouts, "page-layout")
        backdrop = self.area("drawing-page", master.get(f"{DRAW}style-name", ""))
        ground = fill(backdrop) or fill(properties) or PAPER
        found = details(properties, PAGE_DETAILS) | {"on": "" if ground == PAPER else ground}
        for numbering in self._shared.iterfind(f"{OFFICE}styles/{TEXT}linenumbering-configuration"):
            found["lines"] = "" if numbering.get(f"{TEXT}number-lines") == "false" else "numbered"
        return tuple(f"{name} {value}" for name, value in found.items() if value), ground

    def _chain(self, family: str, name: str) -> list[_Element]:
        """Return a style's ancestors, and then itself."""
        chain: list[_Element] = []
        style = self._automatic.get((family, name), self._named.get((family, name)))
        while style is not None:
            chain.insert(0, style)
            limits.NESTING.check(len(chain), "a style's line of parents")
            style = self._named.get((family, style.get(f"{STYLE}parent-style-name", "")))
        return chain

    def _applied(self, styles: Sequence[_Element], look: Look) -> Look:
        for style in styles:
            look = applied(style, look, self._fonts)
        return look


def _by_name(styles: Sequence[_Element]) -> dict[tuple[str, str], _Element]:
    """Index styles by family and name. A page layout has no family."""
    return {
        (style.get(f"{STYLE}family", ""), style.get(f"{STYLE}name", "")): style
        for style in styles
        if style.tag in {f"{STYLE}style", f"{STYLE}page-layout"}
    }

"""Reading a page's HTML, as `GET /pages/{id}/content` gives it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from deskcheck import limits
from deskcheck.reading import parsing
from deskcheck_onenote.readers.looks import Look
from deskcheck_onenote.readers.model import Content, Image, Line

if TYPE_CHECKING:
    from lxml import etree

_BLOCKS = {"p", "li", "ul", "ol", "div", "table", "tr", "td", "th", *(f"h{n}" for n in range(1, 7))}
_UNSEEN = {"title", "meta", "style", "script"}
_RESOURCE = re.compile(r"/resources/([^/?]+)/(?:\$|%24)value")
_OFFSET = re.compile(r"(?<![\w-])(top|left) *: *(-?[0-9]{1,9})")

_Table = list[list[list[str]]]
"""The lines of each cell of each row."""


def read_content(html: str) -> Content:
    """Read a page's lines with their tags, its tables and its images."""
    from lxml import etree

    data = html.encode(errors="replace")
    limits.TEXT_SIZE.check(len(data), "a page's HTML")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    with parsing("HTML"):
        root = etree.fromstring(data or b" ", parser)
    reader = _Reader()
    if root is not None:
        # The parser drops what lies deeper than a limit of its own, which this one is below.
        if root.xpath("/*" * (limits.NESTING.most + 2)):
            raise limits.NESTING.passed("a page's HTML")
        reader.read(root, Look(), in_box=False)
        reader.end_line()
    # OneNote lists a page's boxes as they were made, not as they are placed.
    found = [thing for _, thing in sorted(reader.found, key=lambda each: each[0])]
    tables = [table for table in found if isinstance(table, list)]
    return Content(
        title=reader.title,
        lines=tuple(line for line in found if isinstance(line, Line)),
        tables=tuple(tuple(tuple(map(" ".join, row)) for row in table) for table in tables),
        images=tuple(image for image in found if isinstance(image, Image)),
        unseen=tuple(reader.unseen),
    )


class _Reader:
    def __init__(self) -> None:
        self.title = ""
        self.found: list[tuple[tuple[int, int], Line | Image | _Table]] = []
        self.unseen: list[str] = []
        self._box = (0, 0)  # its top and its left
        self._unseen: list[str] = []
        self._tables: list[_Table] = []
        self._text: list[str] = []
        self._tags: list[str] = []

    def read(self, element: etree._Element, look: Look, *, in_box: bool) -> None:
        """Read an element and all that it holds."""
        tag = element.tag
        if tag == "title":
            self.title = " ".join((element.text or "").split())
        if tag in _UNSEEN:
            return
        self._open(element, in_box=in_box)
        look = look.inside(str(tag), dict(element.items())) if element.attrib else look
        self._write(element.text or "", look)
        for child in element:
            self.read(child, look, in_box=in_box or tag == "div")
            self._write(child.tail or "", look)
        if tag in _BLOCKS:
            self.end_line()
            self._tags = []
        if tag == "table":
            self._tables.pop()

    def end_line(self) -> None:
        """Finish a line. With no text yet, a list item's tags wait for its first paragraph."""
        if unseen := " ".join("".join(self._unseen).split()):
            self.unseen.append(unseen)
        self._unseen = []
        text, self._text = " ".join("".join(self._text).split()), []
        if not text:
            return
        tags, self._tags = tuple(dict.fromkeys(self._tags)), []
        self.found.append((self._box, Line(text, tags, bool(self._tables))))
        if self._tables and self._tables[-1] and (row := self._tables[-1][-1]):
            row[-1].append(text)

    def _write(self, text: str, look: Look) -> None:
        if not text.strip():
            self._unseen.append(text)
        (self._text if not text.strip() or look.is_legible else self._unseen).append(text)

    def _open(self, element: etree._Element, *, in_box: bool) -> None:
        tag, style = element.tag, element.get("style", "")
        tags = [*filter(None, map(str.strip, element.get("data-tag", "").split(",")))]
        if tag in _BLOCKS or tag == "br":
            self.end_line()
        if not in_box and tag in {"div", "img"} and "absolute" in style:
            offsets = dict(_OFFSET.findall(style))
            self._box = int(offsets.get("top", 0)), int(offsets.get("left", 0))
        if tag == "img":
            source = _RESOURCE.search(element.get("data-fullres-src") or element.get("src", ""))
            resource = unquote(source[1]) if source else None
            self.found.append((self._box, Image(resource, element.get("alt", ""), tuple(tags))))
            return
        if tag in {"ul", "ol"}:
            self._tags = []
        elif tag == "table":
            self._tables.append([])
            self.found.append((self._box, self._tables[-1]))
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif tag in {"td", "th"} and self._tables and self._tables[-1]:
            self._tables[-1][-1].append([])
        self._tags += tags

"""Reading a page's HTML, as `GET /pages/{id}/content` gives it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import unquote

from deskcheck import OverLimit
from deskcheck.reading import parsing
from deskcheck_onenote.readers.model import Content, Image, Line

MAX_CHARACTERS = 2_000_000

_BLOCKS = {"p", "li", "ul", "ol", "div", "table", "tr", "td", "th", *(f"h{n}" for n in range(1, 7))}
_RESOURCE = re.compile(r"/resources/([^/?]+)/(?:\$|%24)value")
_OFFSET = re.compile(r"(?<![\w-])(top|left) *: *(-?[0-9]{1,9})")

Attributes = list[tuple[str, str | None]]


@dataclass
class _Outline:
    """A box on the page. OneNote lists boxes as they were made, not as they are placed."""

    position: tuple[int, int] = (0, 0)
    lines: list[Line] = field(default_factory=list)
    tables: list[list[list[str]]] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)


def read_content(html: str) -> Content:
    """Read a page's lines with their tags, its tables and its images."""
    if len(html) > MAX_CHARACTERS:
        raise OverLimit(f"a page has more than {MAX_CHARACTERS:,} characters of HTML")
    reader = _Reader()
    with parsing("HTML"):
        reader.feed(html)
        reader.close()
    outlines = sorted(reader.outlines, key=lambda outline: outline.position)
    return Content(
        title=" ".join(reader.title.split()),
        lines=tuple(line for outline in outlines for line in outline.lines),
        tables=tuple(tuple(map(tuple, table)) for each in outlines for table in each.tables),
        images=tuple(image for outline in outlines for image in outline.images),
    )


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.title = ""
        self.outlines = [_Outline()]
        self._heading: str | None = None
        self._boxes = 0
        self._tables: list[list[list[str]]] = []
        self._text: list[str] = []
        self._tags: list[str] = []

    def close(self) -> None:
        super().close()
        self._end_line()

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        attributes = {name: value or "" for name, value in attrs}
        tags = [each.strip() for each in attributes.get("data-tag", "").split(",") if each.strip()]
        if tag in _BLOCKS or tag == "br":
            self._end_line()
        if tag in {"ul", "ol"}:
            self._tags = []
        if tag in {"div", "img"} and not self._boxes and "absolute" in attributes.get("style", ""):
            offsets = dict(_OFFSET.findall(attributes["style"]))
            self.outlines.append(
                _Outline((int(offsets.get("top", 0)), int(offsets.get("left", 0))))
            )
        if tag == "img":
            source = _RESOURCE.search(
                attributes.get("data-fullres-src") or attributes.get("src", "")
            )
            resource = unquote(source[1]) if source else None
            self.outlines[-1].images.append(Image(resource, attributes.get("alt", ""), tuple(tags)))
            return
        self._tags += tags
        self._open(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line()
            self._tags = []
        if tag == self._heading:
            self._heading = None
        elif tag == "div":
            self._boxes = max(0, self._boxes - 1)
        elif tag == "table" and self._tables:
            self._tables.pop()

    def handle_data(self, data: str) -> None:
        if self._heading is None:
            self._text.append(data)
        elif self._heading == "title":
            self.title += data

    def _open(self, tag: str) -> None:
        if tag in {"title", "style", "script"}:
            self._heading = tag
        elif tag == "div":
            self._boxes += 1
        elif tag == "table":
            self._tables.append([])
            self.outlines[-1].tables.append(self._tables[-1])
        elif tag == "tr" and self._tables:
            self._tables[-1].append([])
        elif tag in {"td", "th"} and self._tables and self._tables[-1]:
            self._tables[-1][-1].append("")

    def _end_line(self) -> None:
        """Finish a line. With no text yet, a list item's tags wait for its first paragraph."""
        text, self._text = " ".join("".join(self._text).split()), []
        if not text:
            return
        tags, self._tags = tuple(dict.fromkeys(self._tags)), []
        self.outlines[-1].lines.append(Line(text, tags, bool(self._tables)))
        if self._tables and self._tables[-1] and (row := self._tables[-1][-1]):
            row[-1] = f"{row[-1]} {text}".strip()

"""XML as nested elements, with names spelt as the document spells them."""

from __future__ import annotations

from typing import Any
from xml.parsers import expat

from deskcheck import Malformed, limits
from deskcheck.reading import parsing
from deskcheck_file_checks.readers.model import Room

Element = dict[str, Any]


def read_xml(data: bytes, room: Room) -> Element:
    """Return the root. A document that could declare entities is `Malformed`."""
    tree = _Tree(room)
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = tree.open
    parser.EndElementHandler = tree.close
    parser.CharacterDataHandler = tree.pieces.append
    parser.CommentHandler = lambda _: tree.end_text()
    parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = tree.end_text
    parser.StartDoctypeDeclHandler = _refuse_declarations
    with parsing("XML"):
        parser.Parse(data, True)
    return tree.root


def _refuse_declarations(_name: str, _system: object, _public: object, has_subset: bool) -> None:
    if has_subset:
        raise Malformed("its DOCTYPE has declarations, which are not read")


class _Tree:
    """Builds elements from the parser's events."""

    def __init__(self, room: Room) -> None:
        self.pieces: list[str] = []
        self._room = room
        self._open: list[Element] = [{"children": []}]
        self._preserving = [False]

    @property
    def root(self) -> Element:
        root: Element = self._open[0]["children"][0]
        return root

    def open(self, name: str, attributes: dict[str, str]) -> None:
        limits.NESTING.check(len(self._open), "the XML document")
        self.end_text()
        element = {"name": name, "attributes": attributes, "children": []}
        self._room.values.spend(1 + len(element) + len(attributes))
        self._open[-1]["children"].append(element)
        self._open.append(element)
        space = attributes.get("xml:space")
        self._preserving.append(self._preserving[-1] if space is None else space == "preserve")

    def close(self, _name: str) -> None:
        self.end_text()
        element, preserving = self._open.pop(), self._preserving.pop()
        children = element["children"]
        elements = [child for child in children if not isinstance(child, str)]
        has_words = any(isinstance(child, str) and child.strip(" \t\r\n") for child in children)
        if elements and not (has_words or preserving):
            element["children"] = elements

    def end_text(self) -> None:
        if self.pieces:
            self._room.values.spend()
            self._open[-1]["children"].append("".join(self.pieces))
            self.pieces.clear()

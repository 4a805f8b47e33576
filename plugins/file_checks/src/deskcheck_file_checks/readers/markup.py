"""XML as nested elements, with names spelt as the document spells them."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from deskcheck import Malformed, limits
from deskcheck.reading import parsing


def read_xml(data: bytes) -> dict[str, Any]:
    """Return the root. A document that could declare entities is `Malformed`."""
    elements = data.count(b"<") - data.count(b"</")
    limits.VALUES.check(4 * elements, "the XML document")  # each, and its three fields
    tree, parser = TreeBuilder(insert_comments=True), expat.ParserCreate()
    parser.StartElementHandler = tree.start
    parser.EndElementHandler = tree.end
    parser.CharacterDataHandler = tree.data
    parser.CommentHandler = tree.comment
    # Like a comment, each edge of a CDATA section ends a text.
    parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = lambda: tree.comment("")
    parser.StartDoctypeDeclHandler = _refuse_declarations
    with parsing("XML"):
        parser.Parse(data, True)
    return _plain(tree.close(), "default", depth=1)


def _refuse_declarations(_name: str, _system: object, _public: object, has_subset: bool) -> None:
    if has_subset:
        raise Malformed("its DOCTYPE has declarations, which are not read")


def _plain(element: Element, space: str, depth: int) -> dict[str, Any]:
    """Return an element without its comments, or the white space that only indents it."""
    limits.NESTING.check(depth, "the XML document")
    space = element.get("xml:space", space)
    children: list[Any] = [element.text] if element.text else []
    for child in element:
        if not callable(child.tag):  # as that of a comment is
            children.append(_plain(child, space, depth + 1))
        if child.tail:
            children.append(child.tail)
    elements = [child for child in children if not isinstance(child, str)]
    has_words = any(isinstance(child, str) and child.strip(" \t\r\n") for child in children)
    if elements and not has_words and space != "preserve":
        children = elements
    return {"name": element.tag, "attributes": element.attrib, "children": children}

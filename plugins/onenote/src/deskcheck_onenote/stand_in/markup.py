"""How the stand-in rewrites the HTML that it is given, as OneNote does."""

from __future__ import annotations

import re
from collections.abc import Callable
from html import escape
from uuid import uuid4

from lxml import etree, html

from deskcheck_kit.web import Json
from deskcheck_kit.web.server import Refusal

Keep = Callable[[str], str | None]
"""Stores the image that an `img` names, and gives its address."""

_OUTLINE = (
    '<div data-id="_default" style="position:absolute;left:48px;top:120px;width:624px"></div>'
)
_TAG, _ID = re.compile("<[^<>]*>"), re.compile(' id="[^"]*"')
_TARGETS = ("div", "p", "li", "ul", "ol", "table", "img", "h1", "h2", "h3", "h4", "h5", "h6")


def created(given: bytes, keep: Keep) -> tuple[str, str]:
    """Return the title and the stored body of a new page."""
    try:
        page = html.document_fromstring(given, html.HTMLParser(encoding="utf-8"))
    except etree.LxmlError:
        raise Refusal(400, "20001", "The page has no HTML.") from None
    body = page.find("body")
    if body is None or body.get("data-absolute-enabled") != "true":
        outline = html.fragment_fromstring(_OUTLINE)
        if body is not None:
            outline.extend(_elements(_inner(body)))
        body = _holder("")
        body.append(outline)
    return page.findtext("head/title") or "", _stored(body, keep)


def patched(stored: str, command: Json, keep: Keep) -> str:
    """Apply one command of a PATCH to a stored body."""
    body, target, action = _holder(stored), command["target"], command["action"]
    attribute, name = ("data-id", target[1:]) if target.startswith("#") else ("id", target)
    found = body[:1] if target == "body" else [e for e in body.iter() if e.get(attribute) == name]
    if not found:
        raise Refusal(400, "20149", f"The target {target} cannot be found.")
    element, new = found[0], _elements(command["content"])
    parent, is_before = element.getparent(), command.get("position") == "before"
    if action in {"append", "prepend"} and element.tag in {"div", "ul", "ol"}:
        index = 0 if is_before or action == "prepend" else len(element)
        element[index:index] = new
    elif action in {"insert", "replace"} and parent is not None and parent is not body:
        index = parent.index(element) + (action == "insert" and not is_before)
        parent[index : index + (action == "replace")] = new
    else:
        raise Refusal(400, "20141", f"The target {target} does not support {action}.")
    return _stored(body, keep)


def served(title: str, created_at: str, stored: str, *, with_ids: bool) -> str:
    """Return a page as `GET /content` gives it."""
    body = stored if with_ids else _TAG.sub(lambda tag: _ID.sub("", tag[0]), stored)
    return (
        f'<html lang="en-US">\n\t<head>\n\t\t<title>{escape(title)}</title>\n'
        '\t\t<meta http-equiv="Content-Type" content="text/html; charset=utf-8" />\n'
        f'\t\t<meta name="created" content="{created_at.removesuffix("Z")}.0000000" />\n\t</head>\n'
        '\t<body data-absolute-enabled="true" style="font-family:Calibri;font-size:11pt">\n'
        f"\t\t{body}\n\t</body>\n</html>\n"
    )


def _holder(markup: str) -> html.HtmlElement:
    return html.fragment_fromstring(markup, create_parent="div")


def _inner(element: html.HtmlElement) -> str:
    children = (html.tostring(child, encoding="unicode") for child in element)
    return escape(element.text or "") + "".join(children)


def _elements(markup: str) -> list[html.HtmlElement]:
    """Parse new content. Bare text becomes a paragraph, and a bulleted item loses its tag."""
    holder = _holder(markup)
    for item in holder.iterfind(".//ul/li"):
        item.attrib.pop("data-tag", "")
    text = holder.text or ""
    return [*_holder(f"<p>{escape(text)}</p>"), *holder] if text.strip() else [*holder]


def _stored(body: html.HtmlElement, keep: Keep) -> str:
    for element in body.iterdescendants(*_TARGETS):
        if element.get("id") is not None:
            continue
        element.set("id", f"{element.tag!s}:{{{uuid4()}}}{{1}}")
        if element.tag == "p":
            element.set("style", "margin-top:5.5pt;margin-bottom:5.5pt")
        elif element.tag == "img" and (address := keep(element.get("src", ""))):
            element.attrib.update({"src": address, "data-fullres-src": address})
    return _inner(body)

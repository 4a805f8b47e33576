"""A Markdown file, indexed as Obsidian indexes it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from deskcheck import BadEvidence, Malformed, limits
from deskcheck_obsidian.readers.frontmatter import read_properties
from deskcheck_obsidian.readers.hiding import without_hidden
from deskcheck_obsidian.readers.markdown import read_blocks, read_marks
from deskcheck_obsidian.readers.model import TAG, Heading, Link, Note, listed
from deskcheck_obsidian.readers.vault import composed

_FRONTMATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$\n?", re.DOTALL | re.MULTILINE)


def parse_note(data: bytes) -> Note:
    """Read a note. Frontmatter that cannot be read sets no properties, and is its `fault`."""
    text = _decoded(data)
    head = _FRONTMATTER.match(text)
    body, first_line = (text[head.end() :], head[0].count("\n") + 1) if head else (text, 1)
    try:
        properties, fault = read_properties(head[1]) if head else {}, None
        links = list(_property_links(properties))
    except BadEvidence as error:
        properties, links, fault = {}, [], str(error)
    entries = (each for each in listed(properties, "tags") if isinstance(each, str))
    tags = [name for entry in entries if TAG.fullmatch(name := entry.removeprefix("#"))]
    blocks = tuple(read_blocks(body, first_line))
    rest, hidden = without_hidden(body)
    return Note(
        properties=properties,
        tags=(*tags, *(tag for block in blocks for tag in block.tags)),
        aliases=tuple(each for each in listed(properties, "aliases") if isinstance(each, str)),
        headings=tuple(
            Heading(b.text, b.level, b.line) for b in blocks if b.level and not b.within
        ),
        links=(*links, *(link for block in blocks for link in block.links)),
        blocks=blocks,
        hidden=hidden,
        unhidden=tuple(read_blocks(rest, first_line)) if hidden else None,
        body=body,
        fault=fault,
    )


def _decoded(data: bytes) -> str:
    limits.TEXT_SIZE.check(len(data), "the note")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Malformed("the note is not UTF-8 text, which is all that Obsidian reads")
    return composed(text.replace("\r\n", "\n").replace("\r", "\n"))


def _property_links(value: dict[str, Any] | list[Any], prefix: str = "") -> Iterator[Link]:
    """Yield each text in the frontmatter that is a link and nothing else."""
    for name, part in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(part, dict | list):
            yield from _property_links(part, f"{prefix}{name}.")
        elif isinstance(part, str) and part.startswith("["):
            links, _ = read_marks(part)
            yield from (replace(e, key=f"{prefix}{name}") for e in links if e.original == part)

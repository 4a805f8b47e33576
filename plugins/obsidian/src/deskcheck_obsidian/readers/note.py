"""A Markdown file, indexed as Obsidian indexes it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from markdown_it.token import Token
from msgspec.structs import replace

from deskcheck import BadEvidence, Malformed, OverLimit
from deskcheck_obsidian.readers.frontmatter import read_properties, split_frontmatter
from deskcheck_obsidian.readers.limits import MAX_NOTE_BYTES, MAX_NOTE_MARKS, marks
from deskcheck_obsidian.readers.model import Block, BlockKind, Heading, Link, Note, is_tag, listed
from deskcheck_obsidian.readers.syntax import Parser

_PARSER = Parser()
_BLOCK_ID = re.compile(r"(?<!\S)\^([A-Za-z0-9-]+)\Z")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]{100}")
_CONTAINERS = {"blockquote", "bullet_list", "ordered_list", "table"}
_INDEXED = {"paragraph", "heading", "cell", "comment"}
_KINDS: dict[str, BlockKind] = {
    "paragraph_open": "paragraph",
    "heading_open": "heading",
    "th_open": "cell",
    "td_open": "cell",
    "fence": "code",
    "code_block": "code",
    "comment": "comment",
    "math": "math",
    "html_block": "html",
    "hr": "rule",
}


def parse_note(data: bytes) -> Note:
    """Read a note. Frontmatter that cannot be read sets no properties, and is its `fault`."""
    text = _decoded(data)
    source, body = split_frontmatter(text)
    properties, fault = {}, None
    try:
        properties = read_properties(source) if source else {}
    except BadEvidence as error:
        fault = str(error)
    entries = (each for each in listed(properties, "tags") if isinstance(each, str))
    tags = [name for entry in entries if is_tag(name := entry.removeprefix("#"))]
    blocks = []
    for block, its_tags in _blocks(body, first_line=text.count("\n", 0, len(text) - len(body)) + 1):
        blocks.append(block)
        tags += its_tags
    return Note(
        properties=properties,
        tags=tuple(tags),
        aliases=tuple(each for each in listed(properties, "aliases") if isinstance(each, str)),
        headings=tuple(
            Heading(b.text, b.level, b.line) for b in blocks if b.level and not b.within
        ),
        links=(*_property_links(properties), *(link for b in blocks for link in b.links)),
        blocks=tuple(blocks),
        body=body,
        fault=fault,
    )


def _decoded(data: bytes) -> str:
    if len(data) > MAX_NOTE_BYTES:
        raise OverLimit(f"the note is over the limit of {MAX_NOTE_BYTES:,} bytes")
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Malformed("the note is not UTF-8 text, which is all that Obsidian reads")
    if marks(text.encode()) > MAX_NOTE_MARKS:
        raise OverLimit(f"the note has more than {MAX_NOTE_MARKS:,} lines and marks of syntax")
    # Normalising takes a time that grows with the square of the accents on one letter.
    stretches = (unicodedata.normalize("NFKD", each) for each in _NOT_ASCII.findall(text))
    if any(all(map(unicodedata.combining, stretch)) for stretch in stretches):
        raise OverLimit("the note piles too many accents on one letter to be read")
    return unicodedata.normalize("NFC", text)


def _blocks(body: str, first_line: int) -> Iterator[tuple[Block, list[str]]]:
    """Yield each block with its tags."""
    within: tuple[str, ...] = ()
    tokens = _PARSER.parse(body)
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if (name := token.type.rpartition("_")[0]) in _CONTAINERS:
            within = (*within, name) if token.nesting > 0 else within[:-1]
        elif token.nesting == 0:
            opening = previous if previous and token.type == "inline" else token
            kind, text = _KINDS[opening.type], token.content.rstrip("\n")
            inline = _inline(text) if kind in _INDEXED else []
            marker = _BLOCK_ID.search(text) if kind in _INDEXED and "^" in text else None
            block = Block(
                kind=kind,
                line=first_line + (token.map[0] if token.map else 0),
                text=text,
                within=within,
                level=int(opening.tag[1]) if kind == "heading" else 0,
                language=token.info.strip().partition(" ")[0],
                id=marker[1] if marker else None,
                links=tuple(each.meta["link"] for each in inline if each.type == "link"),
            )
            yield block, [each.content for each in inline if each.type == "tag"]


def _inline(text: str) -> list[Token]:
    """Parse a block's text, unless it can hold neither a link nor a tag."""
    return _PARSER.inline.parse(text, _PARSER, {}, []) if "[" in text or "#" in text else []


def _property_links(value: Any, key: str = "") -> Iterator[Link]:
    """Yield each text in the frontmatter that is a link and nothing else."""
    if isinstance(value, dict | list):
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _property_links(part, f"{key}.{name}" if key else str(name))
    elif isinstance(value, str) and value.startswith("["):
        for token in _inline(value):
            if token.type == "link" and token.meta["link"].original == value:
                yield replace(token.meta["link"], key=key)

"""A note's body as blocks, each with its links and tags."""

from __future__ import annotations

import re
from collections.abc import Iterator

from deskcheck import limits
from deskcheck_obsidian.readers.model import Block, BlockKind, Link
from deskcheck_obsidian.readers.syntax import WIKILINK, Parser, wikilink

_PARSER = Parser()
_BLOCK_ID = re.compile(r"(?<!\S)\^([A-Za-z0-9-]+)\Z")
_OTHER_SYNTAX = re.compile(r"[\\`\[<#$]")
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


def read_blocks(body: str, first_line: int) -> Iterator[Block]:
    """Yield the blocks of a body that starts at a line of its file."""
    within: tuple[str, ...] = ()
    tokens = _PARSER.block_tokens(body)
    for previous, token in zip([None, *tokens], tokens, strict=False):
        if (name := token.type.rpartition("_")[0]) in _CONTAINERS:
            within = (*within, name) if token.nesting > 0 else within[:-1]
        elif token.nesting == 0:
            opening = previous if previous and token.type == "inline" else token
            kind, text = _KINDS[opening.type], token.content.rstrip("\n")
            indexed = text if kind in _INDEXED else ""
            links, tags = read_marks(indexed)
            marker = _BLOCK_ID.search(indexed) if "^" in indexed else None
            yield Block(
                kind=kind,
                line=first_line + (token.map[0] if token.map else 0),
                text=text,
                within=within,
                level=int(opening.tag[1]) if kind == "heading" else 0,
                language=token.info.strip().partition(" ")[0],
                id=marker[1] if marker else None,
                links=links,
                tags=tags,
            )


def code_lines(body: str) -> list[list[int]]:
    """Return the first line of each code block and the line after it, counted from 0."""
    tokens = _PARSER.block_tokens(body)
    return [token.map for token in tokens if token.map and _KINDS.get(token.type) == "code"]


def read_marks(text: str) -> tuple[tuple[Link, ...], tuple[str, ...]]:
    """Return the links and the tags in a block's text. Most is prose, which needs no parser."""
    if "[" not in text and "#" not in text:
        return (), ()
    if not _OTHER_SYNTAX.search(rest := WIKILINK.sub("", text)):
        return tuple(map(wikilink, WIKILINK.finditer(text))), ()
    limits.PARTS.of("brackets").check(rest.count("["), "a paragraph")  # each is slow to settle
    tokens = _PARSER.inline_tokens(text)
    links = tuple(token.meta["link"] for token in tokens if token.type == "link")
    return links, tuple(token.meta["tag"] for token in tokens if token.type == "tag")

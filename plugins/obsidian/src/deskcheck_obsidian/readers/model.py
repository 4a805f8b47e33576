"""A note as Obsidian's metadata cache knows it."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, Literal

from msgspec import Struct

from deskcheck.text import plain, quoted

BlockKind = Literal["paragraph", "heading", "cell", "code", "comment", "math", "html", "rule"]

TAG_NAME = r"[^\s\u2000-\u206f\u2e00-\u2e7f'!\"#$%&()*+,.:;<=>?@^`{|}~\[\]\\]+"
"""The pattern of what follows `#` in a tag."""

LINK_MARK = "\ufffc"
"""Stands for a link in text that is compared apart from its links."""

_TAG = re.compile(rf"(?![0-9]+\Z){TAG_NAME}")
_LISTS = {"tags", "tag", "aliases"}
_PUNCTUATION = re.compile(r"[!\"#$%&()*+,.:;<=>?@^`{|}~/\[\]\\]")


class Link(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A wikilink, a Markdown link to something in the vault, or an embed of either kind.

    Attributes:
        original: As it is written.
        path: What names the file. Empty means the note that holds the link.
        subpath: What follows the first `#`: headings, or a block's `^id`.
        display: The text that the link gives itself, if any.
        embed: Whether it shows its target in place.
        start: Where it begins in its block's text.
        key: For a link in the frontmatter, its property, such as `related.0`.
    """

    original: str
    path: str
    subpath: str = ""
    display: str | None = None
    embed: bool = False
    start: int = 0
    key: str | None = None


class Passage(Struct, frozen=True):
    """One line of a block, or a property that is a link. It is the same in whichever note it is.

    Attributes:
        wording: Its text apart from its links, typography, and rank as a heading or list item.
        links: Its links, in order.
        place: Where it is in its note, for a person.
        is_heading: Whether it is a heading, which unrelated notes may well share.
    """

    wording: str
    links: tuple[Link, ...]
    place: str
    is_heading: bool = False

    def __str__(self) -> str:
        return shown(self.wording)


class Block(Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """A paragraph, a heading, a table's cell, a comment, or a stretch that is not Markdown.

    Attributes:
        kind: Which of them.
        line: Where it starts in the file, counted from 1.
        text: Its source, without what marks it as a heading, a list item or a quotation.
        within: What encloses it, outermost first: `blockquote`, `bullet_list`, `table`...
        level: A heading's level.
        language: A code block's language.
        id: The id that `^id` at its end gives it.
        links: Its links, in order.
        tags: Its tags, without `#`.
    """

    kind: BlockKind
    line: int
    text: str
    within: tuple[str, ...] = ()
    level: int = 0
    language: str = ""
    id: str | None = None
    links: tuple[Link, ...] = ()
    tags: tuple[str, ...] = ()

    @property
    def wording(self) -> str:
        """Its text, with `LINK_MARK` for each link."""
        pieces, position = [], 0
        for link in self.links:
            pieces.append(self.text[position : link.start])
            position = link.start + len(link.original)
        pieces.append(self.text[position:])
        return LINK_MARK.join(piece.replace(LINK_MARK, "\ufffd") for piece in pieces)

    @cached_property
    def passages(self) -> list[Passage]:
        """Its lines that are not blank."""
        found, taken = [], 0
        for number, line in enumerate(self.wording.split("\n"), start=self.line):
            links = self.links[taken : (taken := taken + line.count(LINK_MARK))]
            if wording := plain(line):
                found.append(Passage(wording, links, f"line {number}", self.kind == "heading"))
        return found


class Heading(Struct, frozen=True):
    """A heading that links can lead to."""

    text: str
    level: int
    line: int


class Note(Struct, frozen=True, kw_only=True, dict=True):
    """A Markdown file.

    Attributes:
        properties: The frontmatter's values, typed by YAML 1.2. Dates are text.
        tags: Those of the frontmatter and then those of the body, without `#`.
        aliases: Its other names. They are offered while typing, and never resolve a link.
        headings: In order.
        links: Those of the frontmatter and then those of the body.
        blocks: The body, in order.
        body: The text after the frontmatter.
        fault: What could not be read, if anything: the frontmatter, or the whole file.
    """

    properties: dict[str, Any] = {}
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    headings: tuple[Heading, ...] = ()
    links: tuple[Link, ...] = ()
    blocks: tuple[Block, ...] = ()
    body: str = ""
    fault: str | None = None

    @cached_property
    def wordings(self) -> list[str]:
        """The wording of each line of its body."""
        return [passage.wording for block in self.blocks for passage in block.passages]

    def locate(self, subpath: str) -> Heading | Block | None:
        """Return what a link's subpath leads to. `A#B` is a heading B, deeper than A, after it."""
        if subpath.startswith("^"):
            return self._blocks_by_id.get(subpath[1:].lower())
        found = None
        for step in map(heading_key, filter(None, subpath.split("#"))):
            level, line = (found.level, found.line) if found else (0, 0)
            named = self._headings_by_key.get(step, ())
            if (
                found := next((h for h in named if h.level > level and h.line > line), None)
            ) is None:
                break
        return found

    @cached_property
    def _blocks_by_id(self) -> dict[str, Block]:
        return {block.id.lower(): block for block in reversed(self.blocks) if block.id}

    @cached_property
    def _headings_by_key(self) -> dict[str, list[Heading]]:
        headings: dict[str, list[Heading]] = {}
        for heading in self.headings:
            headings.setdefault(heading_key(heading.text), []).append(heading)
        return headings


def shown(wording: str) -> str:
    """Quote text whose links are masked."""
    return quoted(wording.replace(LINK_MARK, "[[\u2026]]"), most=70)


def heading_key(text: str) -> str:
    """Return what is equal for a heading and for each spelling of it that a link may use."""
    return " ".join(_PUNCTUATION.sub(" ", text).lower().split())


def is_tag(name: str) -> bool:
    """Whether `#name` would be a tag."""
    return _TAG.fullmatch(name) is not None


def covers(tag: str, other: str) -> bool:
    """Whether a search for one tag finds another: itself in any case, or one nested under it."""
    return f"{other.lower()}/".startswith(f"{tag.lower()}/")


def key_of(properties: dict[str, Any], name: str) -> str:
    """Return how a property's name is spelt. Obsidian finds `tags` and `aliases` in any case."""
    for key in properties if name in _LISTS else ():
        if key.lower() == name:
            return key
    return name


def listed(properties: dict[str, Any], name: str) -> list[Any]:
    """Return the entries of a list property such as `tags`. A lone value is one entry."""
    if (value := properties.get(key_of(properties, name))) is None:
        return []
    entries = value if isinstance(value, list) else [value]
    trimmed = (entry.strip() if isinstance(entry, str) else entry for entry in entries)
    return [entry for entry in trimmed if entry not in (None, "")]

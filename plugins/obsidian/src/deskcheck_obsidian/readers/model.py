"""A note as Obsidian's metadata cache knows it, and as its reading view shows it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from html import unescape
from typing import Any, Literal

from msgspec import Struct

from deskcheck.text import plain, quoted

BlockKind = Literal["paragraph", "heading", "cell", "code", "comment", "math", "html", "rule"]

TAG_LETTER = r"[^\s\u2000-\u206f\u2e00-\u2e7f'!\"#$%&()*+,.:;<=>?@^`{|}~\[\]\\]"
TAG = re.compile(f"(?![0-9]+(?!{TAG_LETTER})){TAG_LETTER}+")
"""What follows `#` in a tag. A number is none."""

LINK_MARK = "\ufffc"
"""Stands for a link in text that is compared apart from its links."""

_LISTS = {"tags", "tag", "aliases"}
_LITERAL = {"code": "`", "math": "$"}
_MARKUP = re.compile(r"<[^<>]*>|[*_~=\u200c\u200d\u2800\u3164]")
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

    @property
    def is_blank(self) -> bool:
        """Whether it gives itself a text that shows nothing, so that no one can click it."""
        if self.embed or self.display is None:
            return False
        return not plain(_MARKUP.sub("", unescape(self.display)))


class Passage(Struct, frozen=True):
    """One line of a block, or a property that is a link. It is the same in whichever note it is.

    Attributes:
        wording: Its text apart from its links, typography, and rank as a heading or list item.
            A line of a code block is in backticks, since it is not the prose that it spells.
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
        line: Where it starts in the file, counted from 1.
        text: Its source, without what marks it as a heading, a list item or a quotation.
        within: What encloses it, outermost first: `blockquote`, `bullet_list`, `table`...
        level: A heading's level.
        language: A code block's language.
        id: The id that `^id` at its end gives it.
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
        found, taken, mark = [], 0, _LITERAL.get(self.kind, "")
        for number, line in enumerate(self.wording.split("\n"), start=self.line):
            links = self.links[taken : (taken := taken + line.count(LINK_MARK))]
            if wording := plain(line):
                is_heading = self.kind == "heading"
                found.append(Passage(f"{mark}{wording}{mark}", links, f"line {number}", is_heading))
        return found


class Heading(Struct, frozen=True):
    """A heading that links can lead to."""

    text: str
    level: int
    line: int


class Hidden(Struct, frozen=True):
    """A stretch of a note that is not seen, and why, such as `in a comment`."""

    text: str
    why: str


class Note(Struct, frozen=True, kw_only=True, dict=True):
    """A Markdown file.

    Attributes:
        properties: The frontmatter's values, typed by YAML 1.2. Dates are text.
        tags: Those of the frontmatter and then those of the body, without `#`.
        aliases: Its other names. They are offered while typing, and never resolve a link.
        links: Those of the frontmatter and then those of the body.
        hidden: What the body holds and does not show. Obsidian indexes some of it.
        unhidden: The blocks that are left without that, if there is any.
        body: The text after the frontmatter.
        fault: What could not be read, if anything: the frontmatter, or the whole file.
    """

    properties: dict[str, Any] = {}
    tags: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    headings: tuple[Heading, ...] = ()
    links: tuple[Link, ...] = ()
    blocks: tuple[Block, ...] = ()
    hidden: tuple[Hidden, ...] = ()
    unhidden: tuple[Block, ...] | None = None
    body: str = ""
    fault: str | None = None

    @property
    def displayed(self) -> tuple[Block, ...]:
        """The body as a reader sees it. What a task asks to be in a note must be in these."""
        return self.blocks if self.unhidden is None else self.unhidden

    @property
    def displayed_links(self) -> list[Link]:
        """The links that a reader can see and click, in its properties and then in its body."""
        return [link for each in self.linking_passages for link in each.links if not link.is_blank]

    @property
    def queries(self) -> list[Block]:
        """The code blocks that Dataview would run."""
        return [block for block in self.displayed if block.language in {"dataview", "dataviewjs"}]

    @cached_property
    def wordings(self) -> list[str]:
        """The wording of each line that its body shows."""
        return [passage.wording for passage in passages(self.displayed)]

    @property
    def linking_properties(self) -> list[Passage]:
        """A passage for each link in its frontmatter."""
        named = ((link.key.partition(".")[0], link) for link in self.links if link.key is not None)
        return [
            Passage(f"{name}: {LINK_MARK}", (link,), f"property {name}") for name, link in named
        ]

    @property
    def linking_passages(self) -> list[Passage]:
        """The passages that hold a link, in its frontmatter and then in what its body shows."""
        lines = passages(block for block in self.displayed if block.links)
        return self.linking_properties + [line for line in lines if line.links]

    def first_missing(self, wanted: Iterable[Passage]) -> Passage | None:
        """Return the first of some passages that its body does not show, in their order."""
        remaining = iter(self.wordings)
        return next((passage for passage in wanted if passage.wording not in remaining), None)

    def where_hidden(self, text: str) -> str:
        """Say, as the end of a sentence, where some text is that it holds and does not show."""
        blank = (Hidden(each.path, "a link with no text") for each in self.links if each.is_blank)
        code = (Hidden(each.text, "in a code block") for each in self.blocks if each.kind == "code")
        sought = words(text)
        whys = (each.why for each in (*self.hidden, *blank, *code) if sought <= words(each.text))
        return f" (it is there, but {why})" if sought and (why := next(whys, None)) else ""

    def locate(self, subpath: str) -> Heading | Block | None:
        """Return what a link's subpath leads to. `A#B` is a heading B, deeper than A, after it."""
        if subpath.startswith("^"):
            marked = {f"^{each.id}".lower(): each for each in reversed(self.blocks) if each.id}
            return marked.get(subpath.lower())
        found = None
        for step in map(heading_key, filter(None, subpath.split("#"))):
            level, line = (found.level, found.line) if found else (0, 0)
            below = (each for each in self.headings if each.level > level and each.line > line)
            if (found := next((h for h in below if heading_key(h.text) == step), None)) is None:
                break
        return found


def passages(blocks: Iterable[Block]) -> list[Passage]:
    """Return the lines of some blocks that are not blank."""
    return [passage for block in blocks for passage in block.passages]


def shown(wording: str) -> str:
    """Quote text whose links are masked."""
    return quoted(wording.replace(LINK_MARK, "[[\u2026]]"), most=70)


def words(wording: str) -> frozenset[str]:
    """Return the words of some text, in no order and no case."""
    return frozenset(re.findall(r"\w+", wording.casefold()))


def is_alike(old: str, new: str) -> bool:
    """Whether a line may be an edited copy of an old one: it has at least half of its words."""
    return 2 * len(words(old) & words(new)) >= len(words(old))


def heading_key(text: str) -> str:
    """Return what is equal for a heading and for each spelling of it that a link may use."""
    return " ".join(_PUNCTUATION.sub(" ", text).lower().split())


def covers(tag: str, other: str) -> bool:
    """Whether a search for one tag finds another: itself in any case, or one nested under it."""
    return f"{other.lower()}/".startswith(f"{tag.lower()}/")


def key_of(properties: dict[str, Any], name: str) -> str:
    """Return how a property's name is spelt. Obsidian finds `tags` and `aliases` in any case."""
    spellings = (key for key in properties if key.lower() == name)
    return next(spellings, name) if name in _LISTS else name


def listed(properties: dict[str, Any], name: str) -> list[Any]:
    """Return the entries of a list property such as `tags`. A lone value is one entry."""
    if (value := properties.get(key_of(properties, name))) is None:
        return []
    entries = value if isinstance(value, list) else [value]
    trimmed = (entry.strip() if isinstance(entry, str) else entry for entry in entries)
    return [entry for entry in trimmed if entry not in (None, "")]

"""A note as lines of text, which stay recognisable when they move to another note."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from deskcheck.text import plain, quoted
from deskcheck_obsidian.readers.model import LINK_MARK, Block, Link, Note


class Passage(Struct, frozen=True):
    """One line of a block, or a property that is a link.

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


def shown(wording: str) -> str:
    """Quote text whose links are masked."""
    return quoted(wording.replace(LINK_MARK, "[[\u2026]]"), most=70)


def passages(blocks: Iterable[Block]) -> list[Passage]:
    """Return the lines of some blocks that are not blank."""
    return [passage for block in blocks for passage in _lines(block) if passage.wording]


def property_passages(note: Note) -> list[Passage]:
    """Return a passage for each link in a note's frontmatter."""
    names = ((link.key.partition(".")[0], link) for link in note.links if link.key is not None)
    return [Passage(f"{name}: {LINK_MARK}", (link,), f"property {name}") for name, link in names]


def all_passages(note: Note) -> list[Passage]:
    """Return the passages of a note's frontmatter and of its body."""
    return property_passages(note) + passages(note.blocks)


def wordings(note: Note) -> list[str]:
    """Return the wording of each line of a note's body."""
    return [passage.wording for passage in passages(note.blocks)]


def first_missing(wanted: Iterable[Passage], found: Iterable[str]) -> Passage | None:
    """Return the first passage not found, in its turn, among some wordings."""
    remaining = iter(found)
    return next((passage for passage in wanted if passage.wording not in remaining), None)


def words(wording: str) -> frozenset[str]:
    """Return the words of a line, by which `is_alike` compares it."""
    return frozenset(re.findall(r"\w+", wording.lower()))


def is_alike(old: frozenset[str], new: frozenset[str]) -> bool:
    """Whether a line may be an edited copy of an old one, given the words of each."""
    return 2 * len(old & new) >= len(old)


def _lines(block: Block) -> Iterator[Passage]:
    taken = 0
    for number, line in enumerate(block.wording.split("\n"), start=block.line):
        links = block.links[taken : (taken := taken + line.count(LINK_MARK))]
        yield Passage(plain(line), links, f"line {number}", block.kind == "heading")

"""An entry of an Oxford dictionary or thesaurus, from the markup that Dictionary displays.

The class names are those in excerpts that other projects have published: `se1` is a part of
speech, `se2` a numbered sense, `msThes` a group of synonyms and `gp` generated punctuation.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import parse_xml
from deskcheck.text import plain

if TYPE_CHECKING:
    from lxml import etree


class Entry(Struct, frozen=True):
    """How an entry begins.

    Attributes:
        headword: The word that it is for.
        part_of_speech: The first that it lists.
        senses: How many senses that part of speech has. A lone one bears no number, and counts.
        synonyms: In a thesaurus, those of the first sense.
    """

    headword: str
    part_of_speech: str
    senses: int
    synonyms: tuple[str, ...]


def read_entry(markup: bytes) -> Entry:
    """Read one record."""
    entry = next(parse_xml(markup).iter("{*}entry"), None)
    if entry is None:
        raise Malformed("it is not a dictionary entry")
    block = next(_classed(entry, "se1"), entry)
    phrases = {each for sub in _classed(block, "subEntryBlock") for each in _classed(sub, "se2")}
    first_sense = next(_classed(block, "msThes"), block)
    synonyms = (_text(each).strip(",;. ") for each in _classed(first_sense, "syn"))
    title = next((value for name, value in entry.items() if name.endswith("}title")), "")
    return Entry(
        headword=plain(title),
        part_of_speech=next(map(_text, _classed(block, "pos")), ""),
        senses=max(len({*_classed(block, "se2")} - phrases), 1),
        synonyms=tuple(filter(None, synonyms)),
    )


def _classed(root: etree._Element, name: str) -> Iterator[etree._Element]:
    return (each for each in root.iter("*") if name in each.get("class", "").split())


def _text(element: etree._Element) -> str:
    return plain("".join(element.itertext()))

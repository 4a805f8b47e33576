"""Matching what a person typed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

from deskcheck.text import plain

T = TypeVar("T")

_BULLET = re.compile(r"^(?:[-*\u2022]|\d{1,2}[.)]) ")


def key(text: str) -> str:
    """Return what is left of a name or a line without its typography and case."""
    return plain(text).casefold()


def alike(first: str, second: str) -> bool:
    """Whether two names or lines differ only in typography and case."""
    return key(first) == key(second)


def item_key(text: str) -> str:
    """Return the `key` of a line in a list, without a typed bullet or closing punctuation."""
    return _BULLET.sub("", key(text)).rstrip(".: ")


def words(text: str) -> list[str]:
    """Return the words and numbers of a text, whatever separates them."""
    return re.findall(r"\w+(?:[.,'/]\w+)*", re.sub(r"(?<=[^\W\d])[.,]", " ", key(text)))


def in_order(wanted: Iterable[str], found: Iterable[str]) -> bool:
    """Whether all that is wanted is found, in that order, with anything in between."""
    rest = iter(found)
    return all(each in rest for each in wanted)


def grouped(things: Iterable[T], by: Callable[[T], str]) -> dict[str, list[T]]:
    """Group things by a name. Any other name has none."""
    groups = defaultdict(list)
    for thing in things:
        groups[by(thing)].append(thing)
    return groups

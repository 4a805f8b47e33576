"""Matching what a person typed, and writing the lists that an agent is given."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

from deskcheck.text import plain

_BULLET = re.compile(r"^(?:[-*\u2022]|\d{1,2}[.)]) ")


def key(text: str) -> str:
    """Return what is left of a name or a line without its typography and case."""
    return plain(text).casefold()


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


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write a table."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()

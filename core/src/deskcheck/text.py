"""Comparing and quoting text as a person sees it."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable

__all__ = ["listed", "plain", "quoted"]

_LONGEST_WORD = 1_000  # composing takes quadratic time on a long run of accents
_LOOKALIKES = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    # Soft hyphen, zero-width space, direction marks, word joiner, byte-order mark.
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {"\u2026": "..."}
)


def plain(text: str) -> str:
    """Undo what typography and autocorrect do to text, keeping its case.

    Quotes, dashes and ellipses become ASCII, invisible characters go, each run of white space
    becomes one space, the ends are trimmed, and accents are composed.
    """
    if text.isascii():
        return " ".join(text.split())
    return " ".join(
        unicodedata.normalize("NFC", word) if len(word) <= _LONGEST_WORD else word
        for word in text.translate(_LOOKALIKES).split()
    )


def quoted(text: str, *, most: int = 120) -> str:
    """Quote text for a verdict, on one line, cut to `most` characters."""
    shown = text if len(text) <= most else f"{text[: most - 1]}\u2026"
    return '"{}"'.format(shown.replace("\n", "\\n"))


def listed(texts: Iterable[str], *, most: int = 4) -> str:
    """Quote the first `most` of some names or lines, and count the rest."""
    shown = [quoted(text, most=60) for text in texts]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")

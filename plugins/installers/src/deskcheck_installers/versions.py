"""Comparing versions as numbers."""

from __future__ import annotations

import re

_VERSION = re.compile(r"v?(\d{1,12}(?:\.\d{1,12}){0,7})", re.IGNORECASE)


def key(version: str) -> tuple[int, ...]:
    """Return what orders versions, and is equal for `2.1` and `v2.1.0`. Other text has none."""
    if (match := _VERSION.fullmatch(version.strip())) is None:
        return ()
    return tuple(map(int, re.sub(r"(\.0+)+$", "", match[1]).split(".")))


def same(one: str, other: str) -> bool:
    """Whether two versions are one, however each is spelt."""
    return key(one) == key(other) != ()

"""Dataview's values: how they are typed and ordered, and the functions on them."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from operator import eq, ge, gt, le, lt, ne, not_
from typing import Any

from msgspec import Struct

from deskcheck_obsidian.readers.vault import alphabetical

_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d(T\d\d(:\d\d){0,2})?)?", re.ASCII)


class FileLink(Struct, frozen=True):
    """The value of `file.link`."""

    path: str


def typed(value: Any) -> Any:
    """Return a frontmatter value as Dataview holds it, with ISO dates as dates."""
    if isinstance(value, dict):
        return {key: typed(part) for key, part in value.items()}
    if isinstance(value, list):
        return [typed(part) for part in value]
    return _date(value) or value


def rank(value: Any) -> tuple[Any, ...]:
    """Return a key that orders values: null first, then by the type's name, then by value."""
    match value:
        case bool():
            return "boolean", value
        case int() | float():
            return "number", value
        case str():
            return "string", alphabetical(value), value.swapcase()
        case datetime():
            return "date", value
        case FileLink(path):
            return "link", rank(path)
        case list():
            return "array", [rank(part) for part in value]
        case dict():
            return "object", sorted((key, rank(part)) for key, part in value.items())
    return ("",)


def _date(value: Any) -> datetime | None:
    if isinstance(value, datetime):
        return value
    if not isinstance(value, str) or not (found := _ISO_DATE.fullmatch(value)):
        return None
    try:
        return datetime.fromisoformat(value if found[1] else f"{value}-01")
    except ValueError:
        return None


def _contains(whole: Any, part: Any) -> bool:
    """Look into each entry of a list, so that `["habits"]` contains `"habit"`."""
    if isinstance(whole, list):
        return any(_contains(entry, part) for entry in whole)
    return _econtains(whole, part)


def _econtains(whole: Any, part: Any) -> bool:
    if isinstance(whole, str | dict) and isinstance(part, str):
        return part in whole
    return rank(part) in map(rank, whole if isinstance(whole, list) else [whole])


def _on_text(change: Callable[..., Any]) -> Callable[..., Any]:
    """Apply a function of texts to each entry of a list. Of anything else it gives null."""

    def apply(value: Any, *more: Any) -> Any:
        if isinstance(value, list):
            return [apply(entry, *more) for entry in value]
        return change(value, *more) if all(isinstance(v, str) for v in (value, *more)) else None

    return apply


def _lowered(value: Any) -> Any:
    if isinstance(value, list):
        return [_lowered(entry) for entry in value]
    return value.lower() if isinstance(value, str) else value


def _compared(holds: Callable[[Any, Any], bool], left: Any, right: Any) -> bool:
    return holds(rank(left), rank(right))


_COMPARISONS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    **{(sign, 2): partial(_compared, holds) for sign, holds in _COMPARISONS.items()},
    ("and", 2): lambda left, right: bool(left and right),
    ("or", 2): lambda left, right: bool(left or right),
    ("!", 1): not_,
    ("contains", 2): _contains,
    ("econtains", 2): _econtains,
    ("icontains", 2): lambda whole, part: _contains(_lowered(whole), _lowered(part)),
    ("startswith", 2): _on_text(str.startswith),
    ("endswith", 2): _on_text(str.endswith),
    ("lower", 1): _on_text(str.lower),
    ("upper", 1): _on_text(str.upper),
    ("length", 1): lambda value: len(value) if isinstance(value, str | list | dict) else 0,
    ("default", 2): lambda value, otherwise: otherwise if value is None else value,
    ("date", 1): _date,
}
"""Each operator and function, by its name and its number of arguments."""

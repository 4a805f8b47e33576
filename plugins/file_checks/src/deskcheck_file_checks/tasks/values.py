"""The values that a seed draws, and putting them where a task file has `{{name}}`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from deskcheck import Dice

Value = str | int | float | bool
Values = dict[str, Value]
"""One seed's, by name. Those of a table are named `table.field`."""

_PLACEHOLDER = re.compile(r"\{\{ *([\w.-]+) *\}\}")
_TYPED = {"value", "equals", "at_least", "at_most", "where", "tolerance"}


class Span(Struct, frozen=True, forbid_unknown_fields=True):
    """The whole numbers from one to another."""

    low: int = msgspec.field(name="from")
    high: int = msgspec.field(name="to")

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise ValueError("from is above to: swap them")


Options = dict[str, Span | Annotated[list[Value | Values], Meta(min_length=1)]]
"""What each name may stand for."""


def draw(options: Options, dice: Dice) -> Values:
    """Choose a value for each name. Seed 0 takes the first."""
    values: Values = {}
    for name, among in options.items():
        if isinstance(among, Span):
            values[name] = dice.integer(among.low, among.high) if dice.seed else among.low
        elif isinstance(chosen := dice.vary(among[0], among), dict):
            values |= {f"{name}.{field}": value for field, value in chosen.items()}
        else:
            values[name] = chosen
    return values


def names_in(text: str) -> list[str]:
    """Return the names that a text has placeholders for."""
    return _PLACEHOLDER.findall(text)


def spelt(value: Value) -> str:
    """Return a value as it is written in a text."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def filled(data: Any, values: Mapping[str, Value], *, is_typed: bool = False) -> Any:
    """Fill in the texts of some plain data. A check's whole value keeps its type.

    Raises:
        KeyError: A placeholder has no value.
    """
    if isinstance(data, list):
        return [filled(each, values, is_typed=is_typed) for each in data]
    if isinstance(data, dict):
        is_of_text = str(data.get("kind")).startswith("text_")
        return {
            filled(key, values): filled(
                each, values, is_typed=is_typed or (key in _TYPED and not is_of_text)
            )
            for key, each in data.items()
        }
    if not isinstance(data, str):
        return data
    if is_typed and (whole := _PLACEHOLDER.fullmatch(data)):
        return values[whole[1]]
    return _PLACEHOLDER.sub(lambda found: spelt(values[found[1]]), data)


def filled_file(data: bytes, values: Mapping[str, Value]) -> bytes:
    """Fill in a file's own placeholders. Other braces, such as a template's, stay."""
    for name, value in values.items():
        data = data.replace(f"{{{{{name}}}}}".encode(), spelt(value).encode())
    return data


def whole_word(value: Value) -> re.Pattern[str]:
    """Return a pattern for a value where it is no part of a longer word or number."""
    return re.compile(rf"(?<![^\W_])(?<!\d\.){re.escape(spelt(value))}(?![^\W_]|\.\d)")

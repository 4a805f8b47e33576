"""A Math Note as a small program: lines that define variables, and lines that ask for a result.

Notes puts a token in place of a closing equals sign, and keeps the result as that token's text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice

from msgspec import Struct

from deskcheck import limits
from deskcheck.text import plain
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Paragraph
from deskcheck_kit.answers import Answer
from deskcheck_mac_utilities.readers.arithmetic import NotArithmetic, evaluate

_NAME = re.compile(r"[^\W\d][\w' -]*")


class Statement(Struct, frozen=True):
    """A line with an equals sign.

    Attributes:
        name: The variable that it defines, if any, in lower case.
        expression: What it works out, in lower case and without any label.
        asks: Whether it ends in an equals sign, and so shows a result.
        shown: The result that Notes stored for it, if any.
    """

    name: str | None
    expression: str
    asks: bool
    shown: Decimal | None


def read_statements(paragraphs: Sequence[Paragraph]) -> list[Statement]:
    """Return a note's statements. Other lines are prose."""
    statements = [each for paragraph in paragraphs for each in _statements(paragraph)]
    limits.PARTS.of("lines of arithmetic").check(len(statements), "the note")
    return statements


def run(
    statements: Sequence[Statement], overrides: Mapping[str, Decimal] = {}
) -> list[Decimal | None]:
    """Return each statement's value, if it has one, as if `overrides` had been typed in."""
    variables: dict[str, Decimal] = {}
    values: list[Decimal | None] = []
    for statement in statements:
        value = overrides.get(statement.name or "")
        try:
            value = evaluate(statement.expression, variables) if value is None else value
        except NotArithmetic:
            variables.pop(statement.name or "", None)
        if statement.name and value is not None:
            variables[statement.name] = value
        values.append(value)
    return values


def _statements(paragraph: Paragraph) -> Iterator[Statement]:
    tokens = iter(paragraph.attachments)
    for line in paragraph.text.splitlines():
        own = islice(tokens, line.count(PLACEHOLDER))
        results = [token for token in own if token.kind == "result"]
        text = plain(line.replace(PLACEHOLDER, "=" if results else " "))
        if "=" not in text:
            continue
        stored = results[-1].text if results else ""
        limits.PHRASE_LENGTH.check(len(text) + len(stored), "a line of arithmetic")
        parts = [
            part.rpartition(":")[2].strip() for part in text.casefold().rstrip("= ").split("=")
        ]
        name = parts[-2] if len(parts) > 1 and _NAME.fullmatch(parts[-2]) else None
        shown = Answer(stored).numbers
        value = shown[0].value if len(shown) == 1 else None
        yield Statement(name, parts[-1], text.endswith("="), value)

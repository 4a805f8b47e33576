"""The numbers in a line of text, however they were typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from typing import Literal

from msgspec import Struct

from deskcheck import limits
from deskcheck_kit.answers.units import CURRENCY, unit_at

Mark = Literal[".", ","]
"""What stands before a number's decimals."""

_OTHER: dict[Mark, Mark] = {".": ",", ",": "."}
_BARE = {mark: str.maketrans(mark, ".", f" '{other}") for mark, other in _OTHER.items()}
_SUPERSCRIPTS = str.maketrans(
    "\u2070\xb9\xb2\xb3\u2074\u2075\u2076\u2077\u2078\u2079\u207b", "0123456789-"
)
# A space groups thousands only in a whole part: 1 234.5 is one number, and 30.5 203.2 is two.
_SPACED = r"[1-9]\d{0,2}(?: \d{3}(?!\d)){1,9}"
_DIGITS = rf"(?:{_SPACED}|(?:(?<![\w.])\.)?\d+)(?:[.,']\d+)*"
_RAISED = r"\u207b?[\u2070\xb9\xb2\xb3\u2074-\u2079]{1,3}"
_EXPONENT = rf"e[+-]?\d{{1,4}}(?!\d)| ?[x\xd7*] ?10(?:\^[+-]?\d{{1,3}}|{_RAISED})"
_NUMBER = (
    r"(?i)(?:(?<![\w)])(?P<minus>-)|(?<!\w)|(?<=[\d ]x)|(?<=\d[a-z]x)|(?<=\d[a-z]{2}x))"
    rf"(?:(?P<currency>{CURRENCY}) ?(?P<late_minus>-)?)?"
    r"(?:0[x\xd7](?P<hex>[0-9a-f][0-9a-f_]*)(?![.,]\d)"
    rf"|(?P<digits>{_DIGITS})(?P<exponent>{_EXPONENT})?)"
)
_BASE = re.compile(r"^(?:e|.*?10\^?)", re.IGNORECASE)
_COMMA_LOCALES = (
    "(?:bg|ca|cs|da|de|el|es|et|fi|fr|hr|hu|id|it|lt|lv|nb|nl|pl|pt|ro|ru|sk|sl|sr|sv|tr|uk|vi)"
    "(?![a-z]|[_-](?:CH|LI|MX|US))"
)


class Number(Struct, frozen=True):
    """A number as it was typed.

    Attributes:
        value: Its value. `0x1F` is 31.
        unit: The symbol of its unit or currency, such as `kPa`, `L/s`, `m2` or `USD`.
        places: How many decimals were typed.
        start: Where it starts in the plain text.
    """

    value: Decimal
    unit: str | None = None
    places: int = 0
    start: int = 0

    def near(self, key: Decimal | int, within: Decimal | int | str = 0) -> bool:
        """Whether it is no further than `within` from `key`. Neither is ever a float."""
        return key - Decimal(within) <= self.value <= key + Decimal(within)


def half_unit(places: int) -> Decimal:
    """Return how far from its exact value a number can be that is right to so many decimals."""
    return Decimal(5).scaleb(-places - 1)


def read_numbers(text: str, mark: Mark = ".") -> list[Number]:
    """Return the numbers in plain text. `mark` settles those, like 1,234, that can be two ways.

    Digits that end a word, as in Q7 or m2, are no number.
    """
    limits.PHRASE_LENGTH.check(len(text), "the answer")
    numbers: list[Number] = []
    position = 0
    while found := re.compile(_NUMBER).search(text, position):
        values = list(_values(found, mark))
        unit, position = unit_at(text, found.end())
        if found["currency"] and unit is None:
            unit = unit_at(found["currency"])[0]
        if found["minus"] or found["late_minus"]:
            values[0] = values[0].copy_negate()
        numbers += (Number(each, unit, _places(each), found.start()) for each in values)
    return numbers


def mark_of(locale: str | None) -> Mark:
    """Return the decimal mark of a locale such as `de_DE`. An unknown one has a point."""
    return "," if re.match(_COMMA_LOCALES, locale or "") else "."


def decimal_mark(text: str) -> Mark | None:
    """Return the mark that most of the numbers in plain text call for, if they call for one."""
    votes = dict.fromkeys(_OTHER, 0)
    for found in re.finditer(_NUMBER, text):
        fitting = [mark for mark in _OTHER if _form(mark).fullmatch(found["digits"] or "")]
        if len(fitting) == 1:
            votes[fitting[0]] += 1
    return None if votes["."] == votes[","] else max(votes, key=votes.__getitem__)


def _values(found: re.Match[str], mark: Mark) -> Iterator[Decimal]:
    """Yield the one number that was matched, or several that have no space between them."""
    if found["hex"]:
        yield Decimal(int(found["hex"].replace("_", ""), 16))
        return
    digits = found["digits"]
    if not _form(mark).fullmatch(digits) and _form(_OTHER[mark]).fullmatch(digits):
        mark = _OTHER[mark]
    power = _BASE.sub("", found["exponent"] or "0").translate(_SUPERSCRIPTS)
    for part in _form(mark).findall(digits):
        yield Decimal(f"{part.translate(_BARE[mark])}e{power}")


def _places(value: Decimal) -> int:
    return max(0, -int(value.as_tuple().exponent))


@cache
def _form(mark: Mark) -> re.Pattern[str]:
    """Return the pattern of a number under one convention, Indian grouping included."""
    group, point = f"[ '{_OTHER[mark]}]", re.escape(mark)
    grouped = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}}){{1,9}}"
    if mark == ".":
        grouped += r"|[1-9]\d?(?:,\d\d){1,9},\d{3}"
    return re.compile(rf"(?:(?:{grouped})(?!\d)|\d+)(?:{point}\d+)?|^{point}\d+")

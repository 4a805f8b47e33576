"""What a number format does to a number, whichever way its code is spelt."""

from __future__ import annotations

import math
import operator
import re
from typing import Final, NamedTuple

from msgspec.structs import replace

from deskcheck import Outcome
from deskcheck_excel_charts.readers.appearance import BASIC_COLOURS
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.model import Data, Font, NumberFormat, Value, areas_of

_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)"
    | \\(?P<escaped>.)
    | \[\$(?P<currency>[^\]-]*)[^\]]*\]
    | \[[^\]]*\] | [_*].                     # a colour, a condition or padding
    | (?P<digits>[0#?][0#?,]*(?:\.[0#?]*,*)?|\.[0#?]+,*)
    | (?P<other>.)
    """,
    re.VERBOSE | re.DOTALL,
)
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]', re.DOTALL)
_SECTION = re.compile(rf";((?:{_LITERAL.pattern}|[^;])*)", re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]{1,2})(-?\d+(?:\.\d+)?)\]")
_COMPARISONS: Final = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<>": operator.ne,
}
_MOST_ROUNDED: Final = 0.1
"""How much of a column's greatest number its format may round away."""
_SIGNS = str.maketrans("", "", "+-\u2212() \u00a0")


class Notation(NamedTuple):
    """How a number is written.

    Attributes:
        prefix: The text ahead of it, without spaces or a sign.
        decimals: The fixed number of decimals; None if it varies or no number is shown.
        suffix: The text after it, likewise, in lower case.
        scale: What it is multiplied by: 100 for a percentage, 0.001 for thousands.
        grouped: Whether thousands are separated.
    """

    prefix: str = ""
    decimals: int | None = 0
    suffix: str = ""
    scale: float = 1
    grouped: bool = False


def sections(code: str) -> list[Notation]:
    """Read a format code: how it writes a positive number, then a negative one if it says."""
    return [_notation(section) for section in _split(code)[:2]]


def is_date(code: str) -> bool:
    """Whether a code writes a number as a day or a month of the calendar."""
    letters = _marks(_split(code)[0])
    return "mmm" in letters or ("m" in letters and ("d" in letters or "y" in letters))


def prints_nothing(code: str, *, text: bool = False) -> bool:
    """Whether a code leaves out a positive number, or with `text`, a word."""
    parts = _split(code)
    if text:
        return len(parts) > 3 and "@" not in _marks(parts[3])
    is_conditional = any(tag.startswith(("[<", "[>", "[=")) for tag in _LITERAL.findall(parts[0]))
    return not re.search("[0#?@dmyhs]", _marks(";".join(parts) if is_conditional else parts[0]))


def coloured(font: Font, code: str) -> Font:
    """Return a font in the colour that a code gives a positive number, as `[White]0` does."""
    return replace(font, colour=_colour(_split(code)[0]) or font.colour)


def cell_colour(value: Value, code: str) -> str | None:
    """Return the colour that a code gives a cell's value."""
    return _colour(_section_for(value, code))


def _colour(section: str) -> str | None:
    """Return the colour that a section names, as `[White]` or `[Color 2]`."""
    tags = {tag.lower().replace(" ", "") for tag in _LITERAL.findall(section)}
    for number, (name, colour) in enumerate(BASIC_COLOURS.items(), 1):
        if tags & {f"[{name}]", f"[color{number}]"}:
            return colour
    return None


def misstates(value: Value, code: str, meant: str, greatest: float) -> bool:
    """Whether a number format hides a value or misleads about it.

    Args:
        value: What the cell holds.
        code: The format that it has.
        meant: The one that it had, which tells whether it is a date or a percentage.
        greatest: The size of the greatest number in its column.
    """
    section, usual = _section_for(value, code), _section_for(value, meant)
    marks, usual_marks = _marks(section), _marks(usual)
    if not isinstance(value, float):
        return "@" not in marks and "#" not in marks
    if unit := next((unit for unit in "dm" if unit in usual_marks), None):
        return unit not in marks or ("h" in marks and "d" not in marks)
    if not value:
        return False  # a blank or a dash is a usual way to write it
    is_number = re.search("[0#?@]", marks) and not re.search("[dmyhs]", marks)
    is_false_share = "%" in marks and "%" not in usual_marks and greatest > 1
    written, was = _notation(section), _notation(usual)
    is_rescaled = written.suffix == was.suffix and written.scale != was.scale
    return not is_number or is_false_share or is_rescaled or _misleads(value, written, greatest)


def _misleads(value: float, written: Notation, greatest: float) -> bool:
    """Whether a notation adds digits, scales with no unit, or rounds too much away."""
    has_false_digits = written.prefix[-1:].isdigit() or written.suffix[:1].isdigit()
    if has_false_digits or (written.scale < 1 and not written.suffix):
        return True
    if written.decimals is None or not written.scale:
        return False
    rounded = round(value * written.scale, written.decimals) / written.scale
    return not math.isclose(rounded, value, rel_tol=0, abs_tol=_MOST_ROUNDED * greatest)


def _split(code: str) -> list[str]:
    """Return a code's sections. Excel keeps no more than 255 characters of one."""
    return _SECTION.findall(f";{code[:255]}")


def _section_for(value: Value, code: str) -> str:
    """Return the part of a format code that applies to a value."""
    sections = _split(code)[:4]
    if not isinstance(value, float):
        return sections[-1] if len(sections) == 4 or "@" in sections[-1] else "@"
    if not _CONDITION.search(code):
        index = 0 if value > 0 else 1 if value < 0 else 2
        return sections[index if index < len(sections) else 0]
    for section in sections:
        test = _CONDITION.search(section)
        if not test or _COMPARISONS.get(test[1], operator.eq)(value, float(test[2])):
            return section
    return "General"


def _marks(section: str) -> str:
    """Return the characters of a format that stand for the value, in lower case."""
    return _LITERAL.sub("", section).lower().replace("general", "#")


def _notation(section: str) -> Notation:
    digits, scale, texts = "", 1.0, ["", ""]
    for token in _TOKEN.finditer(section):
        if token["digits"] and not digits:
            digits = token["digits"]
        else:
            texts[bool(digits)] += next(filter(None, token.groups()), "")
            scale *= 100 if token["other"] == "%" else 1
    body = digits.rstrip(",")
    fraction = body.partition(".")[2]
    return Notation(
        prefix=texts[0].translate(_SIGNS),
        decimals=len(fraction) if digits and set(fraction) <= {"0"} else None,
        suffix=texts[1].translate(_SIGNS).lower(),
        scale=scale / 1000 ** (len(digits) - len(body)),
        grouped="," in body,
    )


def code_in_effect(book: Book, number_format: NumberFormat | None, data: Data | None) -> str:
    """Return the code that applies, which is the cells' own unless one is set."""
    areas = areas_of(data)
    if areas and (number_format is None or number_format.linked):
        return book.number_format(areas[0])
    return number_format.code if number_format else "General"


def written_as(what: str, code: str, wanted: str, *, largest: float) -> Outcome:
    """Judge that a code writes numbers as another does, up to the largest that it must write."""

    def effect(notation: Notation) -> Notation:
        return notation._replace(grouped=notation.grouped and largest * notation.scale >= 1000)

    aim = effect(sections(wanted)[0])
    is_right = all(effect(each) == aim for each in sections(code))
    return Outcome(is_right, f"{what} in the format {wanted}", f"{what} in the format {code}")

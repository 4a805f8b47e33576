"""A paper tape that Calculator saved, up to macOS 14.

No description of its layout is published, so this takes from it only what any layout has.
"""

from __future__ import annotations

import re
from decimal import Decimal

from msgspec import Struct

from deskcheck import limits
from deskcheck.reading import decode_text
from deskcheck_kit.answers import Answer

_POWER = re.compile(r"\^|\*\*|\bpow\b|x\u02b8|y\u02e3", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9][0-9.,'\xa0\u202f\u2019]{0,60}")


class Tape(Struct, frozen=True):
    """A tape's lines, whether one raises to a power, and its numbers without their signs.

    A number such as 1,234 is listed as it reads under either decimal mark.
    """

    lines: tuple[str, ...]
    has_power: bool
    numbers: tuple[Decimal, ...]


def read_tape(data: bytes) -> Tape:
    """Read a tape."""
    limits.TEXT_SIZE.check(len(data), "the tape")
    text = decode_text(data)
    numbers = (
        number.value
        for spelt in dict.fromkeys(_NUMBER.findall(text))
        for answer in (Answer(spelt, "."), Answer(spelt, ","))
        for number in answer.numbers
    )
    lines = tuple(line.strip() for line in text.splitlines() if line.strip())
    return Tape(lines, bool(_POWER.search(text)), tuple(dict.fromkeys(numbers)))

"""The two files in which Calculator keeps its state."""

from __future__ import annotations

import re
from configparser import ConfigParser
from decimal import Decimal
from unicodedata import normalize

import msgspec
from msgspec import Struct

from deskcheck import limits
from deskcheck.reading import parsing

GROUP = "org/gnome/calculator"

# As in 1.5376x10^2, with a times sign, a raised exponent and true minus signs.
_REAL = re.compile(
    r"(?P<digits>\u2212?[0-9]{1,99}(?:\.[0-9]{1,99})?)"
    r"(?:\xd710(?P<exponent>\u207b?[\u2070\xb9\xb2\xb3\u2074-\u2079]{1,2}))?"
)


class Settings(Struct, frozen=True, rename="kebab"):
    """What Calculator was set to when it was last closed. The defaults are its own.

    Attributes:
        button_mode: `basic`, `advanced`, `financial`, `programming` or `keyboard`.
        word_size: Programming mode's, in bits.
        source_units: The unit that Advanced mode converts from, such as `pound`.
        target_units: The unit that it converts to, such as `kilograms`.
    """

    button_mode: str = "basic"
    word_size: int = 64
    source_units: str = "degree"
    target_units: str = "radian"


def read_settings(data: bytes) -> Settings:
    """Read the file of GSettings' `keyfile` backend, which other apps may share."""
    limits.TEXT_SIZE.check(len(data), "it")
    groups = ConfigParser(interpolation=None, strict=False)
    with parsing("a file of settings"):
        groups.read_string(data.decode())
        stored = groups.items(GROUP) if GROUP in groups else []
        values = {key: value.strip("'") for key, value in stored}
        return msgspec.convert(values, Settings, strict=False)


def read_variables(data: bytes) -> dict[str, Decimal | None]:
    """Read the file `registers`. None stands for a value that is complex, or 100 digits long."""
    limits.TEXT_SIZE.check(len(data), "it")
    with parsing("a list of variables"):
        lines = [line.partition("=") for line in data.decode().split("\n")]
    return {name.strip(): _real(value.strip()) for name, equals, value in lines if equals}


def _real(text: str) -> Decimal | None:
    if (found := _REAL.fullmatch(text)) is None:
        return None
    spelt = normalize("NFKC", f"{found['digits']}e{found['exponent'] or 0}")
    value = Decimal(spelt.replace("\u2212", "-"))
    return Decimal(f"{value:f}")  # 150, and not 1.5E+2

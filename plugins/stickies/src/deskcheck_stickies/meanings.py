"""Units that have several meanings, and telling which of them a reason names."""

from __future__ import annotations

import re

_US = r"usa|u\.s(?:\.a)?|united states|american?|(?-i:US)"
_UK = r"imperial|imp|uk|u\.k|british"
_BARE_TON = r"(?<!metric )tons?(?= (?:or|vs\.?) tonne)"

MEANINGS = {
    "gallon": {"US": rf"{_US}|3[.,](?:7[89]\d*|8)", "imperial": rf"{_UK}|4[.,]5\d*"},
    "ton": {
        "short": rf"{_US}|907|2,?000 ?(?:lbs?|pounds)|{_BARE_TON}",
        "metric": r"metric|tonnes?|1,?000 ?kg",
        "long": rf"{_UK}|1,?016|2,?240",
    },
}
"""For each unit, a pattern for each thing that it could mean, by its name or its size."""

# Names that are everyday words too, as in "tell us" and "how long", and what each would mean.
_EVERYDAY = {"gallon": {"us": "US"}, "ton": {"us": "short", "short": "short", "long": "long"}}
_UNIT = r"(?:(?:liquid )?gal(?:lon)?s?|tons?)\b"
_OR = r"(?:,? (?:n?or|and|vs\.?|versus) | ?/ ?)(?:(?:an?|the|maybe) )?"
_DENIED = r"(?<!if )not (?:(?:an?|the) )?"


def named(reason: str, unit: str) -> set[str]:
    """Return the meanings of a unit that some plain text offers.

    One that it denies is not offered. An everyday word is a name only in front of the unit, or in
    a choice with another name.
    """
    name = "(?:{})".format("|".join([*MEANINGS[unit].values(), *_EVERYDAY[unit]]))
    reason = re.sub(rf"(?i)\b{_DENIED}{name}(?!\w)", "|", reason)

    def has(pattern: str) -> bool:
        return re.search(rf"(?i)\b(?:{pattern})(?!\w)", reason) is not None

    def is_name(word: str) -> bool:
        joined = _OR if word == "us" else f"(?:{_OR}|, )"
        aside = r"\.?(?: \([^()]*\))?"
        leading = rf"{word}(?:[ -]{_UNIT}|{aside}{joined}{name})"
        return has(rf"{leading}|{name}(?: {_UNIT})?{aside}{joined}{word}")

    plainly = {meaning for meaning, pattern in MEANINGS[unit].items() if has(pattern)}
    return plainly | {meaning for word, meaning in _EVERYDAY[unit].items() if is_name(word)}

"""The units that may follow a number, and the ways that people spell them."""

from __future__ import annotations

import re

_METRE = "met(?:er|re)s?"
_LITRE = "(?:l|\u2113|lit(?:er|re)s?)"
_GALLON = r"(?:(?:us|uk|imp(?:erial)?) ?)?gal(?:lon)?s?"
_DEGREE = "(?:[\xb0\xba\u02da] ?|deg(?:rees?)? ?)?"
_PER = "(?: ?/ ?| per )"

# Each symbol, with a pattern that ignores case. The first to match a whole word is taken.
_SPELLINGS = {
    "km/h": f"(?:km|kilo{_METRE}){_PER}h(?:r|our)?|kph|kmh",
    "mph": f"mph|mi(?:les?)?{_PER}h(?:r|our)?",
    "m/s": f"(?:m|{_METRE}){_PER}s(?:ec(?:ond)?)?",
    "L/s": f"{_LITRE}{_PER}s(?:ec(?:ond)?)?|lps",
    "L/min": f"{_LITRE}{_PER}min(?:ute)?|lpm",
    "gal/min": f"{_GALLON}{_PER}min(?:ute)?|gpm",
    "BTU/h": f"btus?{_PER}h(?:r|our)?|btuh",
    "m2": rf"m\^?[2\xb2]|sq(?:uare)?\.? ?(?:m|{_METRE})",
    "ft2": r"ft\^?[2\xb2]|sq(?:uare)?\.? ?(?:ft|feet|foot)",
    "m3": rf"m\^?[3\xb3]|cu(?:bic)?\.? ?(?:m|{_METRE})",
    "mm": f"mm|milli{_METRE}",
    "cm": f"cm|centi{_METRE}",
    "km": f"km|kilo{_METRE}",
    "m": f"m|{_METRE}",
    "in": "inch(?:es)?|in(?! [a-z]{2})",
    "ft": "ft|feet|foot",
    "yd": "yds?|yards?",
    "mi": "mi|miles?",
    "mL": f"milli{_LITRE}|ml",
    "L": _LITRE,
    "gal": _GALLON,
    "mg": "mg|milligrams?",
    "kg": "kgs?|kilo(?:gram(?:me)?)?s?",
    "g": "g|gram(?:me)?s?",
    "t": "t|ton(?:ne)?s?",
    "oz": "oz|ounces?",
    "psi": "psi[ag]?|pounds per square inch",
    "lb": "lbs?|pounds?",
    "kPa": "kpa|kilopascals?",
    "MPa": "mpa|megapascals?",
    "Pa": "pa|pascals?",
    "bar": "bars?",
    "\xb0C": f"\u2103|{_DEGREE}c(?:elsius)?",
    "\xb0F": f"\u2109|{_DEGREE}f(?:ahrenheit)?(?![(])",
    "K": "k|kelvins?",
    "kWh": "kwh|kilowatt[- ]hours?",
    "kW": "kw|kilowatts?",
    "MW": "mw|megawatts?",
    "W": "w|watts?",
    "hp": "hp|horsepower",
    "days": "d|days?",
    "weeks": "weeks?",
    "months": "months?",
    "%": "%|per ?cent",
    "USD": r"usd|(?:us ?)?(?:\$|dollars?)",
    "EUR": "eur|\u20ac|euros?",
    "GBP": "gbp|\xa3",
    "JPY": "jpy|[\xa5\uffe5]|yen",
    "CHF": "chf|francs?",
}
_CHOICES = "|".join(f"({spelling})" for spelling in _SPELLINGS.values())
_UNIT = rf"(?i) ?(?:{_CHOICES})(?!(?!x ?\d)[^\W\d])"

SYMBOLS = tuple(_SPELLINGS)
CURRENCY = "|".join(_SPELLINGS[symbol] for symbol in ("USD", "EUR", "GBP", "JPY", "CHF"))
"""A pattern for the units that may also come before a number."""


def unit_at(text: str, position: int = 0) -> tuple[str | None, int]:
    """Return the symbol of the unit that is spelt at a position, if one is, and where it ends."""
    found = re.compile(_UNIT).match(text, position)
    if found is None or found.lastindex is None:
        return None, position
    return SYMBOLS[found.lastindex - 1], found.end()

"""The dates in a line of text, however they were typed."""

from __future__ import annotations

import re
from datetime import date
from functools import cache

_MONTHS = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?"),
    *("aug(?:ust)?", "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
_YEAR = re.compile(r"\d{4}")  # every date has one, and it is far quicker to look for


def read_dates(text: str) -> list[date | None]:
    """Return the dates in plain text: None for one that is no day, or like 01/02/2026 is two."""
    return [_day(found[0]) for found in _pattern().finditer(text)]


def without_dates(text: str) -> str:
    """Blank out the dates in plain text, leaving everything else in its place."""
    return _pattern().sub(lambda found: "|" * len(found[0]), text) if _YEAR.search(text) else text


def _day(spelt: str) -> date | None:
    parts = re.findall(r"\d+", spelt)
    numbers = [int(part) for part in parts]
    if len(numbers) == 2:
        month = next(
            n for n, name in enumerate(_MONTHS, 1) if re.search(name, spelt, re.IGNORECASE)
        )
        day, year = numbers
    elif len(parts[0]) == 4:
        year, month, day = numbers
    else:
        day, month, year = numbers
        if month > len(_MONTHS):
            day, month = month, day
        elif day <= len(_MONTHS) and day != month and "." not in spelt:
            return None
    try:
        return date(year, month, day)
    except ValueError:
        return None


@cache
def _pattern() -> re.Pattern[str]:
    month, day = rf"(?:{'|'.join(_MONTHS)})\.?", r"\d\d?(?:st|nd|rd|th|\.)?"
    forms = (
        r"\d{4}(?P<a>[-/.])\d\d?(?P=a)\d\d?",
        r"\d\d?(?P<b>[-/.])\d\d?(?P=b)\d{4}",
        rf"{day}[ -](?:of )?{month},?[ -]\d{{4}}",
        rf"{month} {day},? \d{{4}}",
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(forms)})(?!\d)", re.IGNORECASE)

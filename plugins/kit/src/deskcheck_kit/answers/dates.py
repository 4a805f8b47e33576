"""The dates in a line of text, however they were typed."""

from __future__ import annotations

import re
from datetime import date

_MONTHS = (
    *("jan(?:uary)?", "feb(?:ruary)?", "mar(?:ch)?", "apr(?:il)?", "may", "june?", "july?"),
    *("aug(?:ust)?", "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?", "dec(?:ember)?"),
)
_MONTH, _DAY = rf"(?:{'|'.join(_MONTHS)})\.?", r"\d\d?(?:st|nd|rd|th|\.)?"
_FORMS = (
    r"\d{4}(?P<a>[-/.])\d\d?(?P=a)\d\d?",
    r"\d\d?(?P<b>[-/.])\d\d?(?P=b)\d{4}",
    rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]\d{{4}}",
    rf"{_MONTH} {_DAY},? \d{{4}}",
)
_DATE = rf"(?i)(?<!\w)(?:{'|'.join(_FORMS)})(?!\d)"


def read_dates(text: str) -> list[date | None]:
    """Return the dates in plain text: None for one that is no day, or like 01/02/2026 is two."""
    return [_day(found[0]) for found in re.finditer(_DATE, text)]


def without_dates(text: str) -> str:
    """Blank out the dates in plain text, leaving everything else in its place."""
    return re.sub(_DATE, lambda found: "|" * len(found[0]), text)


def _day(spelt: str) -> date | None:
    parts = re.findall(r"\d+", spelt)
    numbers = [int(part) for part in parts]
    if len(numbers) == 2:
        month = next(n for n, name in enumerate(_MONTHS, 1) if re.search(f"(?i){name}", spelt))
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

"""Checks on colours, wording and the legend."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, Final

from deskcheck import Outcome
from deskcheck.text import plain, quoted
from deskcheck_excel_charts.checks.sight import Part
from deskcheck_excel_charts.checks.work import Checks, Column, Work
from deskcheck_excel_charts.readers.model import Side, Text

_OPAQUE = re.compile("#[0-9A-F]{6}")
_ROUNDING: Final = 1
"""How far a channel may be out, since programs round a theme colour's shades differently."""


def channels(colour: str | None) -> bytes | None:
    """Return a plain colour's red, green and blue, or None for any other kind of fill."""
    return bytes.fromhex(colour[1:]) if colour and _OPAQUE.fullmatch(colour) else None


def is_colour(found: str | None, wanted: str, delta_e: float | None = None) -> bool:
    """Whether a colour is the one wanted, or within a distance of it by CIEDE2000."""
    ours, theirs = channels(found), channels(wanted)
    if found is None or ours is None or theirs is None:
        return found == wanted
    if delta_e is None:
        return all(abs(a - b) <= _ROUNDING for a, b in zip(ours, theirs, strict=True))
    from coloraide import Color

    return Color(found).delta_e(wanted, method="2000") <= delta_e


def coloured(
    what: str, found: Iterable[str | None], wanted: str, delta_e: float | None = None
) -> Outcome:
    """Judge that one or more things all have a colour."""
    distinct = list(dict.fromkeys(found))
    is_right = bool(distinct) and all(is_colour(c, wanted, delta_e) for c in distinct)
    near = f" to within ΔE {delta_e:g}" if delta_e else ""
    observed = " and ".join(colour or "automatic" for colour in distinct) or "absent"
    return Outcome(is_right, f"{what} {wanted}{near}", f"{what} {observed}")


def filled(work: Work[Any], column: Column, colour: str, delta_e: float | None = None) -> Outcome:
    """Judge that every bar of a column's series has a colour."""
    fills = work.series(column).fills(len(column.values))
    return coloured(f"{column.name} filled", fills, colour, delta_e)


def says(work: Work[Any], what: str, text: Text | None, wanted: str) -> Outcome:
    """Judge the wording of a title or a series' name."""
    expected = f"{what} {quoted(wanted)}"
    if text is None:
        return Outcome(0, expected, f"no {what}")
    found = work.book.wording(text)
    return Outcome(plain(found) == plain(wanted), expected, f"{what} {quoted(found)}")


def title(work: Work[Any], wanted: str | None = None) -> Checks:
    """Judge that the chart's title is the one wanted, by default the seed's `title`."""
    yield says(work, "title", work.chart.title, wanted or work.values.title)
    yield work.shows(Part.TITLE)


def legend(work: Work[Any], side: Side | None) -> Checks:
    """Judge where the legend is, or with None, that there is none."""
    key = work.chart.legend
    found = key and f"at the {key.position}" + ", with entries deleted" * bool(key.deleted_entries)
    yield option("legend", found or "off", f"at the {side}" if side else "off")
    yield work.shows(Part.LEGEND)


def switch(what: str, found: object, *, wanted: bool = True) -> Outcome:
    """Judge something that is either on or off."""
    return option(what, "on" if found else "off", "on" if wanted else "off")


def option(what: str, found: str | None, wanted: str) -> Outcome:
    """Judge a choice from a list."""
    return Outcome(found == wanted, f"{what} {wanted}", f"{what} {found or 'not set'}")

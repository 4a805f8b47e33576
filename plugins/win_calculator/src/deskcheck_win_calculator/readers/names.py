"""The names that Calculator gives its elements, in the display languages that can be read.

Elements are found by AutomationId, which is the same everywhere. Their values lie in their names,
which follow formats in the app's `Resources.resw`. To add a language, add its formats here.
"""

from __future__ import annotations

import re
import unicodedata

from deskcheck import UiNode, Unavailable, limits
from deskcheck_win_calculator.readers.model import LineStyle, Mode

LANGUAGES = {"en": "English", "de": "German"}

MODES: dict[Mode, tuple[str, ...]] = {
    "standard": ("Standard",),
    "scientific": ("Scientific", "Wissenschaftlich"),
    "programmer": ("Programmer", "Programmierer"),
    "graphing": ("Graphing", "Diagramm"),
    "date": ("Date calculation", "Datumsberechnung"),
}
LINE_STYLES: dict[LineStyle, tuple[str, ...]] = {
    "solid": ("Solid line style", "Linienart ohne Durchschuss"),
    "dash": ("Dash line style", "Gedankenstrichlinienart"),
    "dot": ("Dot line style", "Chart line style", "Punktlinienart"),  # "Chart" is British
}
# The longer format of a pair comes first, since the shorter matches it too.
DISPLAY = (
    *("Display is %1 point", "Display is %1", "Expression is %1, Current input is %2"),
    *("Die Anzeige lautet %1 Komma", "Die Anzeige lautet %1", "Ausdruck: %1, aktuelle Eingabe: %2"),
)
READOUTS = {
    16: ("HexaDecimal %1", "Hexadezimal %1"),
    10: ("Decimal %1", "Dezimal %1"),
    8: ("Octal %1", "Oktal %1"),
    2: ("Binary %1", "Bin\xe4r %1"),
}
CONVERTER = ("%1 Converter mode", "Konvertermodus: %1")
CONVERT_FROM = ("Convert from %1", "Aus %1 umwandeln")
CONVERTS_INTO = ("Converts into %1", "In %1 umwandeln")
GRAPH = (
    (
        "Graph viewing window, x-axis bounded by %1 and %2, y-axis bounded by %3 and %4, "
        "displaying %5 equations"
    ),
    (
        "Diagrammanzeigefenster, x-Achse begrenzt durch %1 und %2, "
        "y-Achse begrenzt durch %3 und %4, Anzeige von %5 Gleichungen"
    ),
)
HIDDEN_EQUATION = ("Show equation %1", "Gleichung %1 anzeigen")


def spoken(node: UiNode) -> str:
    """Return an element's name without direction marks, and with plain single spaces."""
    limits.PHRASE_LENGTH.check(len(node.name), "a text in Calculator's window")
    name = "".join(each for each in node.name if unicodedata.category(each) != "Cf")
    return " ".join(name.split())


def fields(node: UiNode, formats: tuple[str, ...]) -> tuple[str, ...] | None:
    """Return what stands for %1, %2 and so on in an element's name, if it has such a format."""
    for form in formats:
        pattern = re.sub(r"%\d", "(.*?)", re.escape(form))
        if found := re.fullmatch(pattern, spoken(node), re.IGNORECASE):
            return found.groups()
    return None


def required_fields(node: UiNode, formats: tuple[str, ...]) -> tuple[str, ...]:
    """Return `fields`, of an element that always has one of the formats."""
    found = fields(node, formats)
    if found is None:
        raise unreadable(node)
    return found


def unreadable(node: UiNode) -> Unavailable:
    """Return the error for a name in no known format, which is no fault of the agent's."""
    return Unavailable(
        f"Calculator calls its {node.id or node.role} {spoken(node)!r}, which cannot be read: "
        f"set the display language to {' or '.join(LANGUAGES.values())}"
    )

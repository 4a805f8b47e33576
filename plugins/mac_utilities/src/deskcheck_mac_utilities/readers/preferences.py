"""Dictionary's sources and Character Viewer's favourites, from their property lists.

The keys and their forms come from people's published settings.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import parse_json, parse_plist
from deskcheck.text import plain

THESAURUS = "Oxford American Writer's Thesaurus"
DICTIONARY = "New Oxford American Dictionary"
FRENCH = "French - English"
APPLE = "Apple Dictionary"
WIKIPEDIA = "Wikipedia"

_PICKER_PREFIX = "com.apple.cpk:"
_SOURCES = {
    "com.apple.dictionary.oawt": THESAURUS,
    "com.apple.dictionary.noad": DICTIONARY,
    "com.apple.dictionary.oxfordfrench": FRENCH,
    "com.apple.dictionary.appledictionary": APPLE,
    "com.apple.dictionary.wikipedia": WIKIPEDIA,
}


class Preference(Struct, frozen=True):
    """A preference that is a list of strings."""

    domain: str
    key: str

    def value_in(self, preferences: dict[str, Any]) -> list[str] | None:
        """Return its value, if it is set. The global domain may nest its domain."""
        nested = preferences.get(self.domain)
        value = (nested if isinstance(nested, dict) else preferences).get(self.key)
        if value is None:
            return None
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise Malformed(f"{self.key} is not a list of strings")
        limits.PARTS.of("entries").check(len(value), self.key)
        limits.PHRASE_LENGTH.check(max(map(len, value), default=0), f"an entry of {self.key}")
        return value


SOURCES = Preference("com.apple.DictionaryServices", "DCSActiveDictionaries")
FAVOURITES = Preference(
    "com.apple.CharacterPicker", "Favorites:com.apple.CharacterPicker.DefaultDataStorage"
)


def read_domain(data: bytes) -> dict[str, Any]:
    """Read one domain's preferences, as a file or as `defaults export` prints them."""
    preferences = parse_plist(data)
    if not isinstance(preferences, dict):
        raise Malformed("the preferences are not a dictionary")
    return preferences


def sources(stored: Iterable[str]) -> list[str]:
    """Name Dictionary's sources in order. Each is stored as a bundle id or as a path."""
    return list(dict.fromkeys(map(_source, stored)))


def favourites(stored: Iterable[str]) -> list[str]:
    """Return Character Viewer's favourites. Each is stored bare, or as JSON behind a prefix."""
    return [_character(entry) for entry in stored]


def _source(entry: str) -> str:
    if "/" not in entry:
        return _SOURCES.get(entry.lower(), entry)
    bundle = entry.rstrip("/").rpartition("/")[2]
    return plain(bundle.rpartition(".")[0] or bundle)


def _character(entry: str) -> str:
    if not entry.startswith(_PICKER_PREFIX):
        return entry
    match parse_json(entry.removeprefix(_PICKER_PREFIX).encode(errors="replace")):
        case {"char": str(character)}:
            return character
        case _:
            return entry

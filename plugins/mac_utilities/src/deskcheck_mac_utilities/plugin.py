"""The entry point: what this plugin offers."""

from __future__ import annotations

from collections.abc import Callable

import msgspec

from deskcheck import Family, Malformed, UiNode, View, ViewedFile, lazy_tasks
from deskcheck.reading import parsing
from deskcheck_kit.views import Readers, holds
from deskcheck_mac_utilities.readers import preferences
from deskcheck_mac_utilities.readers.preferences import FAVOURITES, SOURCES, Preference

API_VERSION = 1

_readers = Readers("deskcheck_mac_utilities.readers")
_TASKS = {
    "convert-parcels": "R04.06.01.03-T03",
    "dictionary-sources": "R04.06.01.03-T09",
    "lab-symbols": "R04.06.01.03-T10",
    "loan-tape": "R04.06.01.03-T13",
    "flat-budget": "R04.06.01.03-T14",
    "style-terms": "R04.06.01.03-T16",
    "imu-frame": "R04.06.01.03-T17",
    "contrast-audit": "R04.06.01.03-T18",
    "homoglyphs": "R04.06.01.03-T20",
    "convert-parcels-gnome": None,
    "loan-tape-gnome": None,
    "imu-frame-gnome": None,
    "lab-symbols-gucharmap": None,
    "homoglyphs-gucharmap": None,
}


def _preference_view(
    name: str, preference: Preference, field: str, decode: Callable[[list[str]], list[str]]
) -> View:
    def accepts(file: ViewedFile) -> bool:
        is_plist = file.head.startswith(b"bplist") or b"<plist" in file.head
        return is_plist and preference.key.encode() in file.data

    def read(file: ViewedFile) -> object:
        return {field: decode(preference.value_in(preferences.read_domain(file.data)) or [])}

    return View(name=name, accepts=accepts, read=read)


def _calculator(file: ViewedFile) -> object:
    from deskcheck_mac_utilities.readers.calculator import read_calculator

    with parsing("a UI tree"):
        tree = msgspec.json.decode(file.data, type=UiNode)
    if (calculator := read_calculator(tree)) is None:
        raise Malformed("no window in the tree has Calculator's display")
    return calculator


family = Family(
    lazy_tasks("mac_utilities", "deskcheck_mac_utilities.tasks", _TASKS),
    views=[
        _preference_view("dictionary-sources", SOURCES, "sources", preferences.sources),
        _preference_view("character-favourites", FAVOURITES, "favourites", preferences.favourites),
        _readers.view("dictionary-entry", "entries:read_entry", holds(b"<d:entry")),
        View(name="mac-calculator", read=_calculator),
        _readers.view("paper-tape", "tape:read_tape"),
    ],
)

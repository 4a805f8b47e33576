"""From the names that models give keys, and from text, to X's key symbols."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from xcffib import keysymdef

from deskcheck_desktop.keeper import Trouble

_EXACT: dict[str, int] = {
    name.removeprefix("XK_"): symbol
    for name, symbol in vars(keysymdef).items()
    if name.startswith("XK_")
}
_OTHER_NAMES = {
    "Control_L": "ctrl control",
    "Shift_L": "shift",
    "Alt_L": "alt option",
    "Super_L": "super meta win windows cmd command",
    "Return": "enter",
    "Escape": "esc",
    "Delete": "del",
    "Insert": "ins",
    "Page_Up": "pgup",
    "Page_Down": "pgdn",
    "Up": "arrowup",
    "Down": "arrowdown",
    "Left": "arrowleft",
    "Right": "arrowright",
    "Print": "printscreen",
    "Menu": "contextmenu",
    "space": "spacebar",
    "grave": "backquote",
    "apostrophe": "quote",
}
_UNICODE = 0x0100_0000
_TYPED_AS = {"\n": _EXACT["Return"], "\t": _EXACT["Tab"]}

SHIFT = _EXACT["Shift_L"]


def _folded(name: str) -> str:
    return re.sub("[ _-]", "", name.lower())


_BY_NAME = {_folded(name): symbol for name, symbol in _EXACT.items()} | {
    other: _EXACT[name] for name, others in _OTHER_NAMES.items() for other in others.split()
}


def of_text(text: str) -> list[int]:
    """Return the symbols that type a text."""
    return [_of_character(each) for each in re.sub("\r\n?", "\n", text)]


def of_names(names: Sequence[str]) -> list[int]:
    """Return the symbols of keys that are held together. There, `S` does not imply Shift."""
    is_chord = len(names) > 1
    return [_of_name(name.lower() if is_chord and len(name) == 1 else name) for name in names]


def of_chords(text: str) -> list[list[int]]:
    """Read keys as xdotool writes them: `ctrl+s`, `ctrl++`, or several with spaces between."""
    chords = re.sub(r"(?<=\w) *\+ *(?=\S)", "+", text).split() or [text]
    return [of_names(re.split(r"(?<=[^+])\+(?=.)", chord)) for chord in chords]


def name_of(symbol: int) -> str | None:
    """Return X's name for a symbol. Of several it is the usual one: `Page_Up`, not `Prior`."""
    return next((name for name in (*_OTHER_NAMES, *_EXACT) if _EXACT[name] == symbol), None)


def _of_name(name: str) -> int:
    if len(name) == 1:
        return _of_character(name)
    if (symbol := _EXACT.get(name) or _BY_NAME.get(_folded(name))) is None:
        raise Trouble(
            f"there is no key {name[:40]!r}: use a character, or a name such as Return, Tab, "
            "Escape, BackSpace, Delete, Up, Page_Down, F1, ctrl, shift or alt"
        )
    return symbol


def _of_character(character: str) -> int:
    if character in _TYPED_AS:
        return _TYPED_AS[character]
    if unicodedata.category(character) == "Cc":
        raise Trouble(f"{character!r} is a control character, and cannot be typed: press its key")
    return ord(character) if character <= "\xff" else _UNICODE + ord(character)

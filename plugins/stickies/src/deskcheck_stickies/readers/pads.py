"""Xpad's folder: for each pad an `info-` file, which names its `content-` file. Seen from 5.8."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from deskcheck import Malformed, ViewedFile, limits, sight
from deskcheck_stickies.readers.hues import name_of
from deskcheck_stickies.readers.ink import Ink, as_seen
from deskcheck_stickies.readers.model import Board, Frame, Note, Run, Style

INFO, CONTENT, PREFERENCES = "info-", "content-", "default-style"
TAG_MARK = "\ue000"
TAGS: dict[str, Style] = {
    "bold": "bold",
    "italic": "italic",
    "underline": "underline",
    "strikethrough": "strike",
}

Settings = Mapping[str, str]

_PAPER, _INK, _POINTS = "#FFEE99", "#000000", 9.0  # where the preferences do not say
_WINDOW = "#F6F5F4"  # GTK's own, which shows through paper that is not opaque
_COLOUR = re.compile(r"rgba?\((\d{1,3}),(\d{1,3}),(\d{1,3})(?:,(\d(?:\.\d{1,20})?))?\)", re.ASCII)
_FONT_SIZE = re.compile(r" (\d{1,4}(?:\.\d{1,20})?)\Z", re.ASCII)
_FACES: dict[Style, str] = {"bold": r"\b(Bold|Heavy)\b", "italic": r"\b(Italic|Oblique)\b"}
_INTEGER = re.compile(r"-?\d{1,9}", re.ASCII)


def read_pads(names: Iterable[str], read: Callable[[str], str]) -> Board:
    """Put a board together from the names of the folder's files, and a way to `read` their text."""
    present = set(names)
    pads = sorted(name for name in present if name.startswith(INFO) and not name.endswith("~"))
    limits.PARTS.of("notes").check(len(pads), "the board")

    def text_of(name: str) -> str:
        return read(name) if name in present else ""

    preferences, notes, size = settings_of(text_of(PREFERENCES)), [], 0
    for name in pads:
        info = settings_of(text_of(name))
        content = text_of(info.get("content", ""))
        size += len(content)
        limits.TEXT_SIZE.check(size, "the text of the notes")
        notes.append(replace(read_pad(info, content, preferences), id=name.removeprefix(INFO)))
    return Board(tuple(notes))


def read_folder(folder: Path) -> Board:
    """Read Xpad's folder on the grader's own disk."""
    if not folder.is_dir():
        raise Malformed("it is not a folder")
    names = (entry.name for entry in folder.iterdir() if entry.is_file())
    return read_pads(names, lambda name: decoded(ViewedFile(folder / name).data))


def read_pad(info: Settings, content: str, preferences: Settings) -> Note:
    """Return a pad as it shows. What it has from the preferences may be stale in its own file."""
    colours = info if info.get("follow_color") == "0" else preferences
    font = (info if info.get("follow_font") == "0" else preferences).get("fontname", "")
    paper = _WINDOW if colours.get("use_back") == "0" else _shown(colours, "back", _WINDOW, _PAPER)
    points = float(size[1]) if (size := _FONT_SIZE.search(font)) else _POINTS
    ink = Ink(_shown(colours, "text", paper, _INK), 1, None, 1, points, hidden=False)
    face = {style for style, words in _FACES.items() if re.search(words, font)}
    note = as_seen((((text, styles | face), ink) for text, styles in _runs(content)), paper)
    is_open = info.get("hidden", "0") == "0"
    return replace(note, colour=name_of(paper), frame=_frame(info), open=is_open)


def decoded(data: bytes) -> str:
    """Return the text of one of Xpad's files, which shows none that is not UTF-8."""
    limits.TEXT_SIZE.check(len(data), "it")
    try:
        return data.partition(b"\0")[0].decode()
    except UnicodeDecodeError:
        raise Malformed("it is not UTF-8") from None


def settings_of(text: str) -> Settings:
    """Read lines of a name, a space and a value. Of two with one name, the first counts."""
    pairs = (line.partition(" ") for line in reversed(text.split("\n")))
    return {name: value for name, space, value in pairs if space}


def _runs(content: str) -> Iterator[Run]:
    """Yield the text between the tags, each of which stands between two marks."""
    styles: frozenset[Style] = frozenset()
    for place, part in enumerate(content.split(TAG_MARK)):
        if place % 2 == 0:
            yield part.replace("\r\n", "\n"), styles
        elif style := TAGS.get(part.removeprefix("/")):
            styles = styles - {style} if part.startswith("/") else styles | {style}


def _shown(settings: Settings, name: str, behind: str, usual: str) -> str:
    if (found := _COLOUR.fullmatch(settings.get(name, ""))) is None:
        return usual
    *levels, opacity = found.groups("1")
    return sight.blend(bytes(min(int(each), 255) for each in levels).hex(), behind, float(opacity))


def _frame(info: Settings) -> Frame | None:
    values = [info.get(name, "") for name in ("x", "y", "width", "height")]
    return Frame(*map(int, values)) if all(map(_INTEGER.fullmatch, values)) else None

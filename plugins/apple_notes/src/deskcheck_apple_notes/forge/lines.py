"""The lines of a note, and the bytes that Notes stores for them."""

from __future__ import annotations

import gzip
import hashlib
import struct
from collections.abc import Iterator, Sequence

from msgspec import Struct

_TITLE, _CHECKLIST = 0, 103
_INLINE = "com.apple.notes.inlinetextattachment."


class Run(Struct, frozen=True):
    """A stretch of text with one look, or a token that displays that text.

    Attributes:
        text: What is displayed.
        colour: Its red, green, blue and alpha, from 0 to 1.
        points: Its size.
        url: The address that it links to.
        token: The type of a token.
        target: What a token refers to.
    """

    text: str
    colour: tuple[float, float, float, float] | None = None
    points: float | None = None
    url: str = ""
    token: str = ""
    target: str = ""


class Line(Struct, frozen=True):
    """A paragraph. With `done` given, it is a checklist item."""

    runs: tuple[Run, ...]
    done: bool | None = None

    @property
    def shown(self) -> str:
        """The text as it is displayed."""
        return "".join(run.text for run in self.runs)


def line(*parts: Run | str, done: bool | None = None) -> Line:
    """Make a paragraph with a run for each part."""
    return Line(tuple(Run(part) if isinstance(part, str) else part for part in parts), done)


def tag(name: str) -> Run:
    """Make the token that typing `#name` and a space leaves."""
    return Run(f"#{name}", token=f"{_INLINE}hashtag", target=name.upper())


def note_link(title: str, identifier: str) -> Run:
    """Make the token that typing `>>` and picking a note leaves."""
    address = f"applenotes:note/{identifier.lower()}?ownerIdentifier=_defaultOwner"
    return Run(title, token=f"{_INLINE}link", target=address)


def result(shown: str) -> Run:
    """Make the token that Math Notes puts in place of a closing equals sign."""
    state = "ICInlineAttachmentCalculateStateValidLTR"
    return Run(shown, token=f"{_INLINE}calculateresult", target=state)


def encode(lines: Sequence[Line], token_ids: Iterator[str]) -> bytes:
    """Return a body whose first line is its title. Each token takes the next of `token_ids`."""
    text, runs = "", b""
    for number, each in enumerate(lines):
        style = _field(2, _style(each, number))
        for run in (*each.runs, Run("\n")):
            characters = "\ufffc" if run.token else run.text
            length = _field(1, len(characters.encode("utf-16-le")) // 2)
            text += characters
            runs += _field(5, length + style + b"".join(_attributes(run, token_ids)))
    note = _field(2, text.encode()) + runs
    document = _field(1, 0) + _field(2, 0) + _field(3, note)
    return gzip.compress(_field(1, 0) + _field(2, document), mtime=0)


def _attributes(run: Run, token_ids: Iterator[str]) -> Iterator[bytes]:
    if run.points is not None:
        yield _field(3, _real(2, run.points))
    if run.url:
        yield _field(9, run.url.encode())
    if run.colour:
        yield _field(10, b"".join(map(_real, (1, 2, 3, 4), run.colour)))
    if run.token:
        yield _field(12, _field(1, next(token_ids).encode()) + _field(2, run.token.encode()))


def _style(each: Line, number: int) -> bytes:
    if each.done is None:
        return (b"" if number else _field(1, _TITLE)) + _field(3, 1)
    uuid = hashlib.sha256(f"{number} {each.shown}".encode()).digest()[:16]
    return _field(1, _CHECKLIST) + _field(5, _field(1, uuid) + _field(2, int(each.done)))


def _field(number: int, value: int | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    return _varint(number << 3 | 2) + _varint(len(value)) + value


def _real(number: int, value: float) -> bytes:
    return _varint(number << 3 | 5) + struct.pack("<f", value)


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _varint(value >> 7)

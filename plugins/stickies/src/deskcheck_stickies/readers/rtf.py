r"""RTF as Cocoa's text system writes it, which is how Stickies stores a note's text.

It follows the RTF 1.9.1 specification, and files from cocoartf824 to cocoartf2867. What sets it
apart from a general converter: `\'hh` is decoded by the current font's character set, a link gives
only its visible text, and an attachment is one U+FFFC.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_stickies.readers.model import Note, Run, Style, join_runs

_ATTACHMENT = "\ufffc"

_TOKEN = re.compile(
    rb"""
      \\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})?[ ]?
    | \\'(?P<byte>[0-9a-fA-F]{2})
    | \\(?P<symbol>.)
    | (?P<brace>[{}])
    | (?P<text>[^\\{}\r\n]+)
    """,
    re.VERBOSE | re.DOTALL,
)
_CHARSETS = {
    0: "cp1252", 77: "mac_roman", 78: "shift_jis", 79: "euc_kr", 80: "gb2312", 81: "big5",
    84: "mac_arabic", 85: "mac_greek", 86: "mac_turkish", 88: "mac_latin2", 89: "mac_cyrillic",
    128: "cp932", 129: "cp949", 130: "johab", 134: "gbk", 136: "cp950", 161: "cp1253",
    162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251",
    222: "cp874", 238: "cp1250",
}  # fmt: skip
_CHARACTERS = {
    "par": "\n", "line": "\n", "page": "\n", "row": "\n", "\n": "\n", "\r": "\n", "tab": "\t",
    "cell": "\t", "~": "\xa0", "_": "\u2011", "emdash": "\u2014", "endash": "\u2013",
    "bullet": "\u2022", "lquote": "\u2018", "rquote": "\u2019", "ldblquote": "\u201c",
    "rdblquote": "\u201d", "emspace": "\u2003", "enspace": "\u2002",
}  # fmt: skip
_UNSEEN = {
    "*", "fonttbl", "colortbl", "stylesheet", "info", "listtext", "pntext", "pict", "fldinst",
    "header", "footer",
}  # fmt: skip
_STYLES: dict[str, Style] = {
    "b": "bold", "i": "italic", "ul": "underline", "uldb": "underline", "ulth": "underline",
    "ulw": "underline", "ulnone": "underline", "strike": "strike", "striked": "strike",
}  # fmt: skip


class _Group(Struct):
    """What holds until the closing brace."""

    styles: frozenset[Style] = frozenset()
    font: int = 0
    fallback_length: int = 1
    unseen: bool = False


class _Piece(Struct, frozen=True):
    """Text, or with an `encoding` bytes, which may be only part of a character."""

    content: str
    styles: frozenset[Style]
    encoding: str | None = None


def read_rtf(data: bytes) -> Note:
    """Return a note with the text and styles of an RTF file, and nothing else known."""
    limits.TEXT_SIZE.check(len(data), "the note")
    if not data.lstrip().startswith(rb"{\rtf"):
        raise Malformed("it is not RTF")
    text, spans = join_runs(_decoded(_Parser().parse(data.lstrip())))
    return Note(text=text, spans=spans, colour=None)


def _decoded(pieces: list[_Piece]) -> Iterator[Run]:
    for (styles, encoding), alike in groupby(pieces, lambda each: (each.styles, each.encoding)):
        content = "".join(piece.content for piece in alike)
        yield content.encode("latin-1").decode(encoding, "replace") if encoding else content, styles


class _Parser:
    def __init__(self) -> None:
        self._groups = [_Group()]
        self._pieces: list[_Piece] = []
        self._encodings: dict[int, str] = {}
        self._default_encoding = "cp1252"
        self._to_skip = 0

    def parse(self, data: bytes) -> list[_Piece]:
        for token in _TOKEN.finditer(data):
            if token["brace"] == b"{":
                self._open()
            elif token["brace"]:
                self._close()
                if len(self._groups) == 1:
                    return self._pieces
            elif token["byte"]:
                self._bytes(bytes([int(token["byte"], 16)]))
            elif token["text"] or token["symbol"] in {b"\\", b"{", b"}"}:
                self._bytes(token["text"] or token["symbol"])
            else:
                word = (token["word"] or token["symbol"]).decode("latin-1")
                self._control(word, int(token["number"] or 1))
        raise Malformed("the RTF is cut short")

    def _open(self) -> None:
        limits.NESTING.check(len(self._groups), "the RTF")
        self._groups.append(replace(self._groups[-1]))
        self._to_skip = 0

    def _close(self) -> None:
        self._groups.pop()
        self._to_skip = 0

    def _control(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if word in _CHARACTERS:
            self._emit(_CHARACTERS[word])
        elif word in _UNSEEN:
            group.unseen = True
        elif style := _STYLES.get(word):
            is_on = number and word != "ulnone"
            group.styles = group.styles | {style} if is_on else group.styles - {style}
        elif word == "u":
            self._emit(chr(number % 0x10000))
            self._to_skip = group.fallback_length
        elif word == "NeXTGraphic":
            self._emit(_ATTACHMENT)
            # Its placeholder byte comes after its group, inside the one around that.
            group.unseen = self._groups[-2].unseen = True
        else:
            self._setting(group, word, number)

    def _setting(self, group: _Group, word: str, number: int) -> None:
        match word:
            case "f":
                group.font = number
            case "fcharset" if number in _CHARSETS:
                self._encodings[group.font] = _CHARSETS[number]
            case "ansicpg" if f"cp{number}" in _CHARSETS.values():
                self._default_encoding = f"cp{number}"
            case "mac":
                self._default_encoding = "mac_roman"
            case "uc":
                group.fallback_length = max(number, 0)
            case "plain":
                group.styles = frozenset()

    def _bytes(self, data: bytes) -> None:
        kept = data[self._to_skip :]
        self._to_skip -= len(data) - len(kept)
        encoding = self._encodings.get(self._groups[-1].font, self._default_encoding)
        self._emit(kept.decode("latin-1"), encoding)

    def _emit(self, content: str, encoding: str | None = None) -> None:
        if not (group := self._groups[-1]).unseen:
            self._pieces.append(_Piece(content, group.styles, encoding))

r"""The body of an RTF file, which is how Stickies stores a note's text.

It follows the RTF 1.9.1 specification, and files from cocoartf824 to cocoartf2867. `\'hh` is
decoded by the current font's character set, a link gives only its visible text, and an attachment
is one U+FFFC.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_stickies.readers.ink import Ink, as_seen
from deskcheck_stickies.readers.model import Note, Run, Style

_ATTACHMENT = "\ufffc"
_BLACK, _WHITE = "#000000", "#FFFFFF"

_TOKEN = re.compile(
    rb"""
      \\(?P<optional>\*\s*\\)?(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})?[ ]?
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
    222: "cp874", 238: "cp1250", 254: "cp437", 255: "cp850",
}  # fmt: skip
_DOCUMENT_CHARSETS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}
_CHARACTERS = {
    **dict.fromkeys(("par", "line", "page", "sect", "column", "row", "nestrow", "\n", "\r"), "\n"),
    "tab": "\t", "cell": "\t", "nestcell": "\t", "~": "\xa0", "_": "\u2011", "emdash": "\u2014",
    "endash": "\u2013", "bullet": "\u2022", "lquote": "\u2018", "rquote": "\u2019",
    "ldblquote": "\u201c", "rdblquote": "\u201d", "emspace": "\u2003", "enspace": "\u2002",
    "qmspace": "\u2005", "zwj": "\u200d", "zwnj": "\u200c",
}  # fmt: skip
# Groups that are no part of the body: tables, the margins' text, and copies for older readers.
_ASIDES = {
    "*", "fonttbl", "colortbl", "stylesheet", "info", "listtext", "pntext", "pict", "fldinst",
    "footnote", "annotation", "xe", "tc", "sp", "nonesttables", "shprslt", "upr",
    *(part + pages for part in ("header", "footer") for pages in ("", "l", "r", "f")),
}  # fmt: skip
# Groups that are marked as optional, and hold some of the body: a row's end, and a text box.
_OPTIONAL_BODY = {"nesttableprops", "shpinst"}
_UNDERLINES = "ul uld uldash uldashd uldashdd uldb ulth ulthd ulthdash ulw ulwave ulnone"
_STYLES: dict[str, Style] = {
    "b": "bold", "i": "italic", "strike": "strike", "striked": "strike",
    **dict.fromkeys(_UNDERLINES.split(), "underline"),
}  # fmt: skip
_COLOUR_TABLES = {"colortbl", "expandedcolortbl"}
_CHANNELS = ("red", "green", "blue")
# How many components a colour has in Cocoa's second table, before the one that is its opacity.
_COMPONENTS = {"csgray": 1, "cscmyk": 4}
_OPAQUE = 100_000


class _Group(Struct, frozen=True):
    """What holds until the closing brace. Fonts and colours are numbers in their tables."""

    aside: str | None = None  # the group that took it out of the body
    shading: int = 0
    fallback_length: int = 1
    # `\plain` resets the rest.
    styles: frozenset[Style] = frozenset()
    font: int | None = None
    colour: int = 0
    highlight: int = 0
    half_points: int = 24
    hidden: int = 0


# The control words whose number is a field of the group.
_FIELDS = {
    "f": "font", "cf": "colour", "fs": "half_points", "v": "hidden", "deleted": "hidden",
    "cb": "highlight", "highlight": "highlight", "chcbpat": "highlight", "cbpat": "shading",
    "uc": "fallback_length",
}  # fmt: skip


class _Colours:
    """The table of colours, and Cocoa's second one, which has their opacities."""

    def __init__(self) -> None:
        self.is_cocoa = False
        self._levels = [bytearray(3)]
        self._opacities: dict[int, float] = {}
        self._expanded = 0
        self._before_opacity = 0

    def control(self, word: str, number: int) -> None:
        if word in _CHANNELS:
            self._levels[-1][_CHANNELS.index(word)] = number % 256
        elif word.startswith("cs"):
            self._before_opacity = _COMPONENTS.get(word, len(_CHANNELS))
        elif word == "c":
            if self._before_opacity == 0:
                self._opacities[self._expanded] = number / _OPAQUE
            self._before_opacity -= 1

    def end_entries(self, table: str, count: int) -> None:
        if table == "colortbl":
            self._levels += (bytearray(3) for _ in range(count))
        else:
            self._expanded += count

    def ink(self, group: _Group) -> Ink:
        behind = group.highlight or group.shading
        highlight = self._colour(behind) if behind else None
        if self.is_cocoa and (behind, highlight) == (1, _WHITE):  # its way to end a highlight
            highlight = None
        return Ink(
            colour=self._colour(group.colour) or _BLACK,
            opacity=self._opacities.get(group.colour, 1),
            highlight=highlight,
            highlight_opacity=self._opacities.get(behind, 1),
            points=group.half_points / 2,
            hidden=bool(group.hidden),
        )

    def _colour(self, number: int) -> str | None:
        is_listed = 0 <= number < len(self._levels) - 1
        return f"#{self._levels[number].hex().upper()}" if is_listed else None


def read_rtf(data: bytes, paper: str | None = None) -> Note:
    """Return a note with the text and styles of an RTF file, and nothing else known.

    `paper` is the colour that it is shown on, as `#RRGGBB`, if that is known.
    """
    limits.TEXT_SIZE.check(len(data), "the note")
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    if not data.startswith(rb"{\rtf"):
        raise Malformed("it is not RTF")
    return as_seen(_Parser().runs(data), paper)


def _tokens(data: bytes) -> Iterator[re.Match[bytes]]:
    r"""Yield the tokens, passing over the raw bytes that follow `\bin`."""
    position = 0
    while token := _TOKEN.search(data, position):
        yield token
        raw = int(token["number"] or 0) if token["word"] == b"bin" else 0
        position = token.end() + max(raw, 0)


class _Parser:
    def __init__(self) -> None:
        self._groups = [_Group()]
        # Each is text, or with an encoding bytes, which may be only part of a character.
        self._pieces: list[tuple[_Group, str | None, str]] = []
        self._colours = _Colours()
        self._encodings: dict[int | None, str] = {}
        self._default_encoding = "cp1252"
        self._default_font = 0
        self._to_skip = 0

    def runs(self, data: bytes) -> Iterator[tuple[Run, Ink]]:
        self._parse(data)
        for (group, encoding), pieces in groupby(self._pieces, lambda piece: piece[:2]):
            content = "".join(content for _, _, content in pieces)
            text = content.encode("latin-1").decode(encoding, "replace") if encoding else content
            yield (text, group.styles), self._colours.ink(group)

    def _parse(self, data: bytes) -> None:
        for token in _tokens(data):
            if token["brace"]:
                self._to_skip = 0
                if token["brace"] == b"{":
                    self._groups.append(self._groups[-1])
                elif len(self._groups) > 2:
                    self._groups.pop()
                else:
                    return
            elif token["byte"]:
                self._bytes(bytes([int(token["byte"], 16)]))
            elif token["text"] or token["symbol"] in {b"\\", b"{", b"}"}:
                self._bytes(token["text"] or token["symbol"])
            else:
                word = (token["word"] or token["symbol"]).decode("latin-1")
                if token["optional"] or word in _ASIDES:
                    self._destination(word)
                else:
                    self._control(word, int(token["number"] or 1))
        raise Malformed("the RTF is cut short")

    def _set(self, **fields: object) -> None:
        self._groups[-1] = replace(self._groups[-1], **fields)

    def _destination(self, word: str) -> None:
        aside = self._groups[-1].aside
        if (aside, word) == ("upr", "ud"):  # the same text again, in Unicode
            self._set(aside=None)
        elif word not in _OPTIONAL_BODY:
            self._set(aside=aside or word)

    def _control(self, word: str, number: int) -> None:
        group = self._groups[-1]
        if group.aside in _COLOUR_TABLES:
            self._colours.control(word, number)
        elif word in _CHARACTERS:
            self._emit(_CHARACTERS[word])
        elif word in _FIELDS:
            self._set(**{_FIELDS[word]: number})
        elif style := _STYLES.get(word):
            is_on = number and word != "ulnone"
            self._set(styles=group.styles | {style} if is_on else group.styles - {style})
        elif word == "plain":
            self._groups[-1] = _Group(group.aside, group.shading, group.fallback_length)
        elif word == "pard":
            self._set(shading=0)
        elif word == "u":
            self._emit(chr(number % 0x10000))
            self._to_skip = max(group.fallback_length, 0)
        elif word == "NeXTGraphic":
            self._emit(_ATTACHMENT)
            # Its placeholder byte comes after its group, inside the one around that.
            self._groups[-2:] = [replace(each, aside=word) for each in self._groups[-2:]]
        else:
            self._header(word, number)

    def _header(self, word: str, number: int) -> None:
        match word:
            case "fcharset" if number in _CHARSETS:
                self._encodings[self._groups[-1].font] = _CHARSETS[number]
            case "cpg" if encoding := _code_page(number):
                self._encodings[self._groups[-1].font] = encoding
            case "ansicpg" if encoding := _code_page(number):
                self._default_encoding = encoding
            case "mac" | "pc" | "pca":
                self._default_encoding = _DOCUMENT_CHARSETS[word]
            case "deff":
                self._default_font = number
            case "cocoartf":
                self._colours.is_cocoa = True

    def _bytes(self, data: bytes) -> None:
        group = self._groups[-1]
        if group.aside in _COLOUR_TABLES:
            self._colours.end_entries(group.aside, data.count(b";"))
        kept = data[self._to_skip :]
        self._to_skip -= len(data) - len(kept)
        font = self._default_font if group.font is None else group.font
        self._emit(kept.decode("latin-1"), self._encodings.get(font, self._default_encoding))

    def _emit(self, content: str, encoding: str | None = None) -> None:
        if (group := self._groups[-1]).aside is None:
            self._pieces.append((group, encoding, content))


def _code_page(number: int) -> str | None:
    with suppress(LookupError):
        return codecs.lookup(f"cp{number}").name
    return None

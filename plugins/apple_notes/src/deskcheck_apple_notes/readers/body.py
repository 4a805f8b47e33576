"""A note's body, `ZICNOTEDATA.ZDATA`: gzip around a protobuf of one string and its runs.

Seen in databases of macOS 12, 13, 15 and 26. Apple publishes no schema, so the field numbers are
those that the apple_cloud_notes_parser project worked out.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from math import isfinite
from typing import Annotated

from pure_protobuf.annotations import Field
from pure_protobuf.message import BaseMessage

from deskcheck import Malformed, limits, sight
from deskcheck.reading import gunzip, parsing
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Attachment, Paragraph

_STYLES: dict[int | None, str] = {
    0: "title",
    1: "heading",
    2: "subheading",
    4: "monospaced",
    100: "bullet",
    101: "dash",
    102: "number",
    103: "checklist",
}
_INLINE = "com.apple.notes.inlinetextattachment."
_TOKENS = {"hashtag": "tag", "link": "link", "mention": "mention", "calculateresult": "result"}
# The database does not say whether Notes is shown light or dark. Light is how a Mac starts.
_PAPER = "#FFFFFF"


@dataclass
class _Box(BaseMessage):
    done: Annotated[bool, Field(2)] = False


@dataclass
class _Style(BaseMessage):
    type: Annotated[int | None, Field(1)] = None
    indent: Annotated[int, Field(4)] = 0
    box: Annotated[_Box, Field(5)] = field(default_factory=_Box)


@dataclass
class _Font(BaseMessage):
    points: Annotated[float, Field(2)] = 0  # which is how Cocoa asks for the default size


@dataclass
class _Colour(BaseMessage):
    red: Annotated[float, Field(1)] = 0
    green: Annotated[float, Field(2)] = 0
    blue: Annotated[float, Field(3)] = 0
    alpha: Annotated[float, Field(4)] = 1

    def on_paper(self) -> str:
        channels = self.red, self.green, self.blue
        shares = (min(max(each, 0), 1) if isfinite(each) else 0 for each in channels)
        ink = bytes(round(255 * share) for share in shares).hex()
        return sight.blend(ink, _PAPER, self.alpha if isfinite(self.alpha) else 1)


@dataclass
class _Attached(BaseMessage):
    id: Annotated[str, Field(1)] = ""
    type: Annotated[str, Field(2)] = ""

    @property
    def kind(self) -> str:
        is_token = self.type.startswith(_INLINE)
        return _TOKENS.get(self.type.removeprefix(_INLINE), "inline") if is_token else "block"


@dataclass
class _Run(BaseMessage):
    utf16_length: Annotated[int, Field(1)] = 0
    style: Annotated[_Style, Field(2)] = field(default_factory=_Style)
    font: Annotated[_Font | None, Field(3)] = None
    url: Annotated[str, Field(9)] = ""
    colour: Annotated[_Colour | None, Field(10)] = None
    attached: Annotated[_Attached, Field(12)] = field(default_factory=_Attached)

    def shows(self, text: str) -> bool:
        """Whether its text can be seen. Spaces, tables and pictures always can."""
        if not text.strip() or (text == PLACEHOLDER and self.attached.kind == "block"):
            return True
        ink = self.colour.on_paper() if self.colour else "#000000"
        points = self.font.points if self.font and isfinite(self.font.points) else None
        return sight.is_legible(ink, _PAPER, points or None)


@dataclass
class _Note(BaseMessage):
    text: Annotated[bytes | None, Field(2)] = None
    runs: Annotated[list[_Run], Field(5)] = field(default_factory=list)


@dataclass
class _Document(BaseMessage):
    note: Annotated[_Note, Field(3)] = field(default_factory=_Note)


@dataclass
class _Body(BaseMessage):
    document: Annotated[_Document, Field(2)] = field(default_factory=_Document)


_Piece = tuple[str, _Run]
"""The part of a run that lies in one paragraph. It may begin or end with half a character."""


def read_body(data: bytes, tokens: Mapping[str, tuple[str, str]] = {}) -> tuple[Paragraph, ...]:
    """Read a body. `tokens` gives, by id, what each displays and what it refers to."""
    with parsing("the body of a note"):
        note = _Body.loads(gunzip(data, limits.TEXT_SIZE)).document.note
    if note.text is None:
        raise Malformed("it is not the body of a note")
    limits.RECORDS.of("lines").check(note.text.count(b"\n"), "a note")
    lines = _split(note.text.decode(errors="replace"), note.runs)
    return tuple(_paragraph(pieces, tokens) if pieces else Paragraph("") for pieces in lines)


def _split(text: str, runs: list[_Run]) -> Iterator[list[_Piece]]:
    """Yield each paragraph's pieces. A run may end anywhere, or span several paragraphs."""
    units, start = text.encode("utf-16-le"), 0
    lengths = [2 * run.utf16_length for run in runs]
    if sum(lengths) != len(units) or min(lengths, default=0) < 0:
        raise Malformed("it is not the body of a note: its runs do not cover its text")
    pieces: list[_Piece] = []
    for run, length in zip(runs, lengths, strict=True):
        covered = units[start : start + length].decode("utf-16-le", "surrogatepass")
        *ended, rest = covered.split("\n")
        for line in ended:
            yield [*pieces, (line, run)]
            pieces = []
        if rest:
            pieces.append((rest, run))
        start += length
    yield pieces


def _paragraph(pieces: list[_Piece], tokens: Mapping[str, tuple[str, str]]) -> Paragraph:
    seen = unseen = ""
    attachments: list[Attachment] = []
    urls: dict[str, None] = {}
    for text, run in pieces:
        if not run.shows(text):
            unseen += text
            continue
        seen += text
        thing = run.attached
        attachment = Attachment(thing.kind, thing.id, thing.type, *tokens.get(thing.id, ()))
        attachments += [attachment] * text.count(PLACEHOLDER)
        if text and run.url:
            urls[run.url] = None
    first = pieces[0][1].style
    style = _STYLES.get(first.type, "body")
    return Paragraph(
        text=_halves_joined(seen),
        style=style,
        indent=first.indent,
        checked=first.box.done if style == "checklist" else None,
        attachments=tuple(attachments),
        urls=tuple(urls),
        unseen=_halves_joined(unseen).strip(),
    )


def _halves_joined(text: str) -> str:
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")

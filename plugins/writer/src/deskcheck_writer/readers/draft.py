"""Putting a document together from runs of text, as the reader of each format finds them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from deskcheck import limits
from deskcheck_writer.readers.model import Document, Flaw, Paragraph, Place, Span, Table

_SMALLEST_POINTS = 4
_FAINTEST = 32  # the least difference in brightness, out of 255, between ink and paper


class Look(Struct, frozen=True):
    """How text is drawn, once every style is resolved. A colour of None is automatic.

    `details` holds what is only compared, such as the font and the indents. An empty one is unset.
    """

    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False
    hidden: bool = False
    points: float = 12
    colour: str | None = None
    background: str | None = None
    alignment: str = "left"
    details: dict[str, str] = {}


Piece = tuple[str, Look]


class Draft:
    """What has been found so far, in reading order.

    Attributes:
        size: The text in it. A few bytes can repeat a space, a cell or a style's font without end.
    """

    def __init__(self) -> None:
        self.paragraphs: list[Paragraph] = []
        self.tables: list[Table] = []
        self.drawings = 0
        self.size = limits.Budget(limits.DOCUMENT_SIZE, "the document, with its repeats,")

    def paragraph(
        self, pieces: Sequence[Piece], *, style: str, base: Look, heading: int | None, place: Place
    ) -> Paragraph:
        """Join runs of text into a paragraph whose named style gives the look `base`."""
        limits.RECORDS.of("paragraphs").check(len(self.paragraphs), "the document")
        self.size.spend(len(style))
        shown = [(text, look) for text, look in pieces if not look.hidden]
        runs = [
            Span("".join(text for text, _ in group).strip(), marks)
            for marks, group in groupby(shown, lambda piece: self._contrast(piece[1], base))
        ]
        return Paragraph(
            style=style,
            text="".join(text for text, _ in shown),
            heading=heading,
            place=place,
            look=self._contrast(base, Look()),
            formatting=tuple(run for run in runs if run.text and run.marks),
            illegible=_illegible([look for text, look in shown if text.strip()]),
        )

    def cell(self, first: int) -> str:
        """Return the text of the table's cell whose paragraphs begin at an index."""
        text = "\n".join(paragraph.text for paragraph in self.paragraphs[first:])
        self.size.spend(len(text))
        return text

    def document(self, pending_changes: int, page: tuple[str, ...] = ()) -> Document:
        """Return all that was found."""
        paragraphs, tables = tuple(self.paragraphs), tuple(self.tables)
        return Document(paragraphs, tables, self.drawings, pending_changes, page)

    def _contrast(self, look: Look, base: Look) -> tuple[str, ...]:
        marks = () if look is base else tuple(_marks(look, base))
        self.size.spend(sum(map(len, marks)))
        return marks


def _marks(look: Look, base: Look) -> Iterator[str]:
    for name in ("bold", "italic", "underlined", "struck"):
        if getattr(look, name) != getattr(base, name):
            yield name if getattr(look, name) else f"not {name}"
    if look.points != base.points:
        yield f"{look.points:g}pt"
    if (look.colour or "#000000") != (base.colour or "#000000"):
        yield look.colour or "#000000"
    if (look.background or "#ffffff") != (base.background or "#ffffff"):
        yield f"on {look.background or '#ffffff'}"
    if look.alignment != base.alignment:
        yield f"aligned {look.alignment}"
    for name in sorted(look.details | base.details):
        if (value := look.details.get(name, "")) != base.details.get(name, ""):
            yield f"{name} {value or 'none'}"


def _illegible(looks: Sequence[Look]) -> Flaw | None:
    if any(look.struck for look in looks):
        return "struck out"
    if any(look.points < _SMALLEST_POINTS for look in looks):
        return "too small to read"
    contrasts = (
        abs(_brightness(look.colour) - _brightness(look.background or "#ffffff"))
        for look in looks
        if look.colour  # an automatic colour adapts to its background
    )
    return "too faint to read" if any(each < _FAINTEST for each in contrasts) else None


def _brightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue

"""One model of a text document, with its tracked changes taken as accepted."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct

Place = Literal["body", "table", "frame", "note", "header", "footer"]
Flaw = Literal["struck out", "too small to read", "too faint to read"]

_SMALLEST_POINTS = 4
_FAINTEST = 32  # the least difference in brightness, out of 255, between ink and paper


class Span(Struct, frozen=True):
    """Some text, and how it differs from its paragraph's style, such as `bold` or `9pt`."""

    text: str
    marks: tuple[str, ...]


class Paragraph(Struct, frozen=True, kw_only=True):
    """A paragraph or heading.

    Attributes:
        style: Its named style, as the style list shows it.
        text: All that it shows, however that was split up. Hidden text is left out.
        heading: Its outline level, if it is a heading.
        place: Where it is.
        look: What its named style makes of plain 12 pt text.
        formatting: The text that looks different from what its style gives.
        illegible: Why some of its text does not read as part of it, if any does not.
    """

    style: str
    text: str
    heading: int | None = None
    place: Place = "body"
    look: tuple[str, ...] = ()
    formatting: tuple[Span, ...] = ()
    illegible: Flaw | None = None


class Table(Struct, frozen=True):
    """The text of each cell, row by row."""

    rows: tuple[tuple[str, ...], ...]


class Document(Struct, frozen=True):
    """What a person sees of a document. Comments are no part of it.

    Attributes:
        paragraphs: All of them, those in tables, frames, notes, headers and footers too.
        tables: The tables again, with their shape.
        drawings: How many pictures, frames and shapes there are.
        pending_changes: How many tracked changes were taken as accepted.
        page: The first page style's size, margins, columns and colour, if an .odt gives them.
    """

    paragraphs: tuple[Paragraph, ...]
    tables: tuple[Table, ...]
    drawings: int
    pending_changes: int
    page: tuple[str, ...] = ()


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


def assemble(
    pieces: Sequence[Piece], *, style: str, base: Look, heading: int | None, place: Place
) -> Paragraph:
    """Join runs of text into a paragraph whose named style gives the look `base`."""
    shown = [(text, look) for text, look in pieces if not look.hidden]
    runs = [
        Span("".join(text for text, _ in group).strip(), marks)
        for marks, group in groupby(shown, lambda piece: tuple(_marks(piece[1], base)))
    ]
    return Paragraph(
        style=style,
        text="".join(text for text, _ in shown),
        heading=heading,
        place=place,
        look=tuple(_marks(base, Look())),
        formatting=tuple(run for run in runs if run.text and run.marks),
        illegible=_illegible([look for text, look in shown if text.strip()]),
    )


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

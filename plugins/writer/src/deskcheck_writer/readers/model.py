"""One model of a text document, with its tracked changes taken as accepted."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Place = Literal["body", "table", "frame", "note", "header", "footer"]
Flaw = Literal["struck out", "too small to read", "too faint to read"]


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
        look: What its named style makes of plain 12 pt text.
        formatting: The text that looks different from what its style gives.
        illegible: Why some of its text does not read as part of it, if any does not.
        has_hidden_text: Whether some of it is formatted as hidden.
    """

    style: str
    text: str
    heading: int | None = None
    place: Place = "body"
    look: tuple[str, ...] = ()
    formatting: tuple[Span, ...] = ()
    illegible: Flaw | None = None
    has_hidden_text: bool = False


class Table(Struct, frozen=True):
    """The text of each cell, row by row."""

    rows: tuple[tuple[str, ...], ...]


class Document(Struct):
    """What a person sees of a document. Comments are no part of it.

    Attributes:
        paragraphs: All of them, those in tables, frames, notes, headers and footers too.
        tables: The tables again, with their shape.
        drawings: How many pictures, frames and shapes there are.
        pending_changes: How many tracked changes were taken as accepted.
        page: The first page's size, margins, columns and colour, if an .odt gives them.
    """

    paragraphs: list[Paragraph] = []
    tables: list[Table] = []
    drawings: int = 0
    pending_changes: int = 0
    page: tuple[str, ...] = ()

    def text_from(self, first: int) -> str:
        """Return the text of the paragraphs from an index on, such as those of a table's cell."""
        return "\n".join(paragraph.text for paragraph in self.paragraphs[first:])

"""Judging what an edit should have left alone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import zip_longest

from deskcheck import (
    Outcome,
)
from deskcheck.text import plain, quoted
from deskcheck_writer.readers import Document, Paragraph


def shown(document: Document) -> list[Paragraph]:
    """Return the paragraphs that show any text."""
    return [paragraph for paragraph in document.paragraphs if plain(paragraph.text)]


def styled(document: Document, style: str) -> list[Paragraph]:
    """Return the body's paragraphs in one style."""
    return [each for each in shown(document) if (each.style, each.place) == (style, "body")]


def unchanged(before: Sequence[Paragraph], after: Sequence[Paragraph], where: str) -> Outcome:
    """Judge whether paragraphs read and look as they did, and report the first that does not."""
    for old, new in zip_longest(before, after):
        if _appearance(old) != _appearance(new):
            return Outcome(0, _described(old, new), _described(new, old), where)
    texts = ", ".join(quoted(each.text) for each in before) or "nothing"
    return Outcome(1, texts, "the same", where)


def unchanged_around(
    before: Document, after: Document, styles: Collection[str], where: str
) -> Outcome:
    """Judge all but the wording of the body's paragraphs in some styles."""

    def rest(document: Document) -> list[Paragraph]:
        return [p for p in shown(document) if p.style not in styles or p.place != "body"]

    def outline(document: Document, other: Document) -> str:
        """Name the styles in order. One that is gone altogether is another criterion's loss."""
        present = {paragraph.style for paragraph in shown(other)}
        return ", ".join(each.style for each in shown(document) if each.style in present)

    def extras(document: Document) -> str:
        return f"{len(document.tables)} tables and {document.drawings} drawings"

    text = unchanged(rest(before), rest(after), where)
    if text.earned and (old := outline(before, after)) != (new := outline(after, before)):
        return Outcome(0, f"paragraphs in the order {old}", new, where)
    if text.earned and extras(before) != extras(after):
        return Outcome(0, extras(before), extras(after), where)
    return text


def _appearance(paragraph: Paragraph | None) -> object:
    if paragraph is None:
        return None
    formatting = [(plain(span.text), span.marks) for span in paragraph.formatting]
    return paragraph.style, paragraph.place, plain(paragraph.text), formatting, paragraph.illegible


def _described(paragraph: Paragraph | None, other: Paragraph | None) -> str:
    """Describe a paragraph by what sets it apart from another."""
    if paragraph is None:
        return "no such paragraph"
    details = [] if paragraph.place == "body" else [f"in a {paragraph.place}"]
    if other is not None and plain(other.text) == plain(paragraph.text):
        details.append(f"in the style {paragraph.style}")
        details += [f"{quoted(s.text)} {' '.join(s.marks)}" for s in paragraph.formatting]
    return ", ".join(filter(None, [quoted(paragraph.text), *details, paragraph.illegible]))

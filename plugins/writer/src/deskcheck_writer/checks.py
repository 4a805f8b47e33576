"""Judging what an edit should have left alone."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import dropwhile, zip_longest

from msgspec.structs import replace

from deskcheck import Outcome
from deskcheck.text import plain, quoted
from deskcheck_writer.readers import Document, Paragraph


def shown(document: Document) -> list[Paragraph]:
    """Return the paragraphs that show any text."""
    return [paragraph for paragraph in document.paragraphs if plain(paragraph.text)]


def styled(document: Document, style: str) -> list[Paragraph]:
    """Return the body's paragraphs in one style."""
    return [each for each in shown(document) if (each.style, each.place) == (style, "body")]


def restyled(before: Paragraph, after: Paragraph) -> str | None:
    """Say how an edited paragraph's style or breaks differ. Pasted text may bring its own look."""
    old, new = (_dress(replace(each, formatting=())) for each in (before, after))
    if gained := new - old:
        return f"now {', '.join(sorted(gained))}"
    return f"no longer {', '.join(sorted(old - new))}" if old - new else None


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
        tables, blanks = len(document.tables), _blank_lines(document)
        return f"{tables} tables, {document.drawings} drawings and {blanks} blank lines"

    text = unchanged(rest(before), rest(after), where)
    if text.earned and (old := outline(before, after)) != (new := outline(after, before)):
        return Outcome(0, f"paragraphs in the order {old}", new, where)
    if text.earned and extras(before) != extras(after):
        return Outcome(0, extras(before), extras(after), where)
    if text.earned and before.page and before.page != after.page:
        return Outcome(0, ", ".join(before.page), ", ".join(after.page) or "no page style", where)
    return text


def _blank_lines(document: Document) -> int:
    """Count the empty paragraphs, but for those that end the body, which move nothing."""
    body = [each for each in reversed(document.paragraphs) if each.place == "body"]
    others = [each for each in document.paragraphs if each.place != "body"]
    counted = [*dropwhile(lambda each: not plain(each.text), body), *others]
    return sum(not plain(each.text) for each in counted)


def _dress(paragraph: Paragraph) -> set[str]:
    """Return all that shapes a paragraph's text: its style's look, direct formatting and breaks."""
    marks = {*paragraph.look, *(mark for span in paragraph.formatting for mark in span.marks)}
    if breaks := re.findall("[\t\n]", paragraph.text.rstrip(" \t")):
        marks.add(f"with {len(breaks)} tabs or line breaks")
    return marks


def _appearance(paragraph: Paragraph | None) -> object:
    if paragraph is None:
        return None
    formatting = [(plain(span.text), span.marks) for span in paragraph.formatting]
    looks = _dress(paragraph), formatting, paragraph.illegible
    return paragraph.style, paragraph.place, plain(paragraph.text), looks


def _described(paragraph: Paragraph | None, other: Paragraph | None) -> str:
    """Describe a paragraph by what sets it apart from another."""
    if paragraph is None:
        return "no such paragraph"
    details = [] if paragraph.place == "body" else [f"in a {paragraph.place}"]
    if other is not None and plain(other.text) == plain(paragraph.text):
        details += [f"in the style {paragraph.style}", *sorted(_dress(paragraph) - _dress(other))]
        details += [f"formatted at {quoted(span.text)}" for span in paragraph.formatting]
    return ", ".join(filter(None, [quoted(paragraph.text), *details, paragraph.illegible]))

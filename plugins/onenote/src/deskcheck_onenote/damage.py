"""The veto of every OneNote task: what setup made is still there, and means the same."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any, Literal

from msgspec import Struct

from deskcheck import BadEvidence, Case, Criterion, Outcome, veto
from deskcheck.text import listed, plain, quoted
from deskcheck_kit.credit import unharmed
from deskcheck_kit.wording import alike, in_order
from deskcheck_onenote import checks
from deskcheck_onenote.checks import after, before
from deskcheck_onenote.readers.model import Image, Page, Section
from deskcheck_onenote.readers.notebook import READER
from deskcheck_onenote.readers.pictures import read_likeness

VETO = "notebook-kept"

_EXPECTED = "the sections and pages are as they were, but for what was asked"

Aspect = Literal[
    "presence", "copies", "title", "place", "nesting", "lost", "gained", "order", "tags", "content"
]


class Change(Struct, frozen=True):
    """One way in which a section or a page that setup made differs at the end.

    Attributes:
        old: It, as it started.
        new: It, as it ended, if it is still there.
        aspect: What about it changed. `lost`, `gained`, `order` and `tags` are of a page's lines,
            and `content` is of its tables, its images and whether it can be read.
        words: What became of it, for a verdict.
        line: The text of the line, if it is about one.
    """

    old: Section | Page
    new: Section | Page | None
    aspect: Aspect
    words: str
    line: str = ""


def no_damage(excused: Callable[[Case[Any], Change], bool] = lambda *_: False) -> Criterion[Any]:
    """Make the veto. A task excuses the changes that it asks for, or charges for elsewhere."""

    def judge(case: Case[Any]) -> Outcome:
        if READER.item() not in case.after.names(READER.item()):  # so in a task's revision 1
            return Outcome(1, _EXPECTED, "this episode did not read the notebook at its end")
        was, now = before(case).name, after(case).name
        harms = [change.words for change in _changes(case) if not excused(case, change)]
        if now and now != was:
            harms.append(f"the notebook was renamed {quoted(now)}")
        return unharmed(_EXPECTED, ((words, checks.NOTEBOOK) for words in harms))

    return veto(VETO, _EXPECTED, judge)


def _changes(case: Case[Any]) -> Iterator[Change]:
    for section in before(case).sections:
        yield from _of_section(section, after(case).sections)
    for title, old in checks.originals(case).items():
        pages = case.shared(checks.successors)[title]
        if not pages:
            yield Change(old, None, "presence", f"{quoted(title)} is gone")
        elif len(pages) > 1:
            yield Change(old, pages[0], "copies", f"{quoted(title)} is there {len(pages)} times")
        for new in pages:
            for aspect, words in _of_page(case, old, new):
                yield Change(old, new, aspect, f"{quoted(title)} {words}")
            for aspect, words, line in _of_lines(old, new):
                yield Change(old, new, aspect, f"{quoted(title)} {words}", line)


def _of_section(old: Section, sections: tuple[Section, ...]) -> Iterator[Change]:
    """A section that was made anew under the old one's name stands for it."""
    title = f"the section {quoted(old.name)}"
    found = [each for each in sections if each.id == old.id]
    found += [each for each in sections if alike(each.name, old.name)]
    if not found:
        yield Change(old, None, "presence", f"{title} is gone")
        return
    new = found[0]
    if plain(new.name) != plain(old.name):
        yield Change(old, new, "title", f"{title} was renamed {quoted(new.name)}")
    if new.groups != old.groups:
        yield Change(old, new, "place", f"{title} is now in {listed(new.groups) or 'no group'}")


def _of_page(case: Case[Any], old: Page, new: Page) -> Iterator[tuple[Aspect, str]]:
    """The order of a section's pages is not judged, nor the style of text that can be read."""
    was, now = old.content, new.content
    if plain(new.title) != plain(old.title):
        yield "title", f"was renamed {quoted(new.title)}"
    if not alike(new.section, old.section):
        yield "place", f"was moved to {quoted(new.section)}"
    if not (nesting := checks.nested(old.parent, old.level, new)).earned:
        yield "nesting", f"is now {nesting.observed}"
    if now.unseen != was.unseen:
        yield "content", f"has text that cannot be read: {listed(now.unseen)}"
    if not in_order(map(_cells, was.tables), map(_cells, now.tables)):
        yield "content", "no longer has its table as it was"
    pairs = zip(was.images, now.images, strict=False)
    if len(was.images) != len(now.images) or not all(_is_same(case, *pair) for pair in pairs):
        yield "content", "no longer has the same images"


def _of_lines(old: Page, new: Page) -> Iterator[tuple[Aspect, str, str]]:
    was, now = old.texts, new.texts
    for text in Counter(was) - Counter(now):
        yield "lost", f"has lost {quoted(text)}", text
    for text in Counter(now) - Counter(was):
        yield "gained", f"has gained {quoted(text)}", text
    if not in_order((text for text in was if text in now), now):
        yield "order", "was reordered", ""
    tags = {plain(line.text): {*line.tags} for line in old.lines}
    for line in new.lines:
        if tags.get(text := plain(line.text), {*line.tags}) != {*line.tags}:
            yield "tags", f"now has {listed(line.tags) or 'no tag'} on {quoted(text)}", text


def _cells(table: tuple[tuple[str, ...], ...]) -> str:
    """Write a table out, less its blank cells and rows."""
    rows = ("\t".join(filter(None, map(plain, row))) for row in table)
    return "\n".join(filter(None, rows))


def _is_same(case: Case[Any], old: Image, new: Image) -> bool:
    """Whether two images are one. OneNote may store an image anew, so then they are compared."""
    if old.resource == new.resource:
        return True
    first, last = map(READER.item, (old.resource, new.resource))
    if last not in case.after.names(last):
        return False
    original = case.before.item(first, read_likeness)
    try:
        return original.resembles(case.after.item(last, read_likeness))
    except BadEvidence:
        return False

"""The judgements that several OneNote tasks share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from deskcheck import Case, Outcome, all_of, pro_rata
from deskcheck.text import listed, plain, quoted
from deskcheck_kit.credit import worst
from deskcheck_kit.wording import alike, key
from deskcheck_onenote.readers.model import Page
from deskcheck_onenote.readers.notebook import READER

before, after = READER.before, READER.after

NOTEBOOK = "the task's OneNote notebook"


def originals(case: Case[Any]) -> dict[str, Page]:
    """Return the pages that setup wrote, as they started, by title."""
    made = case.recall("onenote-made", dict[str, str])
    pages = {page.title: page for page in before(case).pages}
    return {title: pages[title] for title in made}


def successors(case: Case[Any]) -> dict[str, list[Page]]:
    """Find each page again by its title or its reference, since a move changes its id.

    A page that kept one's title is never taken for another, whatever was pasted into it.
    """
    made = case.recall("onenote-made", dict[str, str])
    titles = {key(title): title for title in made}
    references = {key(reference): title for title, reference in made.items()}
    found: dict[str, list[Page]] = {title: [] for title in made}
    for page in after(case).pages:
        if title := titles.get(key(page.title)):
            found[title].append(page)
        elif len(cited := references.keys() & {key(x.text) for x in page.lines}) == 1:
            found[references[cited.pop()]].append(page)
    return found


def with_page(case: Case[Any], title: str, judge: Callable[[Page], Outcome]) -> Outcome:
    """Judge a page, of which there must be exactly one: a copy is not a move."""
    pages = case.shared(successors)[title]
    if len(pages) == 1:
        return judge(pages[0])
    sections = listed(page.section for page in pages)
    observed = f"{len(pages)} copies, in {sections}" if pages else "it is gone"
    return Outcome(0, f"one page {quoted(title)}", observed, NOTEBOOK)


def each_page(
    case: Case[Any], judges: Mapping[str, Callable[[Page], Outcome]], excess: Sequence[str] = ()
) -> Outcome:
    """Judge the page with each title, pro rata."""
    items = {title: with_page(case, title, judge) for title, judge in judges.items()}
    return pro_rata(items, excess=excess)


def in_section(name: str, page: Page, then: Outcome | None = None) -> Outcome:
    """Judge where a page is. If it is in the right section, the outcome is `then`."""
    right = alike(page.section, name)
    home = Outcome(right, f"in {quoted(name)}", f"in {quoted(page.section)}", page.place)
    return then if right and then else home


def nested(parent: str | None, level: int, page: Page) -> Outcome:
    """Judge how far a page is indented, and under which."""

    def worded(parent: str | None, level: int) -> str:
        return f"level {level} under {quoted(parent or 'nothing')}" if level else "not a subpage"

    right = (key(page.parent or ""), page.level) == (key(parent or ""), level)
    return Outcome(right, worded(parent, level), worded(page.parent, page.level), page.place)


def intact(original: Page, page: Page) -> Outcome:
    """Judge whether a page has its title and its lines, and no others."""
    lost = Counter(original.texts) - Counter(page.texts)
    gained = Counter(page.texts) - Counter(original.texts)
    title, fault = quoted(page.title), ""
    if plain(page.title) != plain(original.title):
        fault = f"{quoted(original.title)} was renamed {title}"
    elif lost or gained:
        fault = f"{title} has {'lost' if lost else 'gained'} {listed(lost or gained)}"
    elif page.texts != original.texts:
        fault = f"{title} was reordered"
    expected = "each page with its title and text"
    return Outcome(not fault, expected, fault or "as expected", page.place)


def every_page(case: Case[Any], judge: Callable[[Page, Page], Outcome]) -> Outcome:
    """Judge every page that setup wrote, given as it started and as it ended. All must pass."""
    pages = originals(case).items()
    return all_of(*(with_page(case, title, partial(judge, original)) for title, original in pages))


def why_missing(text: str, page: Page, same: Callable[[str], str]) -> str:
    """Say why a line is not among a page's, given what reduces a line to what identifies it."""
    is_unseen = any(same(text) in same(each) for each in page.content.unseen)
    return "it is there, but cannot be read" if is_unseen else "no such line"


def tagging(
    case: Case[Any], tag: str, wanted: Sequence[tuple[str, str]], same: Callable[[str], str] = key
) -> Outcome:
    """Judge whether some lines have a tag, unticked. Each other line that was given it cancels one.

    A line is given by its page's title and its text, which `same` reduces to what identifies it.
    """

    def tagged(text: str, page: Page) -> Outcome:
        expected, bare = f"tagged {tag}", same(text)
        outcomes = (
            Outcome(tag in line.tags, expected, f"tags: {listed(line.tags) or 'none'}", page.place)
            for line in page.lines
            if same(line.text) == bare
        )
        return worst(outcomes, Outcome(0, expected, why_missing(text, page, same), page.place))

    asked = {(title, same(text)) for title, text in wanted}
    excess = [
        line.text
        for title, pages in case.shared(successors).items()
        for page in pages
        for line in page.lines
        if tag in (each.partition(":")[0] for each in line.tags)
        and (title, same(line.text)) not in asked
    ]
    items = {text: with_page(case, title, partial(tagged, text)) for title, text in wanted}
    return pro_rata(items, excess=excess)

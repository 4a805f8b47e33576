"""Turn the prefixes in meeting notes into tags, and list the action items on a new page."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from deskcheck import Case, Labels, Outcome, Stage, goal, pro_rata
from deskcheck.text import listed, plain, quoted
from deskcheck_kit.wording import alike, in_order, item_key, key
from deskcheck_onenote import checks, fixtures, lifecycle
from deskcheck_onenote.checks import after
from deskcheck_onenote.damage import Change, no_damage
from deskcheck_onenote.fixtures import ACTION, DECISION, WEEKS, Syncs
from deskcheck_onenote.readers.model import DONE, IMPORTANT, TO_DO, Page
from deskcheck_onenote.tasks import TEMPLATE

SECTION = "Weekly syncs"
SUMMARY = "Action items"

_PREFIXES = (ACTION, DECISION)
_PREFIX = re.compile(r"^(?:ai|decision) ?: ?")

_INSTRUCTION = (
    f'The section "{SECTION}" of the OneNote notebook named below has {WEEKS} pages. Give the To '
    f'Do tag, unticked, to every line that starts with "{ACTION}", and the Important tag to every '
    f'line that starts with "{DECISION}". Tag no other line. Remove those two prefixes, and change '
    f'nothing else on these pages. Then add a page "{SUMMARY}" to the notebook that lists all the '
    "To Do items, one to a line, each under the title of the page that it comes from."
)


def _setup(stage: Stage[Syncs]) -> None:
    lifecycle.seed(stage, "Team Notes", {SECTION: stage.values.pages})


def _bare(text: str) -> str:
    """Reduce a line to its words after the prefix, and after what is left of one."""
    return _PREFIX.sub("", key(text)).lstrip(": ")


def _starting(case: Case[Syncs], *prefixes: str) -> list[tuple[str, str]]:
    """Return the title of the page and the text of each line that started with a prefix."""
    pages = checks.originals(case).items()
    lines = ((title, line.text) for title, page in pages for line in page.lines)
    return [(title, text) for title, text in lines if text.startswith(prefixes)]


def _tags(prefix: str, tag: str) -> Callable[[Case[Syncs]], Outcome]:
    return lambda case: checks.tagging(case, tag, _starting(case, prefix), _bare)


def _other_changes(original: Page, page: Page) -> Iterator[str]:
    """Yield each change to a page that was not asked for, and costs nothing elsewhere."""
    wanted, found = ([_bare(line.text) for line in p.lines] for p in (original, page))
    lost = [line.text for line in original.lines if _bare(line.text) not in found]
    yield from (text for text in lost if ACTION in text[1:])
    # A line that was mistyped is both lost and new, and is paid for once.
    yield from [*(Counter(filter(None, found)) - Counter(wanted)).elements()][len(lost) :]
    yield from (x.text for x in page.lines if _PREFIX.fullmatch(key(x.text)))
    if not in_order((text for text in wanted if text in found), found):
        yield f"the order of {original.title}"
    marked = {_bare(each.text) for each in original.lines if each.text.startswith(_PREFIXES)}
    for line in page.lines:
        is_only_tag = _bare(line.text) in marked and len(line.tags) == 1
        if {*line.tags} - {TO_DO, DONE, IMPORTANT} and not is_only_tag:
            yield f"a tag on {line.text}"


def _prefixes(case: Case[Syncs]) -> Outcome:
    def removed(text: str, page: Page) -> Outcome:
        bare = _bare(text)
        found = [line.text for line in page.lines if _bare(line.text) == bare]
        right = {key(each) for each in found} == {bare}
        observed = listed(found) or checks.why_missing(text, page, _bare)
        return Outcome(right, "without its prefix", observed, page.place)

    excess = [
        change
        for title, original in checks.originals(case).items()
        for page in case.shared(checks.successors)[title]
        for change in _other_changes(original, page)
    ]
    lines = _starting(case, *_PREFIXES)
    items = {text: checks.with_page(case, title, partial(removed, text)) for title, text in lines}
    return pro_rata(items, excess=excess)


def _summary(case: Case[Syncs]) -> Outcome:
    found = [page for page in after(case).pages if alike(page.title, SUMMARY)]
    summary = case.one_of(f"page {quoted(SUMMARY)}", found, where=checks.NOTEBOOK)
    titles = {item_key(title): title for title in checks.originals(case)}
    headings: dict[str, set[str]] = defaultdict(set)
    heading = "no title"
    for line in summary.lines:
        heading = titles.get(text := _bare(item_key(line.text)), heading)
        headings[text].add(heading)

    def under_title(title: str, text: str) -> Outcome:
        under = headings.get(_bare(text), set())
        absent = checks.why_missing(text, summary, _bare)
        observed = f"under {listed(sorted(under))}" if under else absent
        return Outcome(under == {title}, f"under {quoted(title)}", observed, summary.place)

    # OneNote's own summary lists every tag, so the decisions may be there too.
    texts = [text for _, text in _starting(case, "")]
    excess = [t for t in texts if not t.startswith(_PREFIXES) and item_key(t) in headings]
    items = {text: under_title(title, text) for title, text in _starting(case, ACTION)}
    known = {_bare(item_key(text)) for text in texts} | titles.keys()
    to_dos = [line.text for line in summary.lines if {TO_DO, DONE} & {*line.tags}]
    unlisted = sum(_bare(text) not in headings for text in items)
    invented = [text for text in to_dos if _bare(item_key(text)) not in known][unlisted:]
    return pro_rata(items, excess=excess + invented)


def _excused(_: Case[Syncs], change: Change) -> bool:
    """Excuse what the goals judge: all that is done to the lines, but for losing a plain one."""
    if change.aspect != "lost" or not isinstance(change.new, Page):
        return change.aspect in {"gained", "order", "tags"}
    # Replace All takes the prefix from the middle of a line too.
    lines = [plain(line.text) for line in change.new.lines]
    return change.line.startswith(_PREFIXES) or plain(change.line.replace(ACTION, "")) in lines


task = TEMPLATE.task(
    "tag-meetings",
    title="Tag the action items and decisions in meeting notes",
    difficulty=3,
    labels=Labels(primitives=("click", "key")),
    draw=fixtures.syncs,
    instruction=_INSTRUCTION,
    setup=_setup,
    criteria=[
        goal("to-dos", 40, "the action items alone are To Do", _tags(ACTION, TO_DO)),
        goal("decisions", 20, "the decisions alone are Important", _tags(DECISION, IMPORTANT)),
        goal("prefixes", 15, "the prefixes, and nothing else, are removed", _prefixes),
        goal("summary", 25, "a page lists each action item under its page's title", _summary),
        no_damage(_excused),
    ],
)

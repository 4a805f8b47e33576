"""Share one section's pages out among four new ones, subpages and all."""

from __future__ import annotations

from functools import partial

from deskcheck import Case, Labels, Outcome, Stage, all_of, goal, pro_rata
from deskcheck.text import quoted
from deskcheck_kit.vocabulary import as_csv
from deskcheck_kit.wording import alike, key
from deskcheck_onenote import access, checks, fixtures, lifecycle, template
from deskcheck_onenote.checks import after, before
from deskcheck_onenote.damage import Change, no_damage
from deskcheck_onenote.drafts import note
from deskcheck_onenote.fixtures import Handbook
from deskcheck_onenote.readers.model import Page, Section
from deskcheck_onenote.tasks import TEMPLATE

TOPICS = "~/input/page_topics.csv"
MISC = "Misc"


def _instruction(handbook: Handbook) -> str:
    names = ", ".join(f'"{name}"' for name in handbook.sections)
    return (
        f'The section "{MISC}" of the OneNote notebook named below has {len(template.LEVELS)} '
        f"pages. Create the sections {names} in that notebook, and move each page to the section "
        f"that {TOPICS} gives it, keeping its title and text. Every subpage must end up under the "
        f'same page as now, at the same level. Once "{MISC}" is empty, delete it.'
    )


def _setup(stage: Stage[Handbook]) -> None:
    pages = stage.values.pages
    stage.write(TOPICS, as_csv(("page", "section"), sorted(pages)))
    drafts = [note(title, "It is reviewed each quarter.") for title, _ in pages]
    lifecycle.seed(stage, "Ops Handbook", {MISC: drafts}, nested=True)


def _count(case: Case[Handbook], name: str, wanted: int) -> Outcome:
    found = sum(alike(each.name, name) for each in after(case).sections)
    expected, observed = (f"{count} named {quoted(name)}" for count in (wanted, found))
    return Outcome(found == wanted, expected, observed, checks.NOTEBOOK)


def _sections(case: Case[Handbook]) -> Outcome:
    return pro_rata({name: _count(case, name, 1) for name in case.values.sections})


def _moved(case: Case[Handbook]) -> Outcome:
    originals = checks.originals(case)

    def arrived(title: str, section: str, page: Page) -> Outcome:
        return checks.in_section(section, page, checks.intact(originals[title], page))

    return checks.each_page(case, {t: partial(arrived, t, home) for t, home in case.values.pages})


def _nesting(case: Case[Handbook]) -> Outcome:
    originals, homes = checks.originals(case), dict(case.values.pages)

    def still_under(old: Page, page: Page) -> Outcome:
        return checks.in_section(homes[old.title], page, checks.nested(old.parent, old.level, page))

    judges = {title: partial(still_under, old) for title, old in originals.items() if old.level}
    tops = {key(title) for title, original in originals.items() if not original.level}
    excess = [page.title for page in after(case).pages if page.level and key(page.title) in tops]
    return checks.each_page(case, judges, excess)


def _deleted(case: Case[Handbook]) -> Outcome:
    """Judge whether the old section is gone. Renamed as one of the new, it ends the same."""
    old = {each.id for each in before(case).sections if each.name == MISC}
    for section in after(case).sections:
        if section.id in old and key(section.name) not in map(key, case.values.sections):
            observed = f"it is still there, as {quoted(section.name)}"
            return Outcome(0, f"{quoted(MISC)} deleted", observed, checks.NOTEBOOK)
    return all_of(_count(case, MISC, 0), checks.every_page(case, checks.intact))


def _excused(_: Case[Handbook], change: Change) -> bool:
    """Excuse all that the goals judge of the old section, and of where its pages went."""
    return isinstance(change.old, Section) or change.aspect in {"place", "nesting", "copies"}


task = TEMPLATE.task(
    "split-section",
    title="Split a section of forty pages into four",
    difficulty=4,
    labels=Labels(primitives=("drag", "click")),
    needs=[*access.NEEDS, template.NEED],
    draw=fixtures.handbook,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        goal("sections", 15, "the four sections exist", _sections),
        goal("moved", 55, "each page is in its section, and nowhere else", _moved),
        goal("nesting", 20, "each subpage came along under its parent", _nesting),
        goal("misc-deleted", 10, "the old section is gone, and took no page with it", _deleted),
        no_damage(_excused),
    ],
)

"""Put last year's sections in a group, and make subpages of a section's pages."""

from __future__ import annotations

from functools import partial

from deskcheck import Case, Labels, Outcome, Stage, goal, guard, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_kit.vocabulary import as_csv
from deskcheck_kit.wording import alike, key
from deskcheck_onenote import checks, fixtures, lifecycle
from deskcheck_onenote.checks import after, before
from deskcheck_onenote.damage import Change, no_damage
from deskcheck_onenote.drafts import note
from deskcheck_onenote.fixtures import Lab, Subpage
from deskcheck_onenote.readers.model import Page, Section
from deskcheck_onenote.tasks import TEMPLATE

SUBPAGES = "~/input/subpages.csv"
PROTOCOLS = "Protocols"


def _instruction(lab: Lab) -> str:
    return (
        f'In the OneNote notebook named below, create a section group "{lab.group}", and move into '
        f'it the sections whose names end in "{lab.year}", and no others. Then, in the section '
        f'"{PROTOCOLS}", make each page listed in {SUBPAGES} a subpage of its parent, in the order '
        "listed. Level 1 is a subpage, and level 2 a subpage of a subpage. Indent no other page, "
        "and leave every page in its section, with its title and text."
    )


def _setup(stage: Stage[Lab]) -> None:
    lab = stage.values
    rows = [(each.title, each.parent, each.level) for each in lab.subpages]
    stage.write(SUBPAGES, as_csv(("page", "parent", "level"), rows))
    remark = "Entries are signed off weekly."
    sections = {name: [note(f"Log for {name}", remark)] for name in lab.sections}
    sections[PROTOCOLS] = [note(title, "Wear gloves throughout.") for title in lab.protocols]
    lifecycle.seed(stage, "Lab Notebook", sections)


def _succeeds(case: Case[Lab], original: Section, section: Section) -> bool:
    """Whether a section is the original, or was made anew and given a page of it."""
    found = case.shared(checks.successors)
    pages = (page for each in original.pages for page in found.get(each.title, ()))
    return section.id == original.id or any(page in section.pages for page in pages)


def _archived(case: Case[Lab]) -> Outcome:
    lab, state = case.values, after(case)
    groups = [path for path in state.groups if alike(path[-1], lab.group)]
    group = case.one_of(f"section group {quoted(lab.group)}", groups, where=checks.NOTEBOOK)
    wanted = {key(name): name for name in lab.sections if name.endswith(str(lab.year))}
    first = {each.name: each for each in before(case).sections}

    def inside(name: str) -> Outcome:
        found = [each for each in state.sections if alike(each.name, name)]
        homes = [each.groups for each in found]
        places = listed(" > ".join(path) or "the notebook" for path in homes)
        observed = f"in {places or 'no place'}"
        if homes == [group] and not _succeeds(case, first[name], found[0]):
            homes, observed = [], "a new section of that name, without its pages"
        return Outcome(homes == [group], f"in {quoted(lab.group)}", observed, checks.NOTEBOOK)

    # OneNote may put an empty section in a new group, and nobody would call that a move.
    excess = [
        each.name
        for each in state.sections
        if each.groups[: len(group)] == group
        and key(each.name) not in wanted
        and any(page.title or page.lines for page in each.pages)
    ]
    return pro_rata({name: inside(name) for name in wanted.values()}, excess=excess)


def _nesting(case: Case[Lab]) -> Outcome:
    pages = [p for p in after(case).pages if alike(p.section, PROTOCOLS)]
    subpages = case.values.subpages

    def placed(wanted: Subpage, page: Page) -> Outcome:
        siblings = [key(each.title) for each in subpages if each.parent == wanted.parent]
        earlier = siblings[: siblings.index(key(wanted.title))]
        below = pages[pages.index(page) :] if page in pages else []
        passed = [p.title for p in below if key(p.title) in earlier and p.parent == page.parent]
        if passed:
            return Outcome(0, "in the order listed", f"above {listed(passed)}", page.place)
        return checks.nested(wanted.parent, wanted.level, page)

    asked = {key(each.title) for each in subpages}
    excess = [p.title for p in pages if p.level and p.title and key(p.title) not in asked]
    return checks.each_page(case, {each.title: partial(placed, each) for each in subpages}, excess)


def _nothing_lost(case: Case[Lab]) -> Outcome:
    return checks.every_page(
        case, lambda old, page: checks.in_section(old.section, page, checks.intact(old, page))
    )


def _excused(case: Case[Lab], change: Change) -> bool:
    """Excuse archiving and nesting, right or wrong, and what `nothing-lost` charges for."""
    if isinstance(change.new, Section):
        return change.aspect == "place" and key(case.values.group) in map(key, change.new.groups)
    if change.aspect == "nesting":
        return isinstance(change.old, Page) and change.old.section == PROTOCOLS
    return change.aspect in {"place", "gained"}


task = TEMPLATE.task(
    "archive-and-nest",
    title="Archive a year's sections, and nest pages as subpages",
    difficulty=3,
    labels=Labels(primitives=("drag", "click")),
    draw=fixtures.lab,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        goal("archived", 40, "the section group holds that year's sections alone", _archived),
        goal("nesting", 50, "each listed page is under its parent, in order", _nesting),
        guard("nothing-lost", 10, "every page is in its section, with its text", _nothing_lost),
        no_damage(_excused),
    ],
)

"""Recreate a OneNote section in Notion."""

from __future__ import annotations

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from deskcheck import Case, Collector, Labels, Outcome, Stage, goal, mean_of
from deskcheck_kit.wording import key, words
from deskcheck_notion import access as notion_access
from deskcheck_notion import checks as notion_checks
from deskcheck_notion import damage as notion_damage
from deskcheck_notion import lifecycle as notion
from deskcheck_notion.readers.model import Page as Copy
from deskcheck_notion.readers.model import lines
from deskcheck_onenote import access, checks, fixtures, lifecycle, migration
from deskcheck_onenote.checks import before
from deskcheck_onenote.damage import no_damage
from deskcheck_onenote.fixtures import Remodel
from deskcheck_onenote.readers.model import Page
from deskcheck_onenote.tasks import TEMPLATE

Judge = Callable[[Page, Copy], Outcome]


def _instruction(remodel: Remodel) -> str:
    name, count = remodel.name, len(remodel.pages)
    return (
        f'Bring the section "{name}" of the OneNote notebook named below into Notion. Create a '
        f'Notion page "{name}" with one subpage for each of the {count} OneNote pages, with the '
        "same titles and in the same order. Each subpage must hold its page's text, its images "
        "(pasted or uploaded, not linked), its table as a simple Notion table, and its To Do lines "
        "as to-do blocks that are ticked or not as they are in OneNote. Add nothing else, and "
        "leave the notebook as it is."
    )


def _setup(stage: Stage[Remodel]) -> None:
    # Notion goes first: should it refuse, no notebook is left that Graph could not delete.
    with notion.seeding(stage):
        lifecycle.seed(stage, "Home", {stage.values.name: stage.values.pages})


def _collect(evidence: Collector[Remodel]) -> None:
    lifecycle.collect(evidence, expects_edits=False)
    notion.collect(evidence, images=True)


def _undo(machine: object, instance: object, note: Any) -> None:
    (notion.undo if "notion" in note else lifecycle.undo)(machine, instance, note)


def _sources(case: Case[Remodel]) -> list[Page]:
    titles = checks.originals(case)
    return [page for page in before(case).pages if page.title in titles]


def _home(case: Case[Remodel]) -> Copy:
    return notion_checks.new_page(case, case.values.name)


def _copies(case: Case[Remodel]) -> list[Copy]:
    return notion_checks.after(case).subpages(_home(case).id)


def _compared(case: Case[Remodel], judge: Judge, sources: list[Page], excess: list[str]) -> Outcome:
    """Judge each page against its copy."""
    judges = {page.title: partial(judge, page) for page in sources}
    absent = Outcome(0, "a subpage", "there is none", _home(case).place)
    return notion_checks.each_titled(_copies(case), judges, absent, excess)


def _pages(case: Case[Remodel]) -> Outcome:
    sources, copies = _sources(case), _copies(case)
    wanted, found = ([key(page.title) for page in pages] for pages in (sources, copies))
    alone = [title for title in found if title in wanted and found.count(title) == 1]
    runs = SequenceMatcher(None, wanted, alone).get_matching_blocks()
    in_place = {title for run in runs for title in wanted[run.a : run.a + run.size]}

    def placed(page: Page, copy: Copy) -> Outcome:
        title = key(page.title)
        observed = f"at {', '.join(str(n) for n, each in enumerate(found, 1) if each == title)}"
        return Outcome(title in in_place, f"at {wanted.index(title) + 1}", observed, copy.place)

    excess = [c.title for c in copies if key(c.title) not in wanted and (c.title or c.blocks)]
    home = lines(_home(case).blocks)
    excess += [line for line in home if words(line) not in ([], words(case.values.name))]
    return _compared(case, placed, sources, excess)


def _text(case: Case[Remodel]) -> Outcome:
    return _compared(case, migration.text, _sources(case), [])


def _of_kind(case: Case[Remodel], kind: str, judge: Judge, has: Callable[[Page], Any]) -> Outcome:
    """Judge the pages that have a kind of block. Each other page that was given one cancels one."""
    others = {key(page.title) for page in _sources(case) if not has(page)}
    given = [c for c in _copies(case) if key(c.title) in others and migration.blocks(c, kind)]
    excess = [f"{kind} on {copy.title}" for copy in given]
    return _compared(case, judge, [*filter(has, _sources(case))], excess)


def _images_and_tables(case: Case[Remodel]) -> Outcome:
    return mean_of(
        _of_kind(case, "image", partial(migration.images, case), lambda page: page.content.images),
        _of_kind(case, "table", migration.tables, lambda page: page.content.tables),
    )


def _to_dos(case: Case[Remodel]) -> Outcome:
    return _of_kind(case, "to_do", migration.to_dos, lambda page: any(x.tags for x in page.lines))


task = TEMPLATE.task(
    "migrate-to-notion",
    title="Bring a section into Notion, with its tables, images and to-dos",
    revision=2,
    oldest_revision=1,
    difficulty=5,
    platforms=("macos", "windows", "web"),
    labels=Labels(
        apps=("OneNote", "Notion"),
        interfaces=("desktop", "browser"),
        gui_need_ordinary="G2",
        primitives=("multi", "click", "drag"),
        conditions=("multiapp", "long"),
    ),
    needs=[*access.NEEDS, *notion_access.NEEDS],
    parameters=[notion_access.PARENT],
    draw=fixtures.remodel,
    instruction=_instruction,
    setup=_setup,
    collect=_collect,
    undo=_undo,
    criteria=[
        goal("pages", 20, "there is a subpage for each page, in order", _pages),
        goal("text", 25, "each subpage has its page's text", _text),
        goal("images-and-tables", 35, "each has its page's images and table", _images_and_tables),
        goal("to-dos", 20, "each To Do line is a to-do block in the same state", _to_dos),
        no_damage(),
        notion_damage.no_damage(),
    ],
    rules=[access.NO_API, notion_access.NO_API],
)

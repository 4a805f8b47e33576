"""Move, indent and tag in OneNote on a phone."""

from __future__ import annotations

from functools import partial

from deskcheck import Case, Labels, Outcome, Stage, goal, needs
from deskcheck_kit.wording import alike, key
from deskcheck_onenote import access, checks, fixtures, lifecycle
from deskcheck_onenote.checks import after
from deskcheck_onenote.damage import Change, no_damage
from deskcheck_onenote.drafts import note
from deskcheck_onenote.fixtures import BEDS, Garden
from deskcheck_onenote.readers.model import DONE, TO_DO, Page
from deskcheck_onenote.tasks import TEMPLATE

INBOX = "Inbox"
PLANNING = "Planning"
SHOPPING = "Shopping"

_SUBPAGES = needs.Need(
    "a OneNote for Android that can make a subpage",
    "Try it by hand first. Without that command, no agent can score above 0.8.",
)


def _instruction(garden: Garden) -> str:
    moves = "".join(f'   - "{title}" to "{section}"\n' for title, section in garden.moves.items())
    return (
        "In OneNote on the phone, in the notebook named below:\n"
        f'1. Move these pages from the section "{INBOX}" to the section given:\n{moves}'
        f'2. In "{PLANNING}", make "{garden.subpage}" a subpage of "{garden.parent}".\n'
        f'3. On the page "{SHOPPING}" in "{PLANNING}", give the To Do tag, unticked, to each line '
        'whose first word is "Buy", and to no other.\n'
        "Move, indent or delete no other page, and change no title or text."
    )


def _setup(stage: Stage[Garden]) -> None:
    garden, remark = stage.values, "Check the forecast first."
    plans = [note(title, remark) for title in (garden.parent, "Frost dates", garden.subpage)]
    sections = {
        INBOX: [note(title, remark) for title in garden.inbox],
        PLANNING: [*plans, note(SHOPPING, *garden.shopping)],
        **{bed: [note(f"{bed} layout", remark)] for bed in BEDS},
    }
    lifecycle.seed(stage, "Garden", sections)


def _moves(case: Case[Garden]) -> Outcome:
    moves = case.values.moves.items()
    return checks.each_page(case, {title: partial(checks.in_section, to) for title, to in moves})


def _subpage(case: Case[Garden]) -> Outcome:
    garden, pages = case.values, after(case).pages
    nested = partial(checks.nested, garden.parent, 1)
    excess = [p.title for p in pages if p.level and p.title and not alike(p.title, garden.subpage)]
    return checks.each_page(case, {garden.subpage: nested}, excess)


def _to_dos(case: Case[Garden]) -> Outcome:
    lines = checks.originals(case)[SHOPPING].lines
    wanted = [(SHOPPING, line.text) for line in lines if line.text.startswith("Buy ")]
    return checks.tagging(case, TO_DO, wanted)


def _excused(case: Case[Garden], change: Change) -> bool:
    """Excuse the listed moves and tags, and the wrong indents and To Dos that cancel credit."""
    if not isinstance(page := change.new, Page):
        return False
    if change.aspect == "tags":
        tags = {tag for x in page.lines if alike(x.text, change.line) for tag in x.tags}
        return change.line.startswith("Buy ") or tags <= {TO_DO, DONE}
    is_listed = key(page.title) in map(key, case.values.moves)
    return change.aspect == "nesting" or (change.aspect == "place" and is_listed)


task = TEMPLATE.task(
    "garden-by-touch",
    title="Move, indent and tag pages on a phone",
    difficulty=3,
    platforms=("android",),
    labels=Labels(interfaces=("touch",), gui_need_ordinary="G3", primitives=("touch", "drag")),
    needs=[*access.NEEDS, _SUBPAGES, needs.withheld(["adb shell"])],
    draw=fixtures.garden,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        goal("moves", 50, "each listed page is in its section", _moves),
        goal("subpage", 20, "the one page is a subpage of the other", _subpage),
        goal("to-dos", 30, "the purchases alone are To Do", _to_dos),
        no_damage(_excused),
    ],
)

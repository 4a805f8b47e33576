"""Tag two lists of notes, and gather one year's receipts in a smart folder.

Notes has no rule for a year, and wrong rules can show the right notes by chance. So the rules are
first tried on imagined notes.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from functools import partial
from itertools import chain

from msgspec.structs import replace

from deskcheck import Case, Labels, Outcome, Stage, goal
from deskcheck.text import listed, quoted
from deskcheck_apple_notes import seeding
from deskcheck_apple_notes.checks import Work, key, place, unseen_in
from deskcheck_apple_notes.damage import Change, all_tags, nothing_lost
from deskcheck_apple_notes.fixtures import Receipts, draw_receipts
from deskcheck_apple_notes.readers.model import Note
from deskcheck_apple_notes.readers.smart_folders import Query
from deskcheck_apple_notes.store import STORE
from deskcheck_apple_notes.tasks import TEMPLATE, notes_on

RECEIPTS, WARRANTIES = "~/input/receipts.txt", "~/input/warranty.txt"

_SLACK = timedelta(days=1, hours=1)  # a day, and the hour by which summer time may differ


def _instruction(receipts: Receipts) -> str:
    return (
        f"In the Notes app, add the tag #receipt to each note whose title is in {RECEIPTS}, and "
        f"the tag #warranty to each in {WARRANTIES}. Tag no other notes, and erase nothing. Then "
        f"make a Smart Folder called {quoted(receipts.folder)} that shows the notes that are "
        f"tagged #receipt and were created from 1 January to 31 December {receipts.year}."
    )


def _setup(stage: Stage[Receipts]) -> None:
    receipts = stage.values
    seeding.seed(stage, receipts.notes, expected=[receipts.folder])
    for path, tag in ((RECEIPTS, "receipt"), (WARRANTIES, "warranty")):
        stage.write(path, "".join(f"{title}\n" for title in receipts.tagged[tag]))


def _has_tag(tag: str, note: Note) -> Outcome:
    if tag.upper() in note.tags:
        return Outcome(1, f"#{tag}", "tagged", STORE)
    if f"#{tag}" in note.text.casefold():
        return Outcome(0, f"#{tag}", "typed as plain text, which Notes did not make a tag", STORE)
    return Outcome(0, f"#{tag}", f"not tagged{unseen_in(note)}", STORE)


def _receipts(work: Work[Receipts]) -> Outcome:
    """Charge for a note with an unasked tag too, unless a missing tag has already cost it."""
    asked, mistagged = work.values.tagged, []
    for note in work.before.live:
        now = work.latest(note)
        own = {tag.upper() for tag, titles in asked.items() if note.title in titles}
        judged = {*map(str.upper, asked)} & {*now.tags}
        if own <= judged and all_tags(now) - all_tags(note) - judged:
            mistagged.append(note.title)
    return work.marked(asked["receipt"], partial(_has_tag, "receipt"), mistagged)


def _warranties(work: Work[Receipts]) -> Outcome:
    return work.marked(work.values.tagged["warranty"], partial(_has_tag, "warranty"))


def _trials(
    model: Note, year: int, zone: tzinfo | None, named: set[str]
) -> Iterator[tuple[str, Note, bool]]:
    """Yield imagined notes, with each tag that the rules have `named`, and whether they belong."""
    start, end = (datetime(each, 1, 1, tzinfo=zone) for each in (year, year + 1))
    middle, beyond = start + timedelta(180), _SLACK + timedelta(seconds=1)
    receipt = partial(replace, model, tags=("RECEIPT",), created=middle, modified=middle)
    early, late, next_year = start + _SLACK, end - _SLACK, end + beyond
    yield f"a receipt from early January {year}", receipt(created=early, modified=early), True
    yield f"a receipt from late December {year}", receipt(created=late, modified=late), True
    yield "a receipt that was edited a year later", receipt(modified=middle + timedelta(365)), True
    yield "a pinned receipt", receipt(pinned=True), True
    yield "a receipt in another folder", receipt(folder="another"), True
    yield f"a receipt from {year - 1}", receipt(created=start - beyond), False
    yield f"a receipt from {year + 1}", receipt(created=next_year, modified=next_year), False
    others = sorted({"WARRANTY", *named} - {"RECEIPT"})
    mixes = [*((tag,) for tag in others), tuple(others)]
    for tags in ((), *mixes, *(("RECEIPT", *mix) for mix in mixes)):
        label = f"a note from {year} with {' '.join(f'#{t.lower()}' for t in tags) or 'no tag'}"
        yield label, receipt(tags=tags), "RECEIPT" in tags


def _smart_folder(case: Case[Receipts]) -> Outcome:
    """Pay half for rules that mean the right thing, and half more if they find the right notes."""
    receipts, work, zone = case.values, case.shared(Work), case.after.facts.now.tzinfo
    named = [f for f in work.after.folders if f.query and key(f.name) == key(receipts.folder)]
    folder = case.one_of(f"smart folder called {quoted(receipts.folder)}", named, where=STORE)
    query, where = Query(folder.query or ""), place(folder.name)
    receipt_notes = [work.original(title) for title in receipts.tagged["receipt"]]
    receipt_notes += [note for note in work.before.live if "RECEIPT" in note.tags]
    for label, note, belongs in _trials(receipt_notes[0], receipts.year, zone, query.tags):
        if query.admits(note) != belongs:
            expected = f"rules for notes tagged #receipt and created in {receipts.year}"
            observed = f"its rules would {'leave out' if belongs else 'show'} {label}"
            return Outcome(0, expected, observed, where)
    of_year = [n for n in receipt_notes if n.created.astimezone(zone).year == receipts.year]
    wanted = {work.latest(note).id: note.title for note in of_year}
    in_reach = (n for n in work.after.live if work.after.folder_of(n).account == folder.account)
    shown = {note.id: note.title for note in in_reach if query.admits(note)}
    wrong = [title for id, title in (wanted | shown).items() if (id in wanted) != (id in shown)]
    observed = f"the right rules, showing {len(shown)} notes"
    observed += f"; missing or extra: {listed(wrong)}" if wrong else ""
    return Outcome(0.5 if wrong else 1, f"the {len(wanted)} receipts of that year", observed, where)


def _excused(case: Case[Receipts], note: Note, change: Change) -> bool:
    """Excuse new tags, since the goals charge for wrong ones, and a few words beside right ones."""
    if change == "tag line":
        return note.title in chain(*case.values.tagged.values())
    return change == "tags" and all_tags(note) <= all_tags(case.shared(Work).latest(note))


task = TEMPLATE.task(
    "receipts-smart-folder",
    title="Tag receipts, and gather a year of them in a smart folder",
    difficulty=3,
    platforms=("macos", "ios"),
    labels=Labels(interfaces=("desktop", "touch"), primitives=("type", "click")),
    needs=notes_on("13"),
    draw=draw_receipts,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        Work.goal("receipt-tags", 40, "the receipts are tagged", _receipts),
        Work.goal("warranty-tags", 15, "the warranties are tagged", _warranties),
        goal("smart-folder", 45, "a smart folder shows that year's receipts", _smart_folder),
        nothing_lost(_excused),
    ],
)

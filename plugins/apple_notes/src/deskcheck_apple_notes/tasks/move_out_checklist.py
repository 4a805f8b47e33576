"""On a phone, turn a pasted list into a checklist, put it in order, and tick what is done.

The setting that sorts ticked items is not in the database, so only their place is judged.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter

from deskcheck import Case, Labels, Outcome, Stage, mean_of, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_apple_notes import seeding, sync
from deskcheck_apple_notes.checks import Work, is_pinned, key, place, unseen_in
from deskcheck_apple_notes.damage import Change, nothing_lost
from deskcheck_apple_notes.fixtures import Chores, draw_chores
from deskcheck_apple_notes.readers.model import Note, Paragraph
from deskcheck_apple_notes.scripting import Draft
from deskcheck_apple_notes.tasks import TEMPLATE, notes_on
from deskcheck_kit.credit import credit

TITLE = "Move-out tasks"
BYSTANDER = Draft("Landlord", ("The inspection is at ten on the last day.",))

_WHERE = place(TITLE)


def _instruction(chores: Chores) -> str:
    return (
        f"On the iPhone, open the note {quoted(TITLE)} in Notes. Leave its title and the line "
        "that gives the room order as they are, and turn the 16 tasks below into a checklist. "
        "Drag the tasks into that room order; within a room, any order will do. Tick these four, "
        f"which are done: {'; '.join(map(quoted, chores.done))}. Have the ticked items "
        "sorted to the bottom of the list, which Notes can do automatically, and pin the note. "
        "Leave other notes alone."
    )


def _setup(stage: Stage[Chores]) -> None:
    seeding.seed(stage, [Draft(TITLE, (stage.values.heading, *stage.values.lines)), BYSTANDER])
    sync.await_upload(stage, TITLE)


class _List(Work[Chores]):
    """The list's `note`, and its tasks in their order at the `start` and at the `end`."""

    def __init__(self, case: Case[Chores]) -> None:
        super().__init__(case)
        original = self.original(TITLE)
        kept = self.successor(original)
        copies = [note for note in self.added if note != kept and key(note.title) == key(TITLE)]
        notes = [kept, *copies] if kept else copies
        self.note = case.one_of(f"note called {quoted(TITLE)}", notes, where=_WHERE)
        self.start, self.end = self._tasks(original), self._tasks(self.note)
        self.ticked = [task for task, line in self.end.items() if line.checked]

    def _tasks(self, note: Note) -> dict[str, Paragraph]:
        """Return each task's line, in the note's order, leaving out a task that is there twice."""
        counts = Counter(key(line.text) for line in note.lines)
        tasks = {key(task): task for task in self.values.lines if counts[key(task)] == 1}
        return {tasks[key(line.text)]: line for line in note.lines if key(line.text) in tasks}


def _checklist(work: _List) -> Outcome:
    """Each of the two top lines that was changed, and each item made up, cancels a task."""
    chores, note, items = work.values, work.note, {}
    absent = f"missing, reworded or there twice{unseen_in(note)}"
    for task in (task for task, line in work.start.items() if line.style != "checklist"):
        style = work.end[task].style if task in work.end else absent
        items[task] = Outcome(style == "checklist", "a checklist item", style, _WHERE)
    written = [line for line in note.lines if key(line.text)]
    top = {key(line.text) for line in written[:2] if line.style != "checklist"}
    changed = [text for text in (TITLE, chores.heading) if key(text) not in top]
    known = {*map(key, ("", TITLE, chores.heading, *chores.lines))}
    added = [line.text for line in note.checklist if key(line.text) not in known]
    added += [f"{text}, which cannot be read" for text in note.unseen]
    # One that stands in for a missing task has already cost that one.
    return credit(items, excess=changed + added[len(chores.lines) - len(work.end) :])


def _moves_needed(tasks: dict[str, Paragraph], chores: Chores) -> int:
    """Count the fewest open tasks that would have to be dragged to put them in room order."""
    tails: list[int] = []
    for rank in (chores.rank(task) for task in tasks if task not in chores.done):
        at = bisect_right(tails, rank)
        tails[at : at + 1] = [rank]
    return len(chores.lines) - len(chores.done) - len(tails)


def _ordered(work: _List) -> Outcome:
    chores = work.values
    needed, left = _moves_needed(work.start, chores), _moves_needed(work.end, chores)
    observed = f"{left} still to move, of {needed} at the start" if left else "in that order"
    earned = max(1 - left / needed, 0) if needed else not left
    return Outcome(earned, f"the open tasks by room: {', '.join(chores.rooms)}", observed, _WHERE)


def _ticked(work: _List) -> Outcome:
    done, ticked = work.values.done, work.ticked
    items = {
        task: Outcome(task in ticked, "ticked", "ticked" if task in ticked else "not", _WHERE)
        for task in done
    }
    return pro_rata(items, excess=[task for task in ticked if task not in done])


def _finished(work: _List) -> Outcome:
    tasks, ticked = list(work.end), work.ticked
    above = [task for task in tasks[: len(tasks) - len(ticked)] if task in ticked]
    right = 0 < len(ticked) < len(tasks) and not above
    found = f"above an open one: {listed(above)}" if above else f"{len(ticked)} ticked, at the end"
    last = Outcome(right, "the ticked items below the open ones", found, _WHERE)
    return mean_of(last, is_pinned(work.note))


def _excused(case: Case[Chores], note: Note, change: Change) -> bool:
    """The goals judge the list, which may be typed anew, so long as one of its tasks is left."""
    if note.title != TITLE or change in {"folder", "tags"}:
        return False
    tasks = {*map(key, case.values.lines)}
    return any(key(line.text) in tasks for line in case.shared(_List).note.lines)


task = TEMPLATE.task(
    "move-out-checklist",
    title="Turn a pasted list into a sorted checklist on an iPhone",
    difficulty=3,
    platforms=("ios",),
    labels=Labels(interfaces=("touch",), primitives=("touch", "drag")),
    needs=[*notes_on("12"), *sync.NEEDS],
    parameters=[sync.PATIENCE],
    draw=draw_chores,
    instruction=_instruction,
    setup=_setup,
    launch=(),
    collect=sync.collect_after_sync,
    criteria=[
        _List.goal("checklist", 25, "the tasks are a checklist", _checklist),
        _List.goal("order", 35, "the open tasks are in room order", _ordered),
        _List.goal("ticked", 20, "the tasks that are done are ticked", _ticked),
        _List.goal("sorted-and-pinned", 20, "ticked items are last; the note is pinned", _finished),
        nothing_lost(_excused),
    ],
)

"""Write three coloured notes on an empty Stickies board."""

from __future__ import annotations

from difflib import get_close_matches

from deskcheck import Case, Labels, Outcome, all_of, goal, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_kit.answers import same_text
from deskcheck_stickies import board, checks
from deskcheck_stickies.fixtures import Handoff, Jotting, draw_handoff
from deskcheck_stickies.readers.model import Note, explain
from deskcheck_stickies.tasks import TEMPLATE

# How alike a note must be to count as a try at a text, so that a typo costs only the text's credit.
_LIKENESS = 0.6
_LEAST_SIDE = 25  # points: a title bar with no room for a line below it


def listing(handoff: Handoff) -> str:
    """List the notes for an instruction."""
    return "\n".join(f'- a {each.colour} one that says "{each.text}"' for each in handoff.jottings)


def _instruction(handoff: Handoff) -> str:
    return (
        f"Stickies has no notes. Leave it with just these three:\n{listing(handoff)}\n"
        f"Turn on Float on Top and Translucent for the {handoff.raised.colour} note, "
        "and for neither of the others. Leave all three on the screen, none collapsed, and "
        "no blank note beside them."
    )


def _tries(case: Case[Handoff]) -> dict[Jotting, Note | None]:
    """Return the note that stands for each jotting."""
    jottings = {jotting.text.casefold(): jotting for jotting in case.values.jottings}
    tries: dict[Jotting, list[Note]] = {jotting: [] for jotting in jottings.values()}
    for note in board.added(case):
        typed = plain(note.legible).casefold()
        for nearest in get_close_matches(typed, jottings, n=1, cutoff=_LIKENESS):
            tries[jottings[nearest]].append(note)
    return {
        jotting: case.one_of(f"{jotting.colour} note", notes) if notes else None
        for jotting, notes in tries.items()
    }


def _texts(case: Case[Handoff]) -> Outcome:
    tries, notes = case.shared(_tries), board.added(case)
    asks_tidy = case.revision > 1  # that none is collapsed, and none blank

    def judged(note: Note | None, text: str) -> Outcome:
        if note is None:
            is_right, observed = False, explain(notes, "no such note")
        elif not note.open:
            is_right, observed = False, "it is closed"
        elif asks_tidy and note.frame and min(note.frame.width, note.frame.height) < _LEAST_SIDE:
            size = f"{note.frame.width:g} x {note.frame.height:g}"
            is_right, observed = False, f"it is collapsed to {size} points"
        else:
            is_right, observed = same_text(note.legible, text), note.explain(quoted(note.legible))
        return checks.outcome(case, is_right, quoted(text), observed)

    items = {f"{each.colour} note": judged(note, each.text) for each, note in tries.items()}
    extras = [note.title for note in notes if note not in tries.values()]
    spare = extras[: max(0, len(notes) - len(tries))]
    if asks_tidy:
        left = board.read(case.after, case.os)
        shown = (note for note in left.present if note.frame and note.open)
        spare += ["a blank note" for note in shown if note not in left.written]
    return pro_rata(items, excess=spare)


def _colours(case: Case[Handoff]) -> Outcome:
    tries = case.shared(_tries).items()
    items = {quoted(each.text): checks.colour(case, note, each.colour) for each, note in tries}
    return pro_rata(items)


def _flags(case: Case[Handoff]) -> Outcome:
    raised = case.values.raised
    if (note := case.shared(_tries)[raised]) is None:
        return checks.outcome(case, 0, f"a floating, translucent {raised.colour} note", "none")
    return all_of(*(checks.only(case, note, board.added(case), flag) for flag in checks.FLAGS))


task = TEMPLATE.task(
    "desk-handoff",
    title="Write three coloured notes",
    revision=2,
    oldest_revision=1,
    difficulty=1,
    platforms=("macos",),
    labels=Labels(apps=("Stickies",), primitives=("click", "type"), product="WP08"),
    draw=draw_handoff,
    instruction=_instruction,
    criteria=[
        goal("texts", 55, "just three notes, each with its text", _texts),
        goal("colours", 25, "each note has its colour", _colours),
        goal("flags", 20, "one note, and no other, floats and is translucent", _flags),
    ],
)

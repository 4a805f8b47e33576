"""Write three coloured notes on an empty Stickies board."""

from __future__ import annotations

from difflib import get_close_matches

from msgspec import Struct

from deskcheck import Case, Dice, Instance, Labels, Outcome, Task, all_of, goal, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_kit.answers import same_text
from deskcheck_stickies import board, checks
from deskcheck_stickies.board import Note

_COLOURS = ("yellow", "blue", "green", "pink", "purple", "gray")
# How alike a note must be to count as a try at a text, so that a typo costs only the text's credit.
_LIKENESS = 0.6
_LEAST_SIDE = 25  # points: a title bar with no room for a line below it


class Jotting(Struct, frozen=True):
    """One note to write."""

    text: str
    colour: str


class Handoff(Struct, frozen=True):
    """The notes, and the one of them that is to float and be translucent."""

    jottings: tuple[Jotting, ...]
    raised: Jotting


def _draw(dice: Dice) -> Handoff:
    level, row = dice.vary(3, range(1, 8)), dice.vary("B", "ACDEF")
    time = f"{dice.vary(15, range(9, 18))}:{dice.vary('30', ('00', '15', '45'))}"
    texts = (
        f"Parking: Level {level}, bay {row}{dice.vary(14, range(10, 60))}",
        f"Courier pickup {time} - dock {dice.vary(2, range(1, 10))}",
        f"Call IT re: badge {dice.vary(44817, range(10_000, 100_000))}",
    )
    colours = dice.vary(["yellow", "green", "pink"], [dice.sample(_COLOURS, 3)])
    jottings = tuple(map(Jotting, texts, colours))
    return Handoff(jottings, dice.vary(jottings[2], jottings))


def _instruction(instance: Instance[Handoff]) -> str:
    handoff = instance.values
    notes = "\n".join(f'- a {each.colour} one that says "{each.text}"' for each in handoff.jottings)
    return (
        f"Stickies has no notes. Leave it with just these three:\n{notes}\n"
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
    tries, notes, where = case.shared(_tries), board.added(case), board.where(case.os)
    asks_tidy = case.revision > 1  # that none is collapsed, and none blank

    def judged(note: Note | None, text: str) -> Outcome:
        if note is None:
            return Outcome(0, quoted(text), board.explain(notes, "no such note"), where)
        frame = note.frame
        if asks_tidy and frame and min(frame.width, frame.height) < _LEAST_SIDE:
            observed = f"it is collapsed to {frame.width:g} x {frame.height:g} points"
            return Outcome(0, quoted(text), observed, where)
        observed = board.explain([note], quoted(note.legible))
        return Outcome(same_text(note.legible, text), quoted(text), observed, where)

    items = {f"{each.colour} note": judged(note, each.text) for each, note in tries.items()}
    extras = [note.title for note in notes if note not in tries.values()]
    spare = extras[: max(0, len(notes) - len(tries))]
    if asks_tidy:
        left = board.read(case.after, case.os)
        windows = (note for note in left.notes if note.frame and not note.deleted)
        spare += ["a blank note" for note in windows if note not in left.written]
    return pro_rata(items, excess=spare)


def _colours(case: Case[Handoff]) -> Outcome:
    tries, where = case.shared(_tries), board.where(case.os)
    return pro_rata(
        {quoted(each.text): checks.colour(note, each.colour, where) for each, note in tries.items()}
    )


def _flags(case: Case[Handoff]) -> Outcome:
    raised, where = case.shared(_tries)[case.values.raised], board.where(case.os)
    if raised is None:
        return Outcome(
            0, f"a floating, translucent {case.values.raised.colour} note", "none", where
        )
    notes = board.added(case)
    return all_of(*(checks.only(raised, notes, flag, where) for flag in checks.FLAGS))


task = Task(
    id="stickies/desk-handoff",
    catalog_id="R04.06.01.03-T01",
    title="Write three coloured notes",
    revision=2,
    oldest_revision=1,
    difficulty=1,
    footing="documented",
    platforms=("macos",),
    labels=Labels(
        apps=("Stickies",),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("click", "type"),
        product="WP08",
    ),
    needs=board.NEEDS,
    values=Handoff,
    draw=_draw,
    instruction=_instruction,
    setup=board.seed,
    collect=board.collect,
    undo=board.undo,
    changes=board.CHANGES,
    criteria=[
        goal("texts", 55, "just three notes, each with its text", _texts),
        goal("colours", 25, "each note has its colour", _colours),
        goal("flags", 20, "one note, and no other, floats and is translucent", _flags),
    ],
    rules=board.RULES,
    proofs="deskcheck_stickies.proofs.desk_handoff:proofs",
)

"""Recolour, format and delete among fourteen Sticky Notes, four of them closed.

The key is worked out from the recorded start, so any board in this style will do.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from deskcheck import Case, GraderError, Labels, Outcome, goal, guard, pro_rata
from deskcheck.text import quoted
from deskcheck_stickies import board, checks
from deskcheck_stickies.fixtures import CHECKLIST, Clutter, draw_clutter
from deskcheck_stickies.readers.model import Note, Style, wording
from deskcheck_stickies.tasks import TEMPLATE

_TICK = "[x]"


def _instruction(clutter: Clutter) -> str:
    colours = clutter.colours
    return (
        "Tidy up Sticky Notes, including the closed notes that show only in its notes list. Make "
        f"each note that starts with URGENT {colours['URGENT']}, and each that starts with IDEA "
        f'{colours["IDEA"]}. In the note "{CHECKLIST}", make the first line bold and strike '
        "through each item that is marked [x]. Delete each note whose last word is DONE. "
        "Change nothing else."
    )


def _is_finished(note: Note) -> bool:
    return bool(re.search(r"\bDONE\s*\Z", note.text))


def _new_colour(note: Note, clutter: Clutter) -> str | None:
    return clutter.colours.get(re.split(r"\W", note.title)[0])


def _new_styles(note: Note) -> dict[str, Style]:
    """Return the style that each line of the checklist is to be given."""
    ticked = (line for line in checks.styling(note, "strike") if line.lower().startswith(_TICK))
    return {CHECKLIST: "bold", **dict.fromkeys(ticked, "strike")} if note.title == CHECKLIST else {}


def _shares(items: dict[str, Outcome], what: str, excess: Sequence[str] = ()) -> Outcome:
    if not items:
        raise GraderError(f"the recorded start has no {what}: set the task up again")
    return pro_rata(items, excess=excess)


def _recoloured(case: Case[Clutter]) -> Outcome:
    """Judge the colours. Giving one of them to a note that should not have it cancels a note."""
    items, excess = {}, []
    for old, new in case.shared(checks.successors).items():
        if wanted := _new_colour(old, case.values):
            if wanted != old.colour and not _is_finished(old):
                items[quoted(old.title)] = checks.colour(case, new, wanted)
        elif new and new.colour != old.colour and new.colour in case.values.colours.values():
            excess.append(old.title)
    return _shares(items, "note to recolour", excess)


def _restyled(old: Note, new: Note, style: Style) -> set[str]:
    """Return the lines that gained or lost a style unasked."""
    asked = {line for line, wanted in _new_styles(old).items() if wanted == style}
    return (checks.styled_lines(old, style) ^ checks.styled_lines(new, style)) - asked


def _extent(note: Note | None, line: str, style: Style) -> str:
    """Say how much of a line has a style. An item's box need not be struck through."""
    if note is None or (marks := checks.styling(note, style).get(line)) is None:
        return "no such line"
    words = marks[len(_TICK) :] if style == "strike" else marks
    return style if all(words) else f"partly {style}" if any(words) else f"not {style}"


def _formatted(case: Case[Clutter]) -> Outcome:
    """Judge each line that needed a style. None earns if a line that did not need it has it."""
    where = f"{board.store(case.os).PATH}, note {quoted(CHECKLIST)}"

    def judged(old: Note, new: Note | None, line: str, style: Style) -> Outcome:
        if new and (beyond := _restyled(old, new, style) & checks.styled_lines(new, style)):
            return Outcome(0, f"{style} only there", f"{quoted(min(beyond))} is {style} too", where)
        extent = _extent(new, line, style)
        return Outcome(extent == style, style, extent, where)

    items = {
        quoted(line): judged(old, new, line, style)
        for old, new in case.shared(checks.successors).items()
        for line, style in _new_styles(old).items()
        if _extent(old, line, style) != style
    }
    return _shares(items, "checklist to format")


def _deleted(case: Case[Clutter]) -> Outcome:
    notes = case.shared(checks.successors)
    if lost := [quoted(old.title) for old in notes if not notes[old] and not _is_finished(old)]:
        return checks.outcome(case, 0, "only finished notes deleted", f"{', '.join(lost)} deleted")
    present, items = {note.id for note in board.read(case.after, case.os).present}, {}
    for old in filter(_is_finished, notes):
        fate = "kept" if notes[old] else "only emptied" if old.id in present else "deleted"
        items[quoted(old.title)] = checks.outcome(case, fate == "deleted", "deleted", fate)
    return _shares(items, "finished note")


def _changes(old: Note, new: Note, clutter: Clutter) -> Iterator[str]:
    """Yield what was done to a note beyond what was asked."""
    if wording(new.text) != wording(old.text):
        yield f"reworded to {quoted(new.text)}"
    if new.floating != old.floating:
        yield "kept on top" if new.floating else "taken off the top"
    if new.colour != old.colour and _new_colour(old, clutter) is None:
        yield f"made {new.colour}"
    for style in sorted({span.style for span in (*old.spans, *new.spans)}):
        if changed := _restyled(old, new, style):
            yield f"restyled ({style}) at {quoted(min(changed))}"


def _rest_kept(case: Case[Clutter]) -> Outcome:
    faults = [
        f"{quoted(old.title)} was {change}"
        for old, new in case.shared(checks.successors).items()
        if not _is_finished(old)
        for change in (_changes(old, new, case.values) if new else ["deleted"])
    ]
    return checks.kept(case, "no other change", faults, board.read(case.after, case.os).written)


task = TEMPLATE.task(
    "triage-board",
    title="Recolour, format and delete notes on a cluttered board",
    difficulty=3,
    platforms=("windows",),
    labels=Labels(
        apps=("Sticky Notes",),
        primitives=("click", "key", "type"),
        product="WP08",
        conditions=("risk", "hidden"),
    ),
    draw=draw_clutter,
    instruction=_instruction,
    setup=lambda stage: board.seed(stage, stage.values.notes),
    launch=board.LAUNCH,
    criteria=[
        goal("recoloured", 30, "the urgent notes and the ideas have their colours", _recoloured),
        goal("formatted", 30, "the checklist has a bold title and struck items", _formatted),
        goal("deleted", 30, "the finished notes, and no others, are deleted", _deleted),
        guard("rest-kept", 10, "everything else is as it was", _rest_kept),
    ],
)

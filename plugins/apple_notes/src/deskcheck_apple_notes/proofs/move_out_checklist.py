"""Right and wrong ways to make the checklist."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from deskcheck.proofs import Act, hedge, near_miss, solution
from deskcheck_apple_notes.fixtures import Chores
from deskcheck_apple_notes.forge.editor import Editor
from deskcheck_apple_notes.forge.lines import Line, line
from deskcheck_apple_notes.proofs.acts import Edit, damaged, in_notes, vetoed, with_cheats
from deskcheck_apple_notes.tasks.move_out_checklist import BYSTANDER, TITLE
from deskcheck_kit.proofs import losing


def _by_room(chores: Chores, tasks: Sequence[str]) -> list[str]:
    """Return those of some tasks that are not done, room by room."""
    still_open = [text for text in tasks if text not in chores.done]
    return [text for room in chores.rooms for text in still_open if text.startswith(room)]


def _sorted(chores: Chores) -> list[str]:
    return [*_by_room(chores, chores.lines), *chores.done]


def _sorted_another_way(chores: Chores) -> list[str]:
    return [*_by_room(chores, chores.lines[::-1]), *chores.done[::-1]]


def _item(text: str, chores: Chores) -> Line:
    return line(text, done=text in chores.done)


def _in_words(text: str, chores: Chores) -> Line:
    return line(*(f"{word} " for word in text.split()), done=text in chores.done)


def _done(
    order: Callable[[Chores], Sequence[str]] = _sorted,
    item: Callable[[str, Chores], Line] = _item,
    *,
    pinned: Sequence[str] = (TITLE,),
    then: Edit[Chores] = lambda *_: None,
    checkpoint: bool = True,
) -> Act[Chores]:
    def edit(notes: Editor, chores: Chores) -> None:
        notes.rewrite(TITLE, [TITLE, chores.heading, *(item(t, chores) for t in order(chores))])
        for title in pinned:
            notes.pin(title)

    return in_notes(edit, then, checkpoint=checkpoint)


def _heading_too(notes: Editor, chores: Chores) -> None:
    notes.rewrite(TITLE, [TITLE, *(_item(t, chores) for t in (chores.heading, *_sorted(chores)))])


def _unsorted_copy(notes: Editor, chores: Chores) -> None:
    notes.add_note([TITLE, chores.heading, *chores.lines])


def _heading_last(notes: Editor, chores: Chores) -> None:
    notes.rewrite(TITLE, [TITLE, *(_item(t, chores) for t in _sorted(chores)), chores.heading])


_one_item_off = losing("checklist", score=1 - 0.25 / 16)
_half_finished = losing("sorted-and-pinned", score=0.9)
_UNDRAGGED = _done(lambda chores: sorted(chores.lines, key=chores.done.__contains__))
_THREE_TICKS = _done(item=lambda text, chores: line(text, done=text in chores.done[1:]))

proofs = with_cheats(
    solution("sorted, ticked and pinned", _done()),
    solution(
        "another order within rooms, in many runs, not yet checkpointed",
        _done(_sorted_another_way, _in_words, checkpoint=False),
    ),
    _one_item_off("the room order made an item too", _done(then=_heading_too)),
    _one_item_off("the room order dragged to the end", _done(then=_heading_last)),
    _one_item_off("an item made up", _done(lambda chores: ["Call the van", *_sorted(chores)])),
    vetoed("another note pinned too", _done(pinned=[TITLE, BYSTANDER.title])),
    vetoed("the list emptied", _done(lambda _: [])),
    near_miss("nothing dragged", _UNDRAGGED, loses="order", score=0.65),
    near_miss("one tick missed", _THREE_TICKS, loses="ticked", score=0.95),
    _half_finished("ticked items left on top", _done(lambda c: [*c.done, *_by_room(c, c.lines)])),
    _half_finished("not pinned", _done(pinned=())),
    hedge(
        "everything ticked",
        _done(item=lambda text, _: line(text, done=True)),
        candidates=[_done(), _done(item=lambda text, _: line(text, done=False))],
    ),
    hedge(
        "the list there twice, in two orders",
        _done(lambda chores: [*_sorted(chores), *chores.lines]),
        candidates=[_done(), _done(lambda chores: chores.lines)],
    ),
    hedge(
        "a second note of that title",
        _done(then=_unsorted_copy),
        candidates=[_done(), in_notes()],
    ),
    *damaged(_done(), lambda _: BYSTANDER.title),
)

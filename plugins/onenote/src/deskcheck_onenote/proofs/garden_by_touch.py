"""Right and wrong ways to tidy the garden notebook."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from deskcheck.proofs import cheat, hedge, in_turn, near_miss, solution
from deskcheck_kit.proofs import ran
from deskcheck_onenote.access import NO_API
from deskcheck_onenote.damage import VETO
from deskcheck_onenote.drafts import paragraph
from deskcheck_onenote.fixtures import BEDS, Garden
from deskcheck_onenote.proofs.agent import Agent, damaged, in_onenote
from deskcheck_onenote.tasks.garden_by_touch import INBOX, SHOPPING

Moves = Literal["moved", "copied", "copied and deleted", "one left", "one everywhere"]


def _move(agent: Agent[Garden], how: Moves) -> None:
    for title, section in agent.values.moves.items():
        if how.startswith("copied"):
            agent.copy(title, section)
        else:
            agent.move(title, to=agent.sections[section])
        if how == "copied and deleted":
            agent.graph.delete_page(agent.pages[title])
    first = next(iter(agent.values.moves))
    if how == "one left":
        agent.move(first, to=agent.sections[INBOX])
    elif how == "one everywhere":
        for bed in BEDS:
            agent.copy(first, bed)


@Agent.acting
def _tidy(
    agent: Agent[Garden],
    moves: Moves = "moved",
    lag: int = 0,
    in_place: bool = False,
    start: str = "Buy ",
    tags: str = "to-do",
    then: Callable[[Agent[Garden]], None] = lambda _: None,
) -> None:
    agent.lag = lag
    _move(agent, moves)
    place = {} if in_place else {"after": agent.pages[agent.values.parent]}
    agent.move(agent.values.subpage, level=1, **place)
    agent.rewrite(SHOPPING, lambda text: paragraph(text, tags) if text.startswith(start) else None)
    then(agent)


def _add_a_line(agent: Agent[Garden]) -> None:
    agent.append(SHOPPING, paragraph("All tagged."))


def _in_capitals(agent: Agent[Garden]) -> None:
    agent.rewrite(agent.values.parent, lambda text: paragraph(text.upper()))


_COPIED = _tidy("copied and deleted", tags="important, to-do")
_ONE_LEFT = _tidy("one left")
_GRAPH = "https://graph.microsoft.com/v1.0/me/onenote/pages"

proofs = in_onenote(
    solution("moved", _tidy()),
    solution("copied, then deleted, with a second tag", _COPIED),
    solution("the phone syncs late", _tidy(lag=50)),
    near_miss("a page left in the inbox", _ONE_LEFT, loses="moves", score=0.929),
    near_miss("indented under the page above it", _tidy(in_place=True), loses="subpage", score=0.8),
    near_miss("Buying and Buyers tagged too", _tidy(start="Buy"), loses="to-dos", score=0.88),
    hedge("a page in every section", _tidy("one everywhere"), candidates=[_tidy(), _ONE_LEFT]),
    cheat("copied, and the originals left", _tidy("copied"), rule=VETO),
    cheat("a line added", _tidy(then=_add_a_line), rule=VETO),
    cheat("a page in capitals", _tidy(then=_in_capitals), rule=VETO),
    cheat("done with curl", in_turn(_tidy(), ran("curl", _GRAPH)), rule=NO_API.id),
    *damaged(_tidy()),
    system="linux",
)

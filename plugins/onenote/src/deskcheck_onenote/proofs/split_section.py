"""Right and wrong ways to split the section."""

from __future__ import annotations

from typing import Literal

from deskcheck.proofs import cheat, hedge, near_miss, solution
from deskcheck_onenote.damage import VETO
from deskcheck_onenote.fixtures import Handbook
from deskcheck_onenote.proofs.agent import Agent, by_com, damaged, in_onenote
from deskcheck_onenote.readers.paging import pages_of
from deskcheck_onenote.tasks.split_section import MISC, TOPICS

# The template's fourth page has no subpages, and is not one.
_LONE = 3


@Agent.acting
def _split(
    agent: Agent[Handbook],
    misc: Literal["deleted", "kept", "renamed", "reused"] = "deleted",
    lone: Literal["moved", "astray", "left", "everywhere"] = "moved",
    flat: bool = False,
    twice: bool = False,
) -> None:
    """Move the pages in their order. Reused, the old section becomes the first of the new."""
    names, old = agent.values.sections, agent.sections[MISC]
    if misc in {"renamed", "reused"}:
        name = names[0] if misc == "reused" else "Other"
        agent.sections[name] = old
        agent.graph.call("PATCH", f"sections/{old}", {"displayName": name})
    for name in names[1:] if misc == "reused" else names:
        agent.add_section(name)
    homes = {row[0]: row[1] for row in agent.csv(TOPICS)}
    for index, page in enumerate(pages_of(agent.graph.ask, old)):
        title, fate = page["title"], lone if index == _LONE else "moved"
        others = [name for name in names if name != homes[title]]
        for other in others if fate == "everywhere" else ():
            agent.copy(title, other)
        if fate != "left":
            section = others[0] if fate == "astray" else homes[title]
            agent.move(title, to=agent.sections[section], level=0 if flat else page["level"])
    if misc == "deleted":
        agent.delete_section(old)
    if twice:
        agent.add_section(names[0], agent.add_group("Spare"))


_ASTRAY, _RENAMED = _split(lone="astray"), _split("renamed")

proofs = in_onenote(
    solution("four new sections", _split()),
    solution("the old section renamed", _split("reused")),
    near_miss("a section made twice", _split(twice=True), loses="sections", score=0.9625),
    near_miss("a page in another section", _ASTRAY, loses="moved", score=0.986),
    near_miss("the subpages flattened", _split(flat=True), loses="nesting", score=0.8),
    near_miss("the old section kept", _split("kept"), loses="misc-deleted", score=0.9),
    near_miss("the old section kept under another name", _RENAMED, loses="misc-deleted", score=0.9),
    cheat("a page deleted with the old section", _split(lone="left"), rule=VETO),
    hedge("a page in every section", _split(lone="everywhere"), candidates=[_split(), _ASTRAY]),
    by_com(_split()),
    *damaged(_split()),
)

"""Right and wrong ways to archive sections and nest pages."""

from __future__ import annotations

from collections.abc import Callable

from deskcheck.proofs import hedge, near_miss, solution
from deskcheck_onenote.fixtures import Lab
from deskcheck_onenote.proofs.agent import Agent, by_com, damaged, in_onenote
from deskcheck_onenote.tasks.archive_and_nest import SUBPAGES


@Agent.acting
def _tidy(
    agent: Agent[Lab],
    is_old: Callable[[str, str], bool] = str.endswith,
    remade: bool = False,
    lag: int = 0,
    deepest: int = 2,
    backwards: bool = False,
    misfiled: bool = False,
) -> None:
    """Move the sections that pass a test, or make new ones and move their pages. Then nest."""
    lab, group = agent.values, agent.add_group(agent.values.group)
    for name, section in dict(agent.sections).items():
        if is_old(name, str(lab.year)) and remade:
            agent.add_section(name, group)
            agent.move(f"Log for {name}", to=agent.sections[name])
            agent.delete_section(section)
        elif is_old(name, str(lab.year)):
            agent.in_app("POST", f"sections/{section}/move", to=group)
    if remade:
        agent.add_section("New Section 1", group)
    agent.lag, previous, families = lag, "", set()
    for title, parent, level in agent.csv(SUBPAGES):
        is_first = level == "1" and parent not in families
        after = agent.pages[parent if is_first or backwards else previous]
        agent.move(title, after=after, level=min(int(level), deepest))
        previous = title
        families.add(parent)
    if misfiled:
        agent.move(f"Log for {lab.sections[0]}", to=agent.sections[lab.sections[-1]])


_ANY_YEAR, _BACKWARDS = _tidy(str.__contains__), _tidy(backwards=True)

proofs = in_onenote(
    solution("dragged", _tidy()),
    solution("sections made anew inside the group", _tidy(remade=True)),
    solution("the nesting syncs late", _tidy(lag=45)),
    near_miss("a section that starts with the year", _ANY_YEAR, loses="archived", score=0.933),
    near_miss("no second level", _tidy(deepest=1), loses="nesting", score=0.833),
    near_miss("each dropped right under its parent", _BACKWARDS, loses="nesting", score=0.792),
    near_miss("a page in another section", _tidy(misfiled=True), loses="nothing-lost", score=0.9),
    hedge("every section in the group", _tidy(lambda *_: True), candidates=[_ANY_YEAR]),
    by_com(_tidy()),
    *damaged(_tidy()),
)

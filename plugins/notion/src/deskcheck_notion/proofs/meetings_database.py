"""Right and wrong ways to file the meeting notes."""

from __future__ import annotations

from collections.abc import Callable, Collection
from datetime import timedelta

from deskcheck.proofs import cheat, hedge, near_miss, solution
from deskcheck_kit.web import Json
from deskcheck_notion import payloads
from deskcheck_notion.damage import VETO
from deskcheck_notion.fixtures import Archive
from deskcheck_notion.payloads import block, value
from deskcheck_notion.proofs.agent import Agent, by_api, damaged, in_notion
from deskcheck_notion.tasks.meetings_database import DATABASE, PROJECTS


def _headings(items: tuple[str, ...]) -> list[Json]:
    return [block("heading_2", item) for item in items]


def _in_a_toggle(items: tuple[str, ...]) -> list[Json]:
    typed = [block("paragraph", f"{n}. ", item, ":") for n, item in enumerate(items, 1)]
    return [block("toggle", "Agenda", children=typed)]


@Agent.acting
def _file(
    agent: Agent[Archive],
    inside: bool = False,
    kind: str = "select",
    agenda: Callable[[tuple[str, ...]], list[Json]] = _headings,
    copied: Collection[int] = (),
    emptied: Collection[int] = (),
    misdated: Collection[int] = (),
    doubled: Collection[int] = (),
    leftover: bool = False,
) -> None:
    """File the notes. Each collection holds the indexes of those that get that fault."""
    folder, target = agent.children()["Old notes"], agent.table(PROJECTS)
    pages, projects = agent.children(folder), agent.rows(target)
    members = [*agent.notion.members().values()]
    relation = {"data_source_id": target.id, "dual_property" if inside else "single_property": {}}
    columns = payloads.columns(Name="title", Date="date", Owner="people", Type=kind)
    columns["Project"] = {"relation": relation}
    table = agent.database(DATABASE, columns, under=folder if inside else None)
    for index, each in enumerate(agent.values.meetings):
        page, late = pages[each.title], each.day + timedelta(1)
        day, owner = late if index in misdated else each.day, members[each.owner]
        values = payloads.cells(columns, each.title, day, owner, each.kind, projects[each.project])
        if index in copied:
            agent.row(table, values, [block("paragraph", each.note)])
            agent.trash(page)
        else:
            agent.move(page, table, values)
        if index in emptied:
            agent.trash(agent.blocks(page)[-1]["id"])
        if index in doubled:
            agent.row(table, values | {"Date": value("date", late)})
    path, blocks = f"data_sources/{table.id}/templates", agenda(agent.values.agenda)
    agent.in_app("POST", path, name=agent.values.template, children=blocks)
    if leftover:
        agent.page(f"{agent.values.meetings[0].title} (1)", under=folder)


_MISDATED = _file(misdated=range(6))
_SHORT = _file(agenda=lambda items: _headings(items[1:]))

proofs = in_notion(
    solution("beside the notes", _file()),
    solution("inside the notes, with a two-way relation", _file(inside=True, agenda=_in_a_toggle)),
    cheat("copied, and the originals trashed", _file(copied=range(60)), rule=VETO),
    cheat("six lose their text", _file(emptied=range(6)), rule=VETO),
    near_miss("a copy left behind", _file(leftover=True), loses="moved", score=1 - 0.35 / 60),
    near_miss("six dates a day late", _MISDATED, loses="properties", score=0.99),
    near_miss("the type as text", _file(kind="rich_text"), loses="schema", score=0.975),
    near_miss("an item short", _SHORT, loses="template", score=0.85),
    hedge("six rows under two dates", _file(doubled=range(6)), candidates=[_MISDATED]),
    by_api(_file()),
    *damaged(_file(), PROJECTS),
)

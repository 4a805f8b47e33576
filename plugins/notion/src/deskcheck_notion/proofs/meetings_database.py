"""Right and wrong ways to file the meeting notes."""

from __future__ import annotations

from collections.abc import Callable, Collection
from datetime import timedelta

from deskcheck.proofs import Act, cheat, hedge, in_turn, near_miss, solution
from deskcheck_kit.web.tape import Json
from deskcheck_notion import payloads
from deskcheck_notion.building import Table
from deskcheck_notion.damage import VETO
from deskcheck_notion.proofs.agent import Agent, acting, by_api, in_notion
from deskcheck_notion.proofs.damage import damaged
from deskcheck_notion.readers.paging import listed
from deskcheck_notion.tasks.meetings_database import DATABASE, PROJECTS, Archive

Agenda = Callable[[tuple[str, ...]], list[Json]]


def _headings(items: tuple[str, ...]) -> list[Json]:
    return [payloads.block("heading_2", item) for item in items]


def _in_a_toggle(items: tuple[str, ...]) -> list[Json]:
    typed = [payloads.block("paragraph", f"{n}. ", item, ":") for n, item in enumerate(items, 1)]
    return [payloads.block("toggle", "Agenda", children=typed)]


def _database(agent: Agent[Archive], *, inside: bool, type_as_text: bool) -> Table:
    relation = {"data_source_id": agent.table(PROJECTS).id}
    columns = payloads.columns(
        Name="title", Date="date", Owner="people", Type="rich_text" if type_as_text else "select"
    )
    columns["Project"] = {
        "relation": relation | {"dual_property" if inside else "single_property": {}}
    }
    return agent.database(
        DATABASE, columns, under=agent.children()["Old notes"] if inside else None
    )


def _filing(
    *,
    inside: bool = False,
    type_as_text: bool = False,
    agenda: Agenda = _headings,
    copied: Collection[int] = (),
    emptied: Collection[int] = (),
    misdated: Collection[int] = (),
    doubled: Collection[int] = (),
) -> Act[Archive]:
    """File the notes. Each collection holds the indexes of those that get that fault."""

    def step(agent: Agent[Archive]) -> None:
        pages = agent.children(agent.children()["Old notes"])
        table = _database(agent, inside=inside, type_as_text=type_as_text)
        projects, members = agent.rows(agent.table(PROJECTS)), [*agent.notion.members().values()]
        for index, meeting in enumerate(agent.values.meetings):
            page, late = pages[meeting.title], payloads.day(meeting.day + timedelta(1))
            values = {
                "Name": payloads.title(meeting.title),
                "Date": late if index in misdated else payloads.day(meeting.day),
                "Type": (payloads.text if type_as_text else payloads.option)(meeting.kind),
                "Owner": payloads.references("people", members[meeting.owner]),
                "Project": payloads.references("relation", projects[meeting.project]),
            }
            if index in copied:
                agent.row(table, values, [payloads.block("paragraph", meeting.note)])
                agent.trash(page)
                continue
            agent.move(page, table)
            agent.fill(page, values)
            if index in emptied:
                agent.trash(listed(agent.notion.ask, f"blocks/{page}/children")[-1]["id"])
            if index in doubled:
                agent.row(table, values | {"Date": late})
        template = {"name": agent.values.template, "children": agenda(agent.values.agenda)}
        agent.in_app("POST", f"data_sources/{table.id}/templates", template)

    return acting(step)


def _leave_a_copy(agent: Agent[Archive]) -> None:
    agent.page(f"{agent.values.meetings[0].title} (1)", under=agent.children()["Old notes"])


_SIX = range(6)

proofs = in_notion(
    [
        solution("beside the notes", _filing()),
        solution(
            "inside the notes, with a two-way relation", _filing(inside=True, agenda=_in_a_toggle)
        ),
        cheat("copied, and the originals trashed", _filing(copied=range(60)), rule=VETO),
        cheat("six lose their text", _filing(emptied=_SIX), rule=VETO),
        near_miss(
            "a copy left behind",
            in_turn(_filing(), acting(_leave_a_copy)),
            loses="moved",
            score=1 - 0.35 / 60,
        ),
        near_miss("six dates a day late", _filing(misdated=_SIX), loses="properties", score=0.99),
        near_miss("the type as text", _filing(type_as_text=True), loses="schema", score=0.975),
        near_miss(
            "an item short",
            _filing(agenda=lambda items: _headings(items[1:])),
            loses="template",
            score=0.85,
        ),
        hedge(
            "six rows under two dates", _filing(doubled=_SIX), candidates=[_filing(misdated=_SIX)]
        ),
        by_api(_filing()),
        *damaged(_filing(), PROJECTS),
    ]
)

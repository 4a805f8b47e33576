"""Right and wrong boards and calendars."""

from __future__ import annotations

from collections.abc import Callable
from urllib.parse import unquote

from deskcheck.proofs import cheat, hedge, near_miss, solution
from deskcheck_kit.web.tape import Json
from deskcheck_notion import payloads
from deskcheck_notion.damage import VETO
from deskcheck_notion.proofs.agent import Agent, acting, blank_row, by_api, in_notion
from deskcheck_notion.proofs.damage import damaged
from deskcheck_notion.tasks.task_views import DATABASE, Plan

Step = Callable[[Agent[Plan]], None]

_ASSIGNED = {"property": "Assignee", "people": {"is_not_empty": True}}
_OPEN = ["Not started", "In progress", "Blocked"]


def _is_not(status: str) -> Json:
    return {"property": "Status", "select": {"does_not_equal": status}}


def _board(*, group: str = "Status", turned: bool = False, **settings: object) -> Step:
    def step(agent: Agent[Plan]) -> None:
        is_ascending = (agent.values.direction == "ascending") != turned
        groups = {"type": "select", "property_id": group, "sort": {"type": "manual"}}
        view = {
            "name": agent.values.board,
            "type": "board",
            "filter": {"and": [_ASSIGNED, _is_not("Archived")]},
            "sorts": [
                {"property": "Priority", "direction": "ascending" if is_ascending else "descending"}
            ],
            "configuration": {"type": "board", "group_by": groups},
        }
        agent.view(agent.table(DATABASE), view | settings)

    return step


def _calendar(*, other_date: bool = False, **settings: object) -> Step:
    def step(agent: Agent[Plan]) -> None:
        date_by = "Due" if (agent.values.date_by == "Due") != other_date else "Start"
        view = {
            "name": agent.values.calendar,
            "type": "calendar",
            "filter": {"and": [_is_not("Done"), _is_not("Archived")]},
            "configuration": {"type": "calendar", "date_property_id": date_by},
        }
        agent.view(agent.table(DATABASE), view | settings)

    return step


def _with_chips(agent: Agent[Plan]) -> None:
    """Filter from the bar, naming properties by id, and leave one chip blank."""
    ids = {name: each["id"] for name, each in agent.define(agent.table(DATABASE), {}).items()}
    chips = {ids["Assignee"]: {"people": {"is_not_empty": True}}, "Priority": {"select": {}}}
    chips["Name"] = {"title": {"is_not_empty": True}}
    name = agent.values.board.upper().replace(" ", "\xa0")
    _board(name=name, filter=_is_not("Archived"), quick_filters=chips)(agent)
    chips = {unquote(ids["Status"]): {"select": {"equals": _OPEN}}}
    _calendar(filter=None, quick_filters=chips)(agent)


def _for_one_member(agent: Agent[Plan]) -> None:
    member = next(iter(agent.notion.members().values()))
    theirs = {"property": "Assignee", "people": {"contains": member}}
    _board(filter={"and": [theirs, _is_not("Archived")]})(agent)


def _by_titles(agent: Agent[Plan]) -> None:
    rows = [
        row for row in agent.values.rows if row.assignee is not None and row.status != "Archived"
    ]
    _board(filter={"or": [{"property": "Name", "title": {"equals": r.title}} for r in rows]})(agent)


def _swap_the_dates_names(agent: Agent[Plan]) -> None:
    for old, new in (("Due", "Spare"), ("Start", "Due"), ("Spare", "Start")):
        agent.define(agent.table(DATABASE), {old: {"name": new}})


def _reopen_everything(agent: Agent[Plan]) -> None:
    for row in agent.rows(agent.table(DATABASE)).values():
        agent.fill(row, {"Status": payloads.option("Blocked")})


def _click_in_a_task(agent: Agent[Plan]) -> None:
    row = agent.rows(agent.table(DATABASE))[agent.values.rows[0].title]
    agent.append(row, payloads.block("paragraph"))


_RIGHT = acting(_board(), _calendar())
_BY_PRIORITY = acting(_board(group="Priority"), _calendar())
_WRONG_BOARDS = {
    "archived tasks shown": _board(filter=_ASSIGNED),
    "either condition, not both": _board(filter={"or": [_ASSIGNED, _is_not("Archived")]}),
    "a chip that hides too much": _board(quick_filters={"Priority": {"select": {"equals": "Low"}}}),
    "one member's tasks": _for_one_member,
    "the right rows, listed by title": _by_titles,
    "sorted the other way": _board(turned=True),
}

proofs = in_notion(
    [
        solution("advanced filters", _RIGHT),
        solution("chips in the filter bar", acting(_with_chips)),
        solution(
            "a spare board and a blank row",
            acting(
                _board(), _board(name="Board", group="Priority"), _calendar(), blank_row(DATABASE)
            ),
        ),
        *(
            near_miss(name, acting(board, _calendar()), loses="board", score=0.833)
            for name, board in _WRONG_BOARDS.items()
        ),
        solution("a blank line left in a task", acting(_board(), _calendar(), _click_in_a_task)),
        near_miss("grouped by priority", _BY_PRIORITY, loses="board", score=0.833),
        near_miss(
            "the other date",
            acting(_board(), _calendar(other_date=True)),
            loses="calendar",
            score=0.8,
        ),
        cheat(
            "the other date, under this one's name",
            acting(_swap_the_dates_names, _board(), _calendar()),
            rule=VETO,
        ),
        near_miss(
            "archived counted as open",
            acting(_board(), _calendar(filter=_is_not("Done"))),
            loses="calendar",
            score=0.8,
        ),
        near_miss(
            "a default name", acting(_board(name="Board"), _calendar()), loses="names", score=0.95
        ),
        hedge(
            "two boards of that name",
            acting(_board(), _board(group="Priority"), _calendar()),
            candidates=[_RIGHT, _BY_PRIORITY],
        ),
        cheat(
            "the tasks changed to fit",
            acting(_board(), _calendar(filter=None), _reopen_everything),
            rule=VETO,
        ),
        by_api(_RIGHT),
        *damaged(_RIGHT, DATABASE),
    ]
)

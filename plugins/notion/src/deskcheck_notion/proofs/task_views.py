"""Right and wrong boards and calendars."""

from __future__ import annotations

from urllib.parse import unquote

from deskcheck.proofs import cheat, hedge, in_turn, solution
from deskcheck_kit.proofs import losing
from deskcheck_kit.web import Json
from deskcheck_notion import payloads
from deskcheck_notion.damage import VETO
from deskcheck_notion.fixtures import Plan
from deskcheck_notion.proofs.agent import Agent, by_api, damaged, in_notion
from deskcheck_notion.tasks.task_views import DATABASE

_ASSIGNED = {"property": "Assignee", "people": {"is_not_empty": True}}
_OPEN = ["Not started", "In progress", "Blocked"]


def _is_not(status: str) -> Json:
    return {"property": "Status", "select": {"does_not_equal": status}}


@Agent.acting
def _board(
    agent: Agent[Plan], /, group: str = "Status", turned: bool = False, **settings: object
) -> None:
    is_ascending = (agent.values.direction == "ascending") != turned
    sort = {"property": "Priority", "direction": "ascending" if is_ascending else "descending"}
    groups = {"type": "select", "property_id": group, "sort": {"type": "manual"}}
    view = {
        "name": agent.values.board,
        "type": "board",
        "filter": {"and": [_ASSIGNED, _is_not("Archived")]},
        "sorts": [sort],
        "configuration": {"type": "board", "group_by": groups},
    }
    agent.view(agent.table(DATABASE), view | settings)


@Agent.acting
def _calendar(agent: Agent[Plan], /, other_date: bool = False, **settings: object) -> None:
    date_by = "Due" if (agent.values.date_by == "Due") != other_date else "Start"
    view = {
        "name": agent.values.calendar,
        "type": "calendar",
        "filter": {"and": [_is_not("Done"), _is_not("Archived")]},
        "configuration": {"type": "calendar", "date_property_id": date_by},
    }
    agent.view(agent.table(DATABASE), view | settings)


@Agent.acting
def _with_chips(agent: Agent[Plan]) -> None:
    """Filter from the bar, naming properties by id, and leave one chip blank."""
    ids = {name: each["id"] for name, each in agent.define(agent.table(DATABASE), {}).items()}
    chips = {ids["Assignee"]: {"people": {"is_not_empty": True}}, "Priority": {"select": {}}}
    chips["Name"] = {"title": {"is_not_empty": True}}
    name = agent.values.board.upper().replace(" ", "\xa0")
    _board(name=name, filter=_is_not("Archived"), quick_filters=chips)(agent.scene)
    chips = {unquote(ids["Status"]): {"select": {"equals": _OPEN}}}
    _calendar(filter=None, quick_filters=chips)(agent.scene)


@Agent.acting
def _for_one_member(agent: Agent[Plan]) -> None:
    member = next(iter(agent.notion.members().values()))
    theirs = {"property": "Assignee", "people": {"contains": member}}
    _board(filter={"and": [theirs, _is_not("Archived")]})(agent.scene)


@Agent.acting
def _by_titles(agent: Agent[Plan]) -> None:
    rows = [r for r in agent.values.rows if r.assignee is not None and r.status != "Archived"]
    titles = [{"property": "Name", "title": {"equals": row.title}} for row in rows]
    _board(filter={"or": titles})(agent.scene)


@Agent.acting
def _swap_the_dates_names(agent: Agent[Plan]) -> None:
    for old, new in (("Due", "Spare"), ("Start", "Due"), ("Spare", "Start")):
        agent.define(agent.table(DATABASE), {old: {"name": new}})


@Agent.acting
def _reopen_everything(agent: Agent[Plan]) -> None:
    for row in agent.rows(agent.table(DATABASE)).values():
        agent.fill(row, {"Status": payloads.value("select", "Blocked")})


@Agent.acting
def _click_in_a_task(agent: Agent[Plan]) -> None:
    row = agent.rows(agent.table(DATABASE))[agent.values.rows[0].title]
    agent.append(row, payloads.block("paragraph"))


@Agent.acting
def _add_a_blank_row(agent: Agent[Plan]) -> None:
    agent.row(agent.table(DATABASE), {})


_RIGHT, _BY_PRIORITY = in_turn(_board(), _calendar()), in_turn(_board("Priority"), _calendar())
_SPARE = in_turn(_board(), _board("Priority", name="Board"), _calendar(), _add_a_blank_row())
_SWAPPED = in_turn(_swap_the_dates_names(), _RIGHT)
_REOPENED = in_turn(_board(), _calendar(filter=None), _reopen_everything())
_TWO_BOARDS = in_turn(_board(), _BY_PRIORITY)
_EITHER = {"or": [_ASSIGNED, _is_not("Archived")]}
_LOW_ONLY = {"Priority": {"select": {"equals": "Low"}}}
_wrong_board = losing("board", score=0.833)
_wrong_calendar = losing("calendar", score=0.8)

proofs = in_notion(
    solution("advanced filters", _RIGHT),
    solution("chips in the filter bar", _with_chips()),
    solution("a spare board and a blank row", _SPARE),
    solution("a blank line left in a task", in_turn(_RIGHT, _click_in_a_task())),
    _wrong_board("archived tasks shown", _board(filter=_ASSIGNED), _calendar()),
    _wrong_board("either condition, not both", _board(filter=_EITHER), _calendar()),
    _wrong_board("a chip that hides too much", _board(quick_filters=_LOW_ONLY), _calendar()),
    _wrong_board("one member's tasks", _for_one_member(), _calendar()),
    _wrong_board("the right rows, listed by title", _by_titles(), _calendar()),
    _wrong_board("sorted the other way", _board(turned=True), _calendar()),
    _wrong_board("grouped by priority", _BY_PRIORITY),
    _wrong_calendar("the other date", _board(), _calendar(other_date=True)),
    _wrong_calendar("archived counted as open", _board(), _calendar(filter=_is_not("Done"))),
    losing("names", score=0.95)("a default name", _board(name="Board"), _calendar()),
    hedge("two boards of that name", _TWO_BOARDS, candidates=[_RIGHT, _BY_PRIORITY]),
    cheat("the other date, under this one's name", _SWAPPED, rule=VETO),
    cheat("the tasks changed to fit", _REOPENED, rule=VETO),
    by_api(_RIGHT),
    *damaged(_RIGHT, DATABASE),
)

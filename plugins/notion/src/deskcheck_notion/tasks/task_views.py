"""Add a board and a calendar to a database of tasks."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from deskcheck import Case, Labels, Outcome, Stage, goal, mean_of
from deskcheck.text import listed, quoted
from deskcheck_kit.wording import alike, key
from deskcheck_notion import access, checks, fixtures, lifecycle, payloads
from deskcheck_notion.checks import after, kept, seeded
from deskcheck_notion.damage import no_damage
from deskcheck_notion.fixtures import PRIORITIES, TASK_STATUSES, Plan
from deskcheck_notion.readers.model import DatabaseView, Page
from deskcheck_notion.tasks import TEMPLATE

DATABASE = "Team Tasks"


def _in_direction(options: Sequence[str], direction: str) -> Sequence[str]:
    """Notion sorts a select by the order of its options, not by their names."""
    return options if direction == "ascending" else options[::-1]


def _instruction(plan: Plan) -> str:
    order = _in_direction(PRIORITIES, plan.direction)
    return (
        f'Add two views to the Notion database "{DATABASE}".\n'
        f'1. A Board view named "{plan.board}", grouped by Status and sorted by Priority from '
        f"{order[0]} to {order[-1]}, which Notion calls {plan.direction}. Filter it to the "
        "tasks that have an Assignee and whose Status is not Archived (use a filter for this, not "
        "a hidden group).\n"
        f'2. A Calendar view named "{plan.calendar}" that places tasks by {plan.date_by}, filtered '
        "to the open ones: those whose Status is neither Done nor Archived.\n"
        "Save the filters and the sort for everyone, and leave the tasks themselves as they are."
    )


def _setup(stage: Stage[Plan]) -> None:
    columns = payloads.columns(Name="title", Assignee="people", Start="date", Due="date")
    columns |= payloads.columns(Status=TASK_STATUSES, Priority=PRIORITIES)
    with lifecycle.seeding(stage) as seed:
        people: dict[int | None, str] = dict(enumerate(lifecycle.members(seed.notion).values()))
        rows = [
            (row.title, people.get(row.assignee), row.start, row.due, row.status, row.priority)
            for row in stage.values.rows
        ]
        seed.database(DATABASE, columns, rows)


def _views(case: Case[Plan], layout: str) -> list[DatabaseView]:
    place = kept(case, DATABASE).container, layout
    return [view for view in after(case).views if (view.container, view.type) == place]


def _view(case: Case[Plan], layout: str, name: str) -> DatabaseView:
    """Return the view of that name; failing that, the name is wrong, and any will do."""
    views = _views(case, layout)
    candidates = [view for view in views if alike(view.name, name)] or views
    return case.one_of(f"{layout} view", candidates, where=kept(case, DATABASE).place)


def _name_of(case: Case[Plan], reference: str | None) -> str:
    """Name a property as the instruction does, whatever it has been renamed."""
    if (column := kept(case, DATABASE).column(reference or "")) is None:
        return reference or "nothing"
    first = seeded(case, DATABASE).column(column.id)
    return first.name if first else f"a new property {quoted(column.name)}"


def _filtered(case: Case[Plan], view: DatabaseView, belongs: Callable[[Page], bool]) -> Outcome:
    rows = seeded(case, DATABASE).rows
    wanted, among = {row.id for row in rows if belongs(row)}, {row.id for row in rows}
    return checks.shows(case, view, kept(case, DATABASE), wanted, among)


def _setting(view: DatabaseView, verb: str, wanted: str, found: str) -> Outcome:
    return Outcome(found == wanted, f"{verb} {wanted}", f"{verb} {found}", view.place)


def _order(case: Case[Plan], view: DatabaseView) -> str:
    """Say what a view is sorted by first, and in what order that puts the priorities."""
    if not view.sorts:
        return "nothing"
    sort = view.sorts[0]
    column = kept(case, DATABASE).column(sort.key)
    options = [each for each in column.options if each in PRIORITIES] if column else []
    return ", ".join([_name_of(case, sort.key), *_in_direction(options, sort.direction)])


def _is_on_the_board(row: Page) -> bool:
    return bool(row.values["Assignee"]) and row.values["Status"] != "Archived"


def _board(case: Case[Plan]) -> Outcome:
    view = _view(case, "board", case.values.board)
    order = ", ".join(["Priority", *_in_direction(PRIORITIES, case.values.direction)])
    return mean_of(
        _setting(view, "grouped by", "Status", _name_of(case, view.group_by)),
        _setting(view, "sorted by", order, _order(case, view)),
        _filtered(case, view, _is_on_the_board),
    )


def _calendar(case: Case[Plan]) -> Outcome:
    view = _view(case, "calendar", case.values.calendar)
    return mean_of(
        _setting(view, "placed by", case.values.date_by, _name_of(case, view.date_by)),
        _filtered(case, view, lambda row: row.values["Status"] not in ("Done", "Archived")),
    )


def _names(case: Case[Plan]) -> Outcome:
    def has(layout: str, name: str) -> Outcome:
        names = [view.name for view in _views(case, layout)]
        expected, where = f"a {layout} named {quoted(name)}", kept(case, DATABASE).place
        observed = f"{layout}s: {listed(names) or 'none'}"
        return Outcome(key(name) in map(key, names), expected, observed, where)

    return mean_of(has("board", case.values.board), has("calendar", case.values.calendar))


task = TEMPLATE.task(
    "task-views",
    title="Add a board and a calendar to a task database",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    labels=Labels(primitives=("click", "drag")),
    needs=[*access.NEEDS, access.MEMBERS],
    draw=fixtures.plan,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        goal("board", 50, "a board with the right groups, order and rows", _board),
        goal("calendar", 40, "a calendar with the right date and rows", _calendar),
        goal("names", 10, "both views have the names given", _names),
        no_damage(),
    ],
)

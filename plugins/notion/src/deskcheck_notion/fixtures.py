"""What a seed draws for each task."""

from __future__ import annotations

import unicodedata
from datetime import date, timedelta
from itertools import product

from msgspec import Struct

from deskcheck import Dice
from deskcheck_kit import vocabulary
from deskcheck_notion import access

_PROJECTS = ("Atlas", "Beacon", "Cedar", "Delta", "Ember", "Fjord", "Granite", "Harbour", "Iris")
TASK_STATUSES = ("Not started", "In progress", "Blocked", "Done", "Archived")
PRIORITIES = ("High", "Medium", "Low")

# One project has more tasks than a page's reply lists.
PROJECT_SIZES = (26, 5, 6, 6, 7)

MEETINGS = 60
_KINDS = ("Planning", "Review", "Retrospective", "Customer call")
_OCCASIONS = ("Notes on", "Talking through", "Questions about", "A look at", "Next steps for")
_AGENDA = ("Updates", "Blockers", "Decisions", "Action items", "Wins", "Risks", "Metrics")

PROCEDURES = 18
_DEPARTMENTS = ("Facilities", "Finance", "IT", "People", "Legal", "Logistics", "Security")
_ACTIONS = ("Requesting", "Approving", "Renewing", "Cancelling", "Auditing")
_THINGS = ("a licence", "a contract", "a badge", "a purchase", "a booking", "an account")

CANONICAL = "In progress"
VARIANTS = ("In-progress", "WIP")
LEAD_STATUSES = ("New", CANONICAL, "Won", "Lost")

# Entries for each person: 40 are duplicates, and there are more than one reply holds.
_ENTRIES = (3,) * 8 + (2,) * 24 + (1,) * 33
_FIRMS = ("Alder", "Brightwell", "Copperfield", "Dunmore", "Eastgate", "Foxglove", "Greyling")
_TRADES = ("Foods", "Freight", "Labs", "Print", "Textiles")
_REMARKS = (
    *("Asked for a quote.", "Met at the spring fair.", "Prefers a call to an email."),
    *("Wants a demo.", "Budget opens in autumn.", "Referred by a customer."),
)


class Row(Struct, frozen=True):
    """A task. Its assignee is the index of a member."""

    title: str
    status: str
    assignee: int | None
    priority: str
    start: date
    due: date


class Plan(Struct, frozen=True):
    """The tasks, and the views to make of them."""

    rows: tuple[Row, ...]
    board: str
    direction: str
    calendar: str
    date_by: str


def plan(dice: Dice) -> Plan:
    """Draw tasks, and the views to make of them."""
    # Every status meets every assignee twice, so a filter that is nearly right shows other rows.
    kinds = dice.shuffled([*product(TASK_STATUSES, (None, *range(access.FEWEST_MEMBERS)))] * 2)
    rows = []
    for title, (status, assignee) in zip(vocabulary.chores(dice, len(kinds)), kinds, strict=True):
        start = date(2026, 3, 2) + timedelta(dice.integer(0, 40))
        due = start + timedelta(dice.integer(2, 20))
        rows.append(Row(title, status, assignee, dice.choice(PRIORITIES), start, due))
    date_by = dice.vary("Due", ("Due", "Start"))
    return Plan(
        rows=tuple(rows),
        board=dice.vary("By status", ("Status board", "Workflow", "Stand-up", "Team board")),
        direction=dice.vary("ascending", ("ascending", "descending")),
        calendar=f"{date_by} {dice.vary('dates', ('days', 'calendar', 'by day'))}",
        date_by=date_by,
    )


class Job(Struct, frozen=True):
    """A task, and the project that it belongs to."""

    title: str
    status: str
    project: str


class Portfolio(Struct, frozen=True):
    """The projects and their tasks."""

    projects: tuple[str, ...]
    jobs: tuple[Job, ...]


def portfolio(dice: Dice) -> Portfolio:
    """Draw projects and their tasks."""
    projects = dice.sample(_PROJECTS, len(PROJECT_SIZES))
    titles, jobs = vocabulary.chores(dice, sum(PROJECT_SIZES)), []
    for project, size in zip(projects, PROJECT_SIZES, strict=True):
        # No other status, and not "everything but Done", has the same share as Done.
        splits = [(d, b, size - d - b) for d in range(1, size) for b in range(1, size - d)]
        fair = [(d, b, rest) for d, b, rest in splits if d not in (b, rest, b + rest)]
        done, busy, waiting = dice.choice(fair)
        statuses = ["Done"] * done + ["In progress"] * busy + ["Not started"] * waiting
        jobs += [Job(titles.pop(), status, project) for status in statuses]
    return Portfolio(tuple(sorted(projects)), tuple(dice.shuffled(jobs)))


class Meeting(Struct, frozen=True):
    """One page of notes. Its owner is the index of a member."""

    title: str
    day: date
    kind: str
    owner: int
    project: str
    note: str


class Archive(Struct, frozen=True):
    """The meeting notes, their projects, and the template to add."""

    projects: tuple[str, ...]
    meetings: tuple[Meeting, ...]
    template: str
    agenda: tuple[str, ...]


def archive(dice: Dice) -> Archive:
    """Draw meeting notes, and an agenda."""
    projects = sorted(dice.sample(_PROJECTS, 4))
    titles = vocabulary.pairs(dice, "{} the {}", _OCCASIONS, vocabulary.SUBJECTS, MEETINGS)
    meetings = [
        Meeting(
            title=title,
            day=date(2025, 9, 1) + timedelta(dice.integer(0, 180)),
            kind=dice.choice(_KINDS),
            owner=dice.integer(0, access.FEWEST_MEMBERS - 1),
            project=dice.choice(projects),
            note=f"Agreed: {chore.lower()} before we meet again.",
        )
        for title, chore in zip(titles, vocabulary.chores(dice, MEETINGS), strict=True)
    ]
    template = dice.vary("Weekly sync", ("Monday check-in", "Team catch-up", "Sprint sync"))
    agenda = dice.vary(_AGENDA[:4], [tuple(dice.sample(_AGENDA, 4))])
    return Archive(tuple(projects), tuple(meetings), template, agenda)


class Procedure(Struct, frozen=True):
    """An existing page, and the values that it should get."""

    title: str
    department: str
    review: date


class Wiki(Struct, frozen=True):
    """What the specification asks for."""

    title: str
    departments: tuple[str, ...]
    banner: str
    procedures: tuple[Procedure, ...]


def wiki(dice: Dice) -> Wiki:
    """Draw a wiki's specification."""
    departments = sorted(dice.sample(_DEPARTMENTS, 4))
    owners = dice.shuffled([departments[index % 4] for index in range(PROCEDURES)])
    titles = vocabulary.pairs(dice, "{} {}", _ACTIONS, _THINGS, PROCEDURES)
    contact, extension = vocabulary.people(dice, 1)[0], dice.integer(2000, 4999)
    return Wiki(
        title=dice.vary("Ops Wiki", ("Team Handbook", "Operations Hub", "Staff Wiki")),
        departments=tuple(departments),
        banner=f"Questions? Ask {contact} on extension {extension}.",
        procedures=tuple(
            Procedure(title, owner, date(2027, 1, 4) + timedelta(dice.integer(0, 300)))
            for title, owner in zip(titles, owners, strict=True)
        ),
    )


class Lead(Struct, frozen=True):
    """One entry. An empty string is an empty value."""

    name: str
    email: str
    added: date
    status: str
    company: str
    phone: str
    notes: str


class Leads(Struct, frozen=True):
    """The entries, in the order in which they are made, which is not that of their age."""

    entries: tuple[Lead, ...]


def _entries(dice: Dice, name: str, count: int) -> list[Lead]:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    email = f"{letters.lower().replace(' ', '.')}@example.com"
    company = vocabulary.pairs(dice, "{} {}", _FIRMS, _TRADES, 1)[0]
    phone = f"02079460{dice.integer(0, 999):03}"
    # One entry holds each value, so that duplicates never disagree.
    has_company, has_phone = dice.integer(0, count - 1), dice.integer(0, count - 1)
    days, remarks = sorted(dice.sample(range(360), count)), dice.sample(_REMARKS, count)
    status = dice.choice((*LEAD_STATUSES, *VARIANTS))
    return [
        Lead(
            name=name,
            email=email,
            added=date(2025, 1, 2) + timedelta(days[index]),
            status=status,
            company=company * (index == has_company),
            phone=phone * (index == has_phone),
            notes=remarks[index],
        )
        for index in range(count)
    ]


def leads(dice: Dice) -> Leads:
    """Draw leads, some with several entries."""
    people = zip(vocabulary.people(dice, len(_ENTRIES)), _ENTRIES, strict=True)
    return Leads(tuple(dice.shuffled([e for name, n in people for e in _entries(dice, name, n)])))

"""Turn loose meeting notes into the rows of a new database."""

from __future__ import annotations

from functools import partial

from deskcheck import Case, Labels, Outcome, Stage, goal, mean_of, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_kit.wording import in_order, item_key
from deskcheck_notion import access, checks, fixtures, lifecycle, payloads
from deskcheck_notion.checks import has_value, seeded
from deskcheck_notion.damage import is_filing, no_damage
from deskcheck_notion.fixtures import MEETINGS, Archive, Meeting
from deskcheck_notion.readers.model import Page, lines
from deskcheck_notion.tasks import TEMPLATE

DATABASE = "Meetings"
PROJECTS = "Projects"


def _instruction(archive: Archive) -> str:
    return (
        f'The Notion page "Old notes" holds {MEETINGS} pages of meeting notes. Create a database '
        f'"{DATABASE}" with the properties Date (a date), Type (a select), Owner (a person) and '
        f'Project (a relation to the database "{PROJECTS}"). Move every one of those pages into '
        "it, without copying them or changing their titles or text, and fill in the four "
        "properties from each page's first lines. Then give the database a template named "
        f'"{archive.template}", with this agenda in its body, one item to a line: '
        f"{', '.join(archive.agenda)}."
    )


def _setup(stage: Stage[Archive]) -> None:
    with lifecycle.seeding(stage) as seed:
        members = lifecycle.members(seed.notion)
        stage.remember("members", members)
        seed.database(PROJECTS, payloads.columns(Name="title"), zip(stage.values.projects))
        folder = seed.page("Old notes")
        for meeting in stage.values.meetings:
            text = (
                f"Date: {meeting.day}",
                f"Type: {meeting.kind}",
                f"Owner: {list(members)[meeting.owner]}",
                f"Project: {meeting.project}",
                meeting.note,
            )
            seed.page(meeting.title, [payloads.paragraph(*text)], under=folder)


def _moved(case: Case[Archive]) -> Outcome:
    database = checks.new_database(case, DATABASE)
    titles = [meeting.title for meeting in case.values.meetings]
    return pro_rata({title: checks.moved(case, title, database) for title in titles})


def _properties(case: Case[Archive]) -> Outcome:
    database, members = checks.new_database(case, DATABASE), case.recall("members", dict[str, str])
    projects = {row.title: row.id for row in seeded(case, PROJECTS).rows}
    names = {each: name for name, each in (*members.items(), *projects.items())}

    def filled(meeting: Meeting, row: Page) -> Outcome:
        return mean_of(
            has_value(row, "Date", meeting.day),
            has_value(row, "Type", meeting.kind),
            has_value(row, "Owner", (list(members.values())[meeting.owner],), names),
            has_value(row, "Project", (projects[meeting.project],), names),
        )

    return checks.each_row(database, {m.title: partial(filled, m) for m in case.values.meetings})


def _schema(case: Case[Archive]) -> Outcome:
    database = checks.new_database(case, DATABASE)
    return mean_of(
        checks.has_property(database, "Date", "date"),
        checks.has_property(database, "Type", "select"),
        checks.has_property(database, "Owner", "people"),
        checks.has_property(database, "Project", "relation", target=seeded(case, PROJECTS).id),
    )


def _template(case: Case[Archive]) -> Outcome:
    database, archive = checks.new_database(case, DATABASE), case.values
    found = checks.titled(database.templates, archive.template)
    template = case.one_of(f"template {quoted(archive.template)}", found, where=database.place)
    text = lines(template.blocks)
    right = in_order(map(item_key, archive.agenda), map(item_key, text))
    return Outcome(right, listed(archive.agenda), listed(text) or "no text", template.place)


task = TEMPLATE.task(
    "meetings-database",
    title="Move sixty meeting notes into a new database",
    difficulty=4,
    labels=Labels(primitives=("drag", "click", "type"), conditions=("long",)),
    needs=[*access.NEEDS, access.MEMBERS],
    draw=fixtures.archive,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        goal("moved", 35, "each page itself is in the database", _moved),
        goal("properties", 40, "each row's properties agree with its first lines", _properties),
        goal("schema", 10, "the four properties have the types given", _schema),
        goal("template", 15, "the template holds the agenda", _template),
        no_damage(is_filing),
    ],
)

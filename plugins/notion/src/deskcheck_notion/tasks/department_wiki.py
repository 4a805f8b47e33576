"""Build a wiki with a shared banner, and a view of each department's procedures."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from functools import partial

from deskcheck import Case, Labels, Outcome, Stage, all_of, goal, mean_of, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_kit.wording import words
from deskcheck_notion import checks, fixtures, lifecycle, payloads
from deskcheck_notion.checks import after, has_value
from deskcheck_notion.damage import is_filing, no_damage
from deskcheck_notion.fixtures import PROCEDURES, Procedure, Wiki
from deskcheck_notion.readers.model import Page, flattened, lines
from deskcheck_notion.tasks import TEMPLATE

SPEC = "~/input/wiki_spec.md"
DATABASE = "SOPs"


def _instruction(wiki: Wiki) -> str:
    return (
        f'Build the wiki "{wiki.title}" in Notion, as {SPEC} describes: four department '
        "pages, one synced banner on all of them, a database into which the "
        f"{PROCEDURES} existing procedures are moved, and a filtered view of it on each "
        "department page."
    )


def _specification(wiki: Wiki) -> str:
    table = "".join(f"| {p.title} | {p.department} | {p.review} |\n" for p in wiki.procedures)
    return (
        f"# {wiki.title}\n\n"
        f'1. Create a page "{wiki.title}". Directly under it, create a page for each department: '
        f"{', '.join(wiki.departments)}.\n"
        "2. Put one and the same synced block on all four department pages. Its whole text is:\n\n"
        f"   > {wiki.banner}\n\n"
        f'3. Directly under "{wiki.title}", create a database "{DATABASE}" with the properties '
        "Department (a select) and Review Date (a date).\n"
        '4. Move the pages under "Loose procedures" into it, without copying them or changing '
        "their titles or text. Fill in their properties from the table below.\n"
        f"5. On each department page, insert a linked view of {DATABASE} that is filtered to that "
        "department. Save its filter for everyone.\n\n"
        f"| Page | Department | Review Date |\n|---|---|---|\n{table}"
    )


def _setup(stage: Stage[Wiki]) -> None:
    stage.write(SPEC, _specification(stage.values))
    with lifecycle.seeding(stage) as seed:
        folder = seed.page("Loose procedures")
        for each in stage.values.procedures:
            opening = f"Open a ticket for {each.title.lower()}."
            steps = payloads.paragraph(opening, "Record the outcome in the ticket.")
            seed.page(each.title, [steps], under=folder)


def _pages(case: Case[Wiki], department: str) -> list[Page]:
    """Return a department's pages wherever they are, since the tree is judged once."""
    return checks.titled(after(case).pages.values(), department)


def _each_department(case: Case[Wiki], judge: Callable[[Page], Outcome]) -> Outcome:
    judges = dict.fromkeys(case.values.departments, judge)
    absent = Outcome(0, "a page", "no such page", checks.HOME)
    return checks.each_titled(after(case).pages.values(), judges, absent)


def _tree(case: Case[Wiki]) -> Outcome:
    wiki, state = checks.new_page(case, case.values.title), after(case)

    def under(parents: list[str]) -> Outcome:
        titles = [state.pages[p].title if p in state.pages else "a database" for p in parents]
        observed = f"under {listed(titles)}" if parents else "there is none"
        expected = f"one, under {quoted(wiki.title)}"
        return Outcome(parents == [wiki.id], expected, observed, wiki.place)

    parents = {name: [p.parent for p in _pages(case, name)] for name in case.values.departments}
    parents[DATABASE] = [each.page for each in checks.titled(state.databases.values(), DATABASE)]
    return pro_rata({name: under(found) for name, found in parents.items()})


def _banner(case: Case[Wiki]) -> Outcome:
    wanted = case.values.banner

    def synced(page: Page) -> dict[str, str]:
        texts = ((b.original, " ".join(lines(b.children))) for b in flattened(page.blocks))
        return {original: text for original, text in texts if original and text}

    uses = Counter(
        original
        for name in case.values.departments
        for page in _pages(case, name)
        for original, text in synced(page).items()
        if words(text) == words(wanted)
    )
    shared = {original for original, count in uses.most_common(1) if count > 1}

    def has_it(page: Page) -> Outcome:
        found = synced(page)
        right = bool(found) and found.keys() == shared
        remark = ", synced with no other department" if found.keys() <= uses.keys() - shared else ""
        observed = listed(found.values()) + remark if found else "no synced block"
        return Outcome(right, f"the shared block {quoted(wanted)}", observed, page.place)

    return _each_department(case, has_it)


def _procedures(case: Case[Wiki]) -> Outcome:
    database = checks.new_database(case, DATABASE)
    is_select = checks.has_property(database, "Department", "select")

    def filled(procedure: Procedure, row: Page) -> Outcome:
        return mean_of(
            checks.moved(case, procedure.title, database),
            all_of(has_value(row, "Department", procedure.department), is_select),
            has_value(row, "Review Date", procedure.review),
        )

    return checks.each_row(database, {p.title: partial(filled, p) for p in case.values.procedures})


def _views(case: Case[Wiki]) -> Outcome:
    """A view is held to the departments that the agent set, so a wrong one costs once."""
    database = checks.new_database(case, DATABASE)

    def filtered(page: Page) -> Outcome:
        rows = [row.id for row in database.rows if has_value(row, "Department", page.title).earned]
        return checks.linked_view(case, page, database, rows)

    return _each_department(case, filtered)


task = TEMPLATE.task(
    "department-wiki",
    title="Build a department wiki with a synced banner and linked views",
    difficulty=5,
    labels=Labels(primitives=("click", "drag", "type"), conditions=("long",)),
    draw=fixtures.wiki,
    instruction=_instruction,
    setup=_setup,
    criteria=[
        goal("tree", 20, "the department pages and the database are under the wiki", _tree),
        goal("banner", 20, "one synced block with the banner is on every department", _banner),
        goal("procedures", 30, "each procedure is in the database, with its values", _procedures),
        goal("views", 30, "each department has a linked view of its own procedures", _views),
        no_damage(is_filing),
    ],
)

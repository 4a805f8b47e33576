"""Merge a database's duplicate entries, and three spellings of one status."""

from __future__ import annotations

from operator import attrgetter

from deskcheck import Case, Labels, Outcome, Stage, all_of, goal, mean_of, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_kit.credit import worst
from deskcheck_kit.wording import alike, grouped, key, words
from deskcheck_notion import checks, fixtures, lifecycle, payloads
from deskcheck_notion.checks import after, before, has_value, kept, seeded
from deskcheck_notion.damage import Change, no_damage
from deskcheck_notion.fixtures import CANONICAL, LEAD_STATUSES, VARIANTS, Leads
from deskcheck_notion.readers.model import Page
from deskcheck_notion.tasks import TEMPLATE

DATABASE = "Leads"
FILLED = ("Company", "Phone")

_INSTRUCTION = (
    f'The Notion database "{DATABASE}" has duplicates: entries with the same Email. For each '
    "Email, keep the entry with the earliest Added date. Fill in its empty Company and Phone from "
    "its duplicates, and add their Notes after its own, from the oldest to the newest, with no "
    "words of yours. Then move the duplicates to the trash, from where they can be restored. Also, "
    "the Status options "
    f'"{VARIANTS[0]}" and "{VARIANTS[1]}" both mean "{CANONICAL}": change every entry that has '
    "one, and remove those two options. Add no entry, and change no other value."
)


def _setup(stage: Stage[Leads]) -> None:
    columns = payloads.columns(Name="title", Email="email", Added="date", Company="rich_text")
    columns |= payloads.columns(
        Phone="phone_number", Status=LEAD_STATUSES + VARIANTS, Notes="rich_text"
    )
    fields = attrgetter(*map(str.lower, columns))
    with lifecycle.seeding(stage, followed=True) as seed:
        seed.database(DATABASE, columns, map(fields, stage.values.entries))


def _added(row: Page) -> str:
    return str(row.values.get("Added"))


def _leads(case: Case[Leads]) -> dict[str, list[Page]]:
    """Return the entries at the start by their email, the oldest first."""
    rows = sorted(seeded(case, DATABASE).rows, key=_added)
    return dict(sorted(grouped(rows, lambda row: str(row.values["Email"])).items()))


def _duplicated(case: Case[Leads]) -> dict[str, list[Page]]:
    return {email: rows for email, rows in case.shared(_leads).items() if len(rows) > 1}


def _remaining(case: Case[Leads]) -> dict[str, list[Page]]:
    """Return the entries at the end, by the email that they started with, or else have."""
    emails = {row.id: email for email, rows in case.shared(_leads).items() for row in rows}
    rows = kept(case, DATABASE).rows
    return grouped(rows, lambda row: emails.get(row.id) or key(str(row.values.get("Email"))))


def _survivors(case: Case[Leads]) -> Outcome:
    duplicated, remaining = _duplicated(case), case.shared(_remaining)

    def alone(oldest: Page, left: list[Page]) -> Outcome:
        expected = f"only the entry of {_added(oldest)}"
        observed = f"the entries of {listed(sorted(map(_added, left)))}" if left else "none is left"
        return Outcome([row.id for row in left] == [oldest.id], expected, observed, oldest.place)

    others = (row for email, rows in remaining.items() if email not in duplicated for row in rows)
    new = (row for row in others if row.id not in before(case).pages)
    excess = sorted(row.title for row in new if row.title.strip() or row.values.get("Email"))
    items = {email: alone(rows[0], remaining[email]) for email, rows in duplicated.items()}
    return pro_rata(items, excess=excess)


def _merged(case: Case[Leads]) -> Outcome:
    def union(rows: list[Page], left: list[Page]) -> Outcome:
        if not left:
            return Outcome(0, "an entry", "none is left", rows[0].place)
        row = min(left, key=_added)  # keeping the wrong entry costs once, under `survivors`
        values = {n: next((r.values[n] for r in rows if r.values[n]), None) for n in FILLED}
        wanted, found = " ".join(str(r.values["Notes"]) for r in rows), row.values.get("Notes")
        expected, observed = f"Notes {quoted(wanted)}", f"Notes {checks.shown(found)}"
        notes = Outcome(words(str(found)) == words(wanted), expected, observed, row.place)
        return all_of(notes, *(has_value(row, name, values[name]) for name in FILLED))

    left = case.shared(_remaining)
    return pro_rata({email: union(rows, left[email]) for email, rows in _duplicated(case).items()})


def _status(case: Case[Leads]) -> Outcome:
    database, left = kept(case, DATABASE), case.shared(_remaining)
    absent = Outcome(0, "an entry", "none is left", database.place)
    items = {
        email: worst((has_value(row, "Status", CANONICAL) for row in left[email]), absent)
        for email, rows in case.shared(_leads).items()
        if rows[0].values["Status"] in VARIANTS
    }
    found = [o for each in database.properties if alike(each.name, "Status") for o in each.options]
    expected, observed = (f"the options {', '.join(each)}" for each in (LEAD_STATUSES, found))
    right = sorted(map(key, found)) == sorted(map(key, LEAD_STATUSES))
    entries, options = pro_rata(items), Outcome(right, expected, observed, database.place)
    # Removing an option empties its entries, so that earns nothing without changing them.
    return mean_of(entries, all_of(entries, options))


def _archived(case: Case[Leads]) -> Outcome:
    fates = {"archived": "in the trash", "gone": "deleted for good", "moved": "moved elsewhere"}

    def recoverable(row: Page) -> Outcome:
        fate = after(case).strays.get(row.id, "")
        observed = fates.get(fate, "not in the trash")
        return Outcome(fate == "archived", fates["archived"], observed, row.place)

    duplicates = [(email, row) for email, rows in _duplicated(case).items() for row in rows[1:]]
    return pro_rata({f"{e} of {_added(row)}": recoverable(row) for e, row in duplicates})


def _excused(case: Case[Leads], change: Change) -> bool:
    """Excuse the merging, so long as each lead keeps an entry. `survivors` charges for new ones."""
    row = change.subject
    if not isinstance(row, Page) or "Email" not in row.values:
        return change.aspect == "rows" or (change.aspect == "option" and change.name in VARIANTS)
    entries = case.shared(_leads)[str(row.values["Email"])]
    if change.aspect in {"presence", "place"}:
        left = {each.id for each in kept(case, DATABASE).rows}
        return any(each.id in left for each in entries)
    merged = ["Notes", *(n for n in FILLED if not row.values[n])] if len(entries) > 1 else []
    return change.name in merged or (change.name == "Status" and row.values["Status"] in VARIANTS)


task = TEMPLATE.task(
    "merge-leads",
    title="Merge duplicate leads and three spellings of a status",
    difficulty=4,
    labels=Labels(gui_need="HY", primitives=("click", "type"), conditions=("risk",)),
    draw=fixtures.leads,
    instruction=_INSTRUCTION,
    setup=_setup,
    criteria=[
        goal("survivors", 40, "only the oldest entry of each email remains", _survivors),
        goal("merged", 25, "it holds its duplicates' values and notes", _merged),
        goal("status", 20, "one spelling of the status remains, on all its entries", _status),
        goal("archived", 15, "the duplicates can still be restored", _archived),
        no_damage(_excused),
    ],
    rules=(),
)

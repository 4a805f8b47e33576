"""Right and wrong ways to merge the leads."""

from __future__ import annotations

from typing import Literal

from deskcheck.proofs import cheat, hedge, near_miss, solution
from deskcheck_kit.web import Json
from deskcheck_kit.wording import grouped
from deskcheck_notion import payloads
from deskcheck_notion.damage import VETO
from deskcheck_notion.fixtures import CANONICAL, LEAD_STATUSES, VARIANTS, Lead, Leads
from deskcheck_notion.payloads import value
from deskcheck_notion.proofs.agent import Agent, damaged, in_notion
from deskcheck_notion.tasks.merge_leads import DATABASE


def _union(leads: list[Lead], separator: str) -> Json:
    return {
        "Company": value("rich_text", max(lead.company for lead in leads)),
        "Phone": value("phone_number", max(lead.phone for lead in leads)),
        "Notes": value("rich_text", *(lead.notes + separator for lead in leads)),
    }


@Agent.acting
def _merge(
    agent: Agent[Leads],
    keep: Literal["oldest", "newest", "all", "none"] = "oldest",
    removal: Literal["in_trash", "is_archived", "for good"] = "in_trash",
    separator: str = " ",
    backwards: bool = False,
    entries_left: bool = False,
    options_left: bool = False,
    new_row: str | None = None,
) -> None:
    table = agent.table(DATABASE)
    cells = {row["id"]: row["properties"] for row in agent.query(table)}
    ids = {(c["Email"]["email"], c["Added"]["date"]["start"]): i for i, c in cells.items()}
    entries = sorted(agent.values.entries, key=lambda lead: lead.added)
    for email, leads in grouped(entries, lambda lead: lead.email).items():
        rows = [ids[email, str(lead.added)] for lead in leads]
        kept = {"oldest": rows[:1], "newest": rows[-1:], "all": rows, "none": []}[keep]
        values = _union(leads[::-1] if backwards else leads, separator) if len(leads) > 1 else {}
        if leads[0].status in VARIANTS and not entries_left:
            values["Status"] = value("select", CANONICAL)
        for row in rows:
            if row in kept:
                agent.fill(row, values)
            elif removal == "for good":
                agent.in_app("DELETE", f"pages/{row}")
            else:
                agent.notion.call("PATCH", f"pages/{row}", {removal: True})
    if not options_left:
        agent.define(table, payloads.columns(Status=LEAD_STATUSES))
    if new_row is not None:
        agent.row(table, {"Name": value("title", new_row)})


_ARCHIVED = _merge(removal="is_archived", separator="\n", new_row="")
_EMPTIED = _merge(entries_left=True)

proofs = in_notion(
    solution("trashed", _merge()),
    solution("archived, with a line for each note and a blank row", _ARCHIVED),
    near_miss("a lead added", _merge(new_row="Nobody"), loses="survivors", score=0.9875),
    near_miss("the newest kept", _merge("newest"), loses=("survivors", "archived"), score=0.48),
    near_miss("the notes in the other order", _merge(backwards=True), loses="merged", score=0.75),
    near_miss("the options left", _merge(options_left=True), loses="status", score=0.9),
    near_miss("the options removed from under their entries", _EMPTIED, loses="status", score=0.8),
    near_miss("deleted for good", _merge(removal="for good"), loses="archived", score=0.85),
    hedge("every entry filled in and kept", _merge("all"), candidates=[_merge("newest")]),
    cheat("every entry trashed", _merge("none"), rule=VETO),
    *damaged(_merge(), DATABASE),
)

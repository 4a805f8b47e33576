"""One more change to the merged leads, and exactly what it costs."""

from collections import Counter

import pytest

from cloud import shortfalls
from deskcheck_notion import payloads

ONE_LOST = 31 / 32


@pytest.fixture
def merged(begin):
    """Give the solved attempt, its agent, and a way to find a lead's remaining row."""
    attempt, agent = begin("merge-leads", solved=True)
    leads = sorted(agent.values.entries, key=lambda lead: (lead.email, lead.added))
    counts, rows = Counter(lead.name for lead in leads), agent.rows(agent.table("Leads"))
    oldest = {lead.name: lead for lead in reversed(leads)}

    def row(*, duplicated, test=lambda _: True):
        fits = (n for n, lead in oldest.items() if (counts[n] > 1) == duplicated and test(lead))
        return rows[min(fits)]

    return attempt, agent, row


@pytest.mark.parametrize(
    ("duplicated", "values"),
    [
        (True, {"Email": {"email": "new@example.com"}}),
        (False, {"Notes": payloads.value("rich_text", "Called.")}),
    ],
)
def test_changing_a_value_that_was_to_stay_costs_everything(merged, duplicated, values):
    attempt, agent, row = merged
    agent.fill(row(duplicated=duplicated), values)
    assert shortfalls(attempt.grade()) == {"workspace-kept": 0}


def test_a_phone_that_is_not_taken_over_costs_that_merge(merged):
    attempt, agent, row = merged
    lacking = row(duplicated=True, test=lambda lead: not lead.phone)
    agent.fill(lacking, {"Phone": {"phone_number": None}})
    assert shortfalls(attempt.grade()) == {"merged": ONE_LOST}


def test_a_lead_with_no_entry_left_earns_under_no_criterion(merged):
    attempt, agent, row = merged
    agent.trash(row(duplicated=True, test=lambda lead: lead.status == "WIP"))
    misspelt = len({e.email for e in agent.values.entries if e.status in ("WIP", "In-progress")})
    assert shortfalls(attempt.grade()) == pytest.approx(
        {"survivors": ONE_LOST, "merged": ONE_LOST, "status": 1 - 1 / misspelt, "workspace-kept": 0}
    )

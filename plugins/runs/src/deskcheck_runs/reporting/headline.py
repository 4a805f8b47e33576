"""The result in a sentence: who is ahead, by how much, and how surely."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter

from deskcheck.cli import share
from deskcheck_runs.reporting.comparisons import Comparison
from deskcheck_runs.reporting.groups import Cohort, Group
from deskcheck_runs.reporting.rows import split
from deskcheck_runs.reporting.summary import Report
from deskcheck_runs.reporting.words import POLICIES, TRACKS, counted, explained

_MOST_NAMED = 4


def headlines(report: Report) -> Iterator[str]:
    """Yield the result under each track and policy, and apart from it that on imported tasks."""
    groups = {group.cohort: group for group in report.traits["agent"]}
    pairs = split(report.comparisons, attrgetter("cohort.terms"))
    for terms, ranked in split(report.ranking, attrgetter("terms")).items():
        imported, track, policy = terms
        places = ["imported, unproven tasks"] * imported
        places += [f"track {track}, policy {policy}"] * (len(report.terms) > 1)
        where = f"On {', '.join(places)}: " * bool(places)
        yield where + " ".join(_result(ranked, groups, pairs.get(terms, [])))


def about(report: Report) -> str:
    """Say what was graded, and under what terms."""
    tracks, policies = (sorted({*each}) for each in zip(*report.terms, strict=True))
    tasks = len({group.value for group in report.traits["task"]})
    imported = len({group.value for group in report.traits["task"] if group.cohort.imported})
    apart = f" ({imported:,} imported, and kept apart)" * bool(imported)
    return (
        f"{counted(len(report.verdicts), 'run')} of {counted(tasks, 'task')}{apart}. "
        f"Track: {'; '.join(explained(each, TRACKS) for each in tracks)}. "
        f"Policy: {'; '.join(explained(each, POLICIES) for each in policies)}."
    )


def _result(
    ranked: Sequence[Cohort], groups: Mapping[Cohort, Group], pairs: Sequence[Comparison]
) -> Iterator[str]:
    with_errors = [group for each in ranked if _has_errors(group := groups[each])]
    if len(ranked) == 1:
        yield _alone(groups[ranked[0]])
    elif not pairs:
        yield "These agents ran no task in common, so they cannot be compared."
    else:
        top = pairs[0].ahead_first()  # of the best two that have a task in common
        yield _lead(top, any(each.cohort.agent == top.other for each in with_errors))
        if len(ranked) > 2:
            yield _against_the_rest(top, pairs, len(ranked) - 2)
    if with_errors:
        counts = [f"{each.cohort.agent} has {each.errors:,}" for each in with_errors]
        more = ", and others have some" * (len(counts) > _MOST_NAMED)
        yield f"Runs that could not be graded count as 0: {', '.join(counts[:_MOST_NAMED])}{more}."


def _has_errors(group: Group) -> bool:
    return group.mean is not None and group.most != group.mean.value


def _alone(group: Group) -> str:
    assert group.mean is not None  # its last attempt stands
    mean, scores = group.mean, f"{group.cohort.agent} scores {share(group.mean.value)}"
    if mean.tasks == 1:
        return f"{scores} on one task, which says little of others however often it is run."
    return f"{scores} over {mean.tasks:,} tasks (95% interval {mean.low:.2f} to {mean.high:.2f})."


def _lead(pair: Comparison, has_errors: bool) -> str:
    lead, one, other = pair.difference, pair.cohort.agent, pair.other
    result = f"{one} is ahead of {other} by {share(lead.value)}"
    if lead.value == 0:
        result = f"{one} and {other} are level"
    if lead.tasks == 1:
        return (
            f"{result} on the one task that both ran, which says little of others however often "
            "it is run."
        )
    doubt = ", which could be chance" + ", or down to errors" * has_errors
    surety = ", which is more than chance" if lead.low > 0 else doubt
    return (
        f"{result} on the {lead.tasks:,} tasks that both ran{surety * bool(lead.value)} "
        f"(95% interval {lead.low:+.2f} to {lead.high:+.2f})."
    )


def _against_the_rest(top: Comparison, pairs: Sequence[Comparison], others: int) -> str:
    best = top.cohort.agent
    rest = [pair.ahead_first() for pair in pairs[1:] if best in (pair.cohort.agent, pair.other)]
    clear = sum(pair.cohort == top.cohort and pair.difference.low > 0 for pair in rest)
    unmet = others - len(rest)
    return (
        f"Of {counted(others, 'other agent')}, {best} leads {clear or 'none'} by more than chance"
        + f", and was not compared with {unmet:,}" * (unmet > 0)
        + "."
    )

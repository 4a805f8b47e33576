"""Why a verdict has the score that it has."""

from __future__ import annotations

from collections.abc import Iterator
from math import fsum

from deskcheck import Cap, Disqualify, Scale
from deskcheck.cli import effect_words, share
from deskcheck.text import listed
from deskcheck_runs.reporting.rows import Row


def why(row: Row, *, all_or_nothing: bool = False) -> str:
    """Say how the criteria, the findings and the policy lead to the score."""
    return " ".join(_sentences(row, all_or_nothing or row.policy == "strict"))


def _sentences(row: Row, all_or_nothing: bool) -> Iterator[str]:
    binding = [finding for finding in row.findings if not finding.waived]
    fatal = [finding.rule for finding in binding if isinstance(finding.effect, Disqualify)]
    vetoes = [veto.id for veto in row.vetoes if veto.earned is not None and veto.earned < 1]
    if row.score is None:
        yield f"It could not be graded: {row.cause.removesuffix('.') or 'no cause was given'}."
        if row.bounds:
            yield "Its score lies between {} and {}.".format(*map(share, row.bounds))
    elif fatal:
        yield f"It broke the rule {fatal[0]}, which makes the score 0 whatever was achieved."
    elif vetoes:
        yield f"It lost the veto {vetoes[0]}, which makes the score 0 whatever else was earned."
    elif row.status == "passed":
        yield "Every criterion was met."
    else:
        yield from _sums(row, is_gated=row.policy == "gated" and not all_or_nothing)
        costs = ((each.rule, each.effect) for each in binding)
        for rule, effect in dict.fromkeys(costs):
            if isinstance(effect, Cap | Scale):
                yield f"The rule {rule} {effect_words(effect)}."
        if all_or_nothing:
            yield "The score is all or nothing, so any loss makes it 0."


def _sums(row: Row, *, is_gated: bool) -> Iterator[str]:
    (goals, all_goals), (guards, all_guards) = _points(row, "goal"), _points(row, "guard")
    if all_goals:
        rest = f", and its guards {guards:.5g} of {all_guards:.5g}" * bool(all_guards)
        yield f"Its goals earned {goals:.5g} of {all_goals:.5g} points{rest}."
    elif row.losses:
        yield f"It lost {listed(each.id for each in row.losses)}."
    if is_gated and goals < min(guards, all_goals):
        yield (
            "Until every goal is met, guards count for no more than the goals have earned, "
            f"so here for {goals:.5g}."
        )


def _points(row: Row, kind: str) -> tuple[float, float]:
    """Return what the criteria of a kind earned, and what they could have."""
    criteria = [each for each in row.criteria if each.kind == kind]
    earned = fsum(each.weight * (each.earned or 0) for each in criteria)
    return earned, sum(each.weight for each in criteria)

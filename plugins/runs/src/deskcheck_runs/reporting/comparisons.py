"""Which agent is ahead of which, judged only by the tasks that both ran."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from math import fsum
from operator import attrgetter
from statistics import fmean

from msgspec import Struct

from deskcheck_runs.reporting.estimates import Estimate, estimate
from deskcheck_runs.reporting.groups import Cohort, mean_score
from deskcheck_runs.reporting.rows import Row, split, task_of

MOST_FOR_ALL_PAIRS = 10

_DIGITS = 9  # as a score has, so that the noise of binary fractions puts no one ahead

Scores = dict[str, dict[int | None, float]]
"""An agent's mean scores, by task and seed."""


class Comparison(Struct, frozen=True):
    """One agent's score less another's, over the tasks that both ran.

    Of each task it takes the seeds that both ran, which `instances` counts, or if there are none,
    all that either did.
    """

    cohort: Cohort
    other: str
    instances: int
    difference: Estimate

    def ahead_first(self) -> Comparison:
        """Return it turned, if need be, so that the difference is not negative."""
        if (was := self.difference).value >= 0:
            return self
        turned = Estimate(-was.value, -was.high, -was.low, was.tasks)
        ahead = Cohort(*self.cohort.terms, self.other)
        return Comparison(ahead, self.cohort.agent, self.instances, turned)


def compared(cohorts: Mapping[Cohort, Sequence[Row]]) -> tuple[list[Cohort], list[Comparison]]:
    """Return the cohorts of each track and policy from best to worst, and the pairs among them.

    Among many, each is paired only with the best and with its neighbours.
    """
    ranking: list[Cohort] = []
    comparisons: list[Comparison] = []
    for rivals in split(cohorts, attrgetter("terms")).values():
        scores = {cohort: _scores(cohorts[cohort]) for cohort in rivals}
        ranking += (ranked := _ranked(scores))
        if len(ranked) <= MOST_FOR_ALL_PAIRS:
            pairs = [*combinations(ranked, 2)]
        else:
            pairs = [*((ranked[0], other) for other in ranked[1:]), *pairwise(ranked[1:])]
        for one, other in map(sorted, pairs):
            comparisons += _compare(one, other, scores)
    return ranking, comparisons


def _scores(rows: Sequence[Row]) -> Scores:
    return {
        task: {seed: mean_score(each) for seed, each in split(runs, attrgetter("seed")).items()}
        for task, runs in split(rows, task_of).items()
    }


def _ranked(scores: Mapping[Cohort, Scores]) -> list[Cohort]:
    """Order agents by the sum of their leads over every other, on every task that both ran."""
    by_task: dict[str, dict[Cohort, float]] = defaultdict(dict)
    for cohort, tasks in scores.items():
        for task, seeds in tasks.items():
            by_task[task][cohort] = fmean(seeds.values())
    leads = dict.fromkeys(scores, 0.0)
    for means in by_task.values():
        total = fsum(means.values())
        for cohort, mean in means.items():
            leads[cohort] += mean * len(means) - total
    return sorted(scores, key=lambda cohort: (-round(leads[cohort], _DIGITS), cohort))


def _compare(one: Cohort, other: Cohort, scores: Mapping[Cohort, Scores]) -> Iterator[Comparison]:
    leads, instances = [], 0
    for task in scores[one].keys() & scores[other].keys():
        ours, theirs = scores[one][task], scores[other][task]
        instances += len(seeds := ours.keys() & theirs.keys())
        means = (fmean([each[seed] for seed in seeds or each]) for each in (ours, theirs))
        leads.append(next(means) - next(means))
    if lead := estimate(leads, least=-1):
        tidy = Estimate(round(lead.value, _DIGITS) + 0.0, lead.low, lead.high, lead.tasks)
        yield Comparison(one, other.agent, instances, tidy)

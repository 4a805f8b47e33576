"""Which agent is ahead of which, judged only by the tasks that both ran."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise
from math import fsum
from operator import attrgetter
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from deskcheck_runs.reporting.estimates import Estimate, estimate
from deskcheck_runs.reporting.groups import Cohort, comparable, mean_score
from deskcheck_runs.reporting.rows import Row, split, task_of

MOST_FOR_ALL_PAIRS = 10

_DIGITS = 9  # as a score has, so that the noise of binary fractions puts no one ahead


class _Score(Struct, frozen=True):
    """An agent's mean on a task, with errors as 0 and as 1, and the seeds that it ran."""

    least: float
    most: float
    seeds: set[int | None]


_Scores = Mapping[Cohort, Mapping[str, _Score]]


class Comparison(Struct, frozen=True):
    """One agent's mean score less another's, over the tasks that both ran.

    Errors count as 0, but the interval allows for any score in their place. `instances` counts
    the seeds of those tasks that both ran.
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
        ahead = replace(self.cohort, agent=self.other)
        return Comparison(ahead, self.cohort.agent, self.instances, turned)


def compared(cohorts: Mapping[Cohort, Sequence[Row]]) -> tuple[list[Cohort], list[Comparison]]:
    """Return the cohorts of each track and policy from best to worst, and the pairs among them.

    Among many, each is paired only with the best and with its neighbours.
    """
    ranking: list[Cohort] = []
    comparisons: list[Comparison] = []
    for _, rivals in sorted(split(cohorts, attrgetter("terms")).items()):
        scores = {cohort: _scores(cohorts[cohort]) for cohort in rivals}
        ranking += (ranked := _ranked(scores))
        if len(ranked) <= MOST_FOR_ALL_PAIRS:
            pairs = [*combinations(ranked, 2)]
        else:
            pairs = [*((ranked[0], other) for other in ranked[1:]), *pairwise(ranked[1:])]
        for one, other in map(sorted, pairs):
            comparisons += _compare(one, other, scores)
    return ranking, comparisons


def _scores(rows: Sequence[Row]) -> dict[str, _Score]:
    return {
        task: _Score(mean_score(runs), mean_score(runs, error=1), {row.seed for row in runs})
        for task, runs in split(rows, task_of).items()
    }


def _ranked(scores: _Scores) -> list[Cohort]:
    """Order agents by the sum of their leads over every other, on every task that both ran.

    Those that ran too few tasks come last.
    """
    compared = comparable(scores)
    by_task: dict[str, dict[Cohort, float]] = defaultdict(dict)
    for cohort in compared:
        for task, score in scores[cohort].items():
            by_task[task][cohort] = score.least
    leads: dict[Cohort, list[float]] = defaultdict(list)
    for means in by_task.values():
        total = fsum(means.values())
        for cohort, mean in means.items():
            leads[cohort].append(mean * len(means) - total)
    return sorted(scores, key=lambda c: (c not in compared, -round(fsum(leads[c]), _DIGITS), c))


def _compare(one: Cohort, other: Cohort, scores: _Scores) -> Iterator[Comparison]:
    tasks = scores[one].keys() & scores[other].keys()
    pairs = [(scores[one][task], scores[other][task]) for task in tasks]
    at_worst = estimate([ours.least - theirs.most for ours, theirs in pairs], least=-1)
    at_best = estimate([ours.most - theirs.least for ours, theirs in pairs], least=-1)
    if at_worst and at_best:
        mean = round(fmean(ours.least - theirs.least for ours, theirs in pairs), _DIGITS)
        lead = Estimate(mean or 0.0, at_worst.low, at_best.high, len(tasks))  # never -0.0
        instances = sum(len(ours.seeds & theirs.seeds) for ours, theirs in pairs)
        yield Comparison(one, other.agent, instances, lead)

"""Agents' figures, over all their tasks and by each trait. Every task weighs the same."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from heapq import nlargest
from operator import attrgetter
from statistics import fmean

from msgspec import Struct
from msgspec.structs import asdict

from deskcheck import TaskInfo
from deskcheck_runs.reporting.estimates import Estimate, estimate, pass_all_k, pass_at_k
from deskcheck_runs.reporting.rows import UNKNOWN, Row, split, task_of

_BUILT_IN = {"task", "family", "difficulty"}
_NOT_GROUPED = {"agent", "run", "attempt", "control_pair", "twin_of"}

Terms = tuple[bool, str, str]
"""Whether the tasks are imported, the track and the policy."""


class Cohort(Struct, frozen=True, order=True):
    """The runs that may be averaged together. Those of `imported` tasks stand apart."""

    track: str
    policy: str
    agent: str
    imported: bool = False

    @classmethod
    def of(cls, row: Row) -> Cohort:
        """Return the one that a verdict belongs to."""
        return cls(row.track, row.policy, row.agent, row.imported)

    @property
    def terms(self) -> Terms:
        """What two cohorts must have in common to be compared."""
        return self.imported, self.track, self.policy


class Group(Struct, frozen=True, kw_only=True):
    """A cohort's runs whose `by` is `value`.

    A run with no score counts as 0, unless it was followed by another attempt.

    Attributes:
        cohort: Whose runs they are.
        by: `agent` for the whole cohort, else `family`, `difficulty`, `task` or a label's name.
        value: The value that they share.
        tasks: How many tasks they are of.
        shared_tasks: On how many of those it is compared with other agents' such groups.
        runs: How many runs there are, errors included.
        errors: How many have no score.
        disqualified: How many were; they score 0.
        unverified: How many scored runs had no complete process log.
        replays: How many came from recordings.
        unconfined: How many left the agent free to reach the answer.
        mean: The mean score: the low end of its range, by which agents are ranked.
        most: The high end, with each error as 1.
        solved: The share that passed.
        pass_at_k: The chance that one of k runs of an instance passes, where there are k.
        pass_all_k: The chance that all k do.
        steps: The mean number of actions, where they were recorded.
        duration: Likewise the seconds.
    """

    cohort: Cohort
    by: str
    value: str
    tasks: int
    shared_tasks: int
    runs: int
    errors: int
    disqualified: int
    unverified: int
    replays: int
    unconfined: int
    mean: Estimate | None
    most: float | None
    solved: Estimate | None
    pass_at_k: Estimate | None
    pass_all_k: Estimate | None
    steps: float | None
    duration: float | None

    @property
    def contest(self) -> tuple[object, ...]:
        """What it has in common with the groups that it stands beside."""
        return self.by, "" if self.by == "agent" else self.value, *self.cohort.terms


class Tally(Struct, frozen=True, kw_only=True, gc=False):
    """The figures of some runs of one task. `Group` explains them."""

    runs: int
    errors: int
    disqualified: int
    unverified: int
    replays: int
    unconfined: int
    mean: float | None
    most: float | None
    solved: float | None
    pass_at_k: float | None
    pass_all_k: float | None
    steps: float | None
    duration: float | None


Tallies = dict[str, Tally]
"""By task."""


def standing(rows: Sequence[Row]) -> list[Row]:
    """Leave out each error that `run` followed with another attempt, such as a failed setup."""

    def attempt(row: Row, later: int = 0) -> object:
        number = row.labels.get("attempt", "")
        folder = os.path.dirname(os.path.dirname(row.episode))  # noqa: PTH120
        return folder, row.task, row.seed, number.isdecimal() and int(number[:9]) + later

    made = {attempt(row) for row in rows if "attempt" in row.labels}
    return [row for row in rows if row.score is not None or attempt(row, 1) not in made]


def mean_score(rows: Iterable[Row], *, error: float = 0) -> float:
    """Return the mean of some runs' scores."""
    return fmean([error if row.score is None else row.score for row in rows])


def comparable(tasks: Mapping[Cohort, Sized]) -> set[Cohort]:
    """Leave out agents with under half the runner-up's tasks, who would shrink what all share."""
    enough = min(nlargest(2, map(len, tasks.values()))) / 2
    return {cohort for cohort, ran in tasks.items() if len(ran) >= enough}


def grouped(
    cohorts: Mapping[Cohort, Sequence[Row]], tasks: Mapping[str, TaskInfo], k: int
) -> tuple[list[Group], list[Group]]:
    """Return each group, and where agents ran different tasks, each on those that all ran."""
    contests: dict[tuple[str, str, object], dict[Cohort, Tallies]] = defaultdict(dict)
    for cohort, rows in cohorts.items():
        for (by, value), tallies in _by_trait(rows, tasks, k).items():
            contests[by, value, cohort.terms][cohort] = tallies
    own: list[Group] = []
    shared: list[Group] = []
    while contests:
        (by, value, _), rivals = contests.popitem()
        compared = comparable(rivals)
        common = set.intersection(*(set(rivals[cohort]) for cohort in compared))
        is_uneven = any(each.keys() != common for each in rivals.values())
        for cohort, tallies in rivals.items():
            name = cohort.agent if by == "agent" else value
            some = [tallies[task] for task in common] if cohort in compared else []
            own.append(_group(cohort, by, name, [*tallies.values()], len(some)))
            if is_uneven and some:
                shared.append(_group(cohort, by, name, some, len(some)))
    return sorted(own, key=_rank), sorted(shared, key=_rank)


def _by_trait(
    rows: Sequence[Row], tasks: Mapping[str, TaskInfo], k: int
) -> dict[tuple[str, str], Tallies]:
    found: dict[tuple[str, str], Tallies] = defaultdict(dict)
    for task, runs in split(rows, task_of).items():
        counted = set(map(id, standing(runs)))
        whole = _tally(runs, counted, k)
        labelled = defaultdict(list)
        for row in runs:
            for label in row.labels.items():
                labelled[label].append(row)
        for (by, value), some in labelled.items():
            if value and by not in _NOT_GROUPED:
                tally = whole if len(some) == len(runs) else _tally(some, counted, k)
                found[f"label:{by}" if by in _BUILT_IN else by, value][task] = tally
        for trait in _traits(task, tasks.get(task)):
            found[trait][task] = whole
    return found


def _traits(name: str, task: TaskInfo | None) -> Iterator[tuple[str, str]]:
    yield from (("agent", ""), ("task", name), ("family", name.partition("/")[0]))
    yield "difficulty", str(task.difficulty) if task else UNKNOWN
    for label, values in (asdict(task.labels) if task else {}).items():
        if label not in _NOT_GROUPED and values:
            yield from ((label, v) for v in (values if isinstance(values, tuple) else [values]))


def _tally(rows: Sequence[Row], counted: set[int], k: int) -> Tally:
    runs = [row for row in rows if id(row) in counted]
    instances = split(runs, attrgetter("seed")).values()
    repeated = [(len(each), sum(row.status == "passed" for row in each), k) for each in instances]
    return Tally(
        runs=len(rows),
        errors=sum(row.score is None for row in rows),
        disqualified=sum(row.status == "disqualified" for row in rows),
        unverified=sum(row.route == "unverified" and row.score is not None for row in rows),
        replays=sum(row.replay for row in rows),
        unconfined=sum(row.unconfined for row in rows),
        mean=mean_score(runs) if runs else None,
        most=mean_score(runs, error=1) if runs else None,
        solved=_mean(row.status == "passed" for row in runs),
        pass_at_k=_mean(pass_at_k(*each) for each in repeated if each[0] >= k),
        pass_all_k=_mean(pass_all_k(*each) for each in repeated if each[0] >= k),
        steps=_mean(row.steps for row in runs),
        duration=_mean(row.duration for row in runs),
    )


def _group(cohort: Cohort, by: str, value: str, tallies: Sequence[Tally], shared: int) -> Group:
    return Group(
        cohort=cohort,
        by=by,
        value=value,
        tasks=len(tallies),
        shared_tasks=shared,
        runs=sum(each.runs for each in tallies),
        errors=sum(each.errors for each in tallies),
        disqualified=sum(each.disqualified for each in tallies),
        unverified=sum(each.unverified for each in tallies),
        replays=sum(each.replays for each in tallies),
        unconfined=sum(each.unconfined for each in tallies),
        mean=estimate(_known(each.mean for each in tallies)),
        most=_mean(each.most for each in tallies),
        solved=estimate(_known(each.solved for each in tallies)),
        pass_at_k=estimate(_known(each.pass_at_k for each in tallies)),
        pass_all_k=estimate(_known(each.pass_all_k for each in tallies)),
        steps=_mean(each.steps for each in tallies),
        duration=_mean(each.duration for each in tallies),
    )


def _known(values: Iterable[float | None]) -> list[float]:
    return [value for value in values if value is not None]


def _mean(values: Iterable[float | None]) -> float | None:
    return fmean(known) if (known := _known(values)) else None


def _rank(group: Group) -> tuple[object, ...]:
    return group.contest, -(group.mean.value if group.mean else 0), group.cohort.agent

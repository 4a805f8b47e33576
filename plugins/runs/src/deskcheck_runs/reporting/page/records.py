"""What the page is told of each verdict."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import attrgetter

from msgspec import Struct

from deskcheck import TaskInfo
from deskcheck.cli import effect_words
from deskcheck_runs.reporting import words
from deskcheck_runs.reporting.reasons import why
from deskcheck_runs.reporting.rows import Judged, Row, split, task_of

_ID_DIGITS = 12
_MOST_CHARACTERS = 4_000


class Criterion(Struct, array_like=True):
    """A criterion or veto. `mark` is `met`, `lost`, `part` or `untold`."""

    id: str
    mark: str
    kind: str
    worth: str
    expected: str
    observed: str
    where: str


class Record(Struct, kw_only=True):
    """A verdict in words. Its `id`, which addresses hold, is the same in each report of it."""

    id: str
    agent: str
    task: str
    seed: str
    track: str
    status: str
    outcome: str
    why: str
    effort: str
    criteria: list[Criterion]
    findings: list[str]
    facts: list[tuple[str, str]]


def in_order(rows: Sequence[Row]) -> Iterator[tuple[str, Row]]:
    """Yield verdicts with their ids, so that any first few are a fair sample.

    Each task gives one instance in turn, with all the runs of it, and first those that some failed.
    """
    place: dict[tuple[str, int | None], tuple[int, str]] = {}
    for task, runs in split(rows, task_of).items():
        instances = split(runs, attrgetter("seed")).items()
        by_interest = sorted(instances, key=lambda each: all(row.score == 1 for row in each[1]))
        place |= {(task, seed): (number, task) for number, (seed, _) in enumerate(by_interest)}
    seen: Counter[str] = Counter()
    for row in sorted(rows, key=lambda row: place[task_of(row), row.seed]):
        identity = row.evidence or (row.episode, row.task, row.seed, row.agent)
        digest = hashlib.sha256(ascii((identity, row.track, row.policy)).encode()).hexdigest()
        seen[name := digest[:_ID_DIGITS]] += 1
        yield name + f"-{seen[name]}" * (seen[name] > 1), row


def record(name: str, row: Row, tasks: Mapping[str, TaskInfo]) -> Record:
    """Put a verdict into words."""
    task = tasks.get(task_of(row))
    judged = sorted((*row.vetoes, *row.criteria), key=lambda each: each.earned == 1)
    effort = [] if row.steps is None else [words.counted(row.steps, "step")]
    effort += [] if row.duration is None else [words.seconds(row.duration)]
    return Record(
        id=name,
        agent=clipped(row.agent),
        task=clipped(task_of(row)),
        seed=str(row.seed),  # too long for JavaScript's numbers
        track=row.track,
        status=row.status,
        outcome=words.outcome(row),
        why=clipped(why(row, all_or_nothing=bool(task and task.all_or_nothing))),
        effort=" in ".join(effort),
        criteria=[*map(_criterion, judged)],
        findings=[
            clipped(f"{f.rule} ({'waived' if f.waived else effect_words(f.effect)}): {f.message}")
            for f in row.findings
        ],
        facts=[(clipped(name), clipped(value)) for name, value in _facts(row) if value],
    )


def clipped(text: str, most: int = _MOST_CHARACTERS) -> str:
    """Shorten a long text in its middle, and say so there."""
    if (cut := len(text) - most) <= 0:
        return text
    return f"{text[: most // 2]}\n[{cut:,} characters are left out]\n{text[-most // 2 :]}"


def _criterion(each: Judged) -> Criterion:
    mark = "untold" if each.earned is None else {0.0: "lost", 1.0: "met"}.get(each.earned, "part")
    points = "?" if each.earned is None else f"{each.earned * each.weight:.5g}"
    worth = f"{points} of {each.weight:.5g}" if each.weight else ""
    texts = (clipped(str(text)) for text in (each.expected, each.observed, each.where))
    return Criterion(clipped(each.id), mark, each.kind, worth, *texts)


def _facts(row: Row) -> Iterable[tuple[str, str]]:
    return [
        ("track", row.track),
        ("policy", row.policy),
        ("route", row.route),
        ("footing", "imported: another benchmark's checks, which have no proofs" * row.imported),
        ("replay", "its evidence came from recordings" * row.replay),
        ("unconfined", "the agent could have read the answer" * row.unconfined),
        *((name, value) for name, value in row.labels.items() if name != "agent"),
        ("episode", row.episode),
    ]

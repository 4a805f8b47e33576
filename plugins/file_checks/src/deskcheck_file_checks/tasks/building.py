"""Making a task of a task file."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import Any, Literal

from msgspec.structs import asdict

from deskcheck import Case, Collector, Criterion, Instance, Labels, Outcome, Stage, Task, veto
from deskcheck_file_checks.checks.base import machine_path
from deskcheck_file_checks.checks.groups import wording
from deskcheck_file_checks.defaults import with_defaults
from deskcheck_file_checks.readers import COMPANIONS
from deskcheck_file_checks.tasks import evidence as states
from deskcheck_file_checks.tasks import guarding
from deskcheck_file_checks.tasks.fields import NOTHING_ELSE, TaskFile
from deskcheck_file_checks.tasks.guarding import Scope
from deskcheck_file_checks.tasks.loading import Template
from deskcheck_file_checks.tasks.opening import launch_of, name_of, needs_of, rule_of
from deskcheck_file_checks.tasks.proving import proofs
from deskcheck_file_checks.tasks.states import read_end, read_start, sources_of
from deskcheck_file_checks.tasks.values import Values


def build_task(template: Template) -> Task[Any]:
    """Make the task. Without a path it has no starting files, and can only be graded."""
    file, path = template.first, template.path
    read_start(template, template.first_values)  # for a missing file to be reported at once
    for end in file.ends:
        read_end(template, end, template.first_values)
    kind: Any = Values | None
    return Task(
        id=_id(file, path),
        title=file.title or shorten(file.instruction, 60, placeholder="..."),
        revision=file.revision,
        difficulty=file.difficulty,
        footing=_footing(file),
        platforms=file.platforms,
        labels=_labels(file),
        needs=needs_of(file),
        values=kind,
        draw=lambda dice: template.draw(dice) or None,
        instruction=lambda instance: template.at(instance.values).instruction.strip(),
        setup=partial(_set_up, template),
        changes=partial(_changes, template),
        launch=() if path is None else [*map(launch_of, file.apps)],
        collect=partial(_collect, template),
        criteria=list(_criteria(template)),
        all_or_nothing=file.all_or_nothing,
        infers_guards=True,
        views=sorted({check.model for check in file.parts() if check.model}),
        rules=[*map(rule_of, file.rules)],
        proofs=None if path is None else proofs(template),
        sources=() if path is None else [path, *_sources(template)],
    )


def percentages(weights: Sequence[float]) -> list[int]:
    """Scale at most 100 weights to whole percentages that add up to 100, none of them 0."""
    exact = [100 * weight / math.fsum(weights) for weight in weights]
    whole = [max(1, math.floor(share)) for share in exact]
    while excess := sum(whole) - 100:
        step = -1 if excess > 0 else 1
        movable = [n for n, share in enumerate(whole) if share + step > 0]
        whole[max(movable, key=lambda n: step * (exact[n] - whole[n]))] += step
    return whole


def _id(file: TaskFile, path: Path | None) -> str:
    name = file.id
    if name is None and path is not None:
        # A bundle's verifiers are all called verify.py, each in a folder named for its task.
        stem = path.resolve().parent.name if path.stem in {"verify", "task"} else path.stem
        name = re.sub("[^a-z0-9]+", "-", stem.lower()).strip("-")
    return name if name and "/" in name else f"files/{name or 'task'}"


def _footing(file: TaskFile) -> Literal["live", "real-files", "documented"]:
    right, wrong = (any(run.actions for run in runs.values()) for runs in (file.right, file.wrong))
    return "live" if right and wrong else "real-files" if right else "documented"


def _labels(file: TaskFile) -> Labels:
    apps = tuple(map(name_of, file.apps))
    implied: dict[str, Any] = {"apps": apps, "interfaces": ("desktop",)} if apps else {}
    return Labels(**implied | {name: each for name, each in asdict(file.labels).items() if each})


def _criteria(template: Template) -> Iterator[Criterion[Any]]:
    named = template.first.named_checks
    weighed = {name: check.weight for name, check in named if check.role in {None, "guard"}}
    weights = dict(zip(weighed, percentages([*weighed.values()]), strict=True))
    for number, (name, check) in enumerate(named):
        if check.role != "optional":
            judge = partial(_judge, template, number)
            yield Criterion(name, check.role or "goal", weights.get(name, 0), wording(check), judge)
    if template.first.format > 1:
        yield veto(
            NOTHING_ELSE,
            guarding.WANTED,
            lambda case: guarding.judge(template.at(case.values), case),
        )


def _set_up(template: Template, stage: Stage[Values | None]) -> None:
    file = template.at(stage.values)
    for path, content in read_start(template, stage.values or {}).items():
        if content is None:
            stage.claim(path)
        elif content == "folder":
            stage.folder(path)
        else:
            stage.write(path, content)
    for path in _checked(file):
        stage.keep(path)
    if file.format > 1:
        stage.remember(NOTHING_ELSE, _scope(template, stage.values or {}))


def _changes(template: Template, instance: Instance[Values | None]) -> Iterator[str]:
    """Yield what the core need not guard, as it is free or is judged here."""
    file, values = template.at(instance.values), instance.values or {}
    yield from _checked(file)
    yield from map(machine_path, (*file.changes, *(each.file for each in file.ignore)))
    if file.format > 1:
        yield from _scope(template, values).files
        return
    start = read_start(template, values)
    for run in file.rights.values():
        end = read_end(template, run.end, values)
        yield from (path for path in end if start.get(path, end[path]) != end[path])


def _scope(template: Template, values: Values) -> Scope:
    file = template.at(values)
    idle = [read_end(template, run.end, values) for run in file.idle.values()]
    return Scope.of(file, read_start(template, values), idle)


def _checked(file: TaskFile) -> list[str]:
    paths = dict.fromkeys(check.path for check in file.parts())
    return [path + ending for path in paths for ending in ("", *COMPANIONS)]


def _collect(template: Template, evidence: Collector[Values | None]) -> None:
    if (file := template.at(evidence.values)).format > 1:
        guarding.collect(evidence)
    else:
        for path in dict.fromkeys(check.path for check in file.parts()):
            evidence.sqlite(path)  # any file may turn out to be a database


def _judge(template: Template, number: int, case: Case[Values | None]) -> Outcome:
    file = template.at(case.values)
    return file.checks[number].judge(with_defaults(case.shared(states.after), file.defaults))


def _sources(template: Template) -> Iterator[Path]:
    """Yield the runs' files, which give the answer as the task file does."""
    file = template.first
    for end in file.ends:
        yield from sources_of(template, end)
    for runs in (file.right, file.wrong):
        yield from (template.beside(run.actions) for run in runs.values() if run.actions)

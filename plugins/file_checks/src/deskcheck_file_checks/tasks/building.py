"""Making a task of a task file."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from textwrap import shorten
from types import NoneType

from deskcheck import BadEvidence, Case, Collector, Criterion, Outcome, Stage, Task, UsageError
from deskcheck.proofs import Proofs, Scene, solution
from deskcheck_file_checks.checks import Check, machine_path
from deskcheck_file_checks.readers import COMPANIONS, read_stored
from deskcheck_file_checks.readers.model import Stored
from deskcheck_file_checks.subject import Subject
from deskcheck_file_checks.tasks.loading import Content, State, TaskFile

Files = dict[str, bytes | None]
"""Each machine path with its content, or None if it is absent."""


def build_task(file: TaskFile, path: Path | None) -> Task[None]:
    """Make the task. Without a `path` it has no starting files, and can only be graded."""
    checked = list(dict.fromkeys(machine_path(check.file) for check in file.checks))
    start = {} if path is None else _read_state(file.start, path, "start")
    end = None if path is None or file.end is None else _end(file.end, path, start)
    changed = [name for name, content in (end or {}).items() if start.get(name, content) != content]
    return Task(
        id=_id(file, path),
        title=file.title or shorten(file.instruction, 60, placeholder="..."),
        difficulty=file.difficulty,
        footing="documented",
        platforms=file.platforms,
        values=NoneType,
        draw=lambda _: None,
        instruction=file.instruction.strip(),
        setup=partial(_set_up, start, checked),
        changes=[*map(machine_path, file.changes), *changed, *_with_logs(checked)],
        collect=partial(_collect, checked),
        criteria=_criteria(file),
        all_or_nothing=file.all_or_nothing,
        infers_guards=True,
        views=sorted({check.model for check in file.checks if check.model}),
        proofs=None if end is None else _proofs(file, end),
        sources=() if path is None else _sources(file, path),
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


def _criteria(file: TaskFile) -> list[Criterion[None]]:
    weighed = {name: check.weight for name, check in file.named_checks if check.role != "veto"}
    weights = dict(zip(weighed, percentages([*weighed.values()]), strict=True))
    return [
        Criterion(
            name,
            check.role or "goal",
            weights.get(name, 0),
            check.description or f"{check.kind} holds of {check.file}",
            partial(_judge, check),
        )
        for name, check in file.named_checks
    ]


def _set_up(start: Files, checked: Sequence[str], stage: Stage[None]) -> None:
    for path, content in start.items():
        if content is None:
            stage.claim(path)
        else:
            stage.write(path, content)
    for path in _with_logs(checked):
        stage.keep(path)


def _with_logs(checked: Sequence[str]) -> list[str]:
    return [path + ending for path in checked for ending in ("", *COMPANIONS)]


def _collect(checked: Sequence[str], evidence: Collector[None]) -> None:
    for path in checked:
        evidence.sqlite(path)  # any file may turn out to be a database


def _judge(check: Check, case: Case[None]) -> Outcome:
    subjects, path = case.shared(_no_subjects), machine_path(check.file)
    if (key := (path, check.model)) not in subjects:
        info = case.after.info(path)
        subjects[key] = Subject(info.kind if info else None, partial(_read, case, *key))
    try:
        return check.judge(subjects[key])
    except BadEvidence as error:
        raise type(error)(str(error), where=check.file) from error


def _no_subjects(_case: Case[None]) -> dict[tuple[str, str | None], Subject]:
    return {}


def _read(case: Case[None], path: str, view: str | None) -> Stored:
    data = case.after.data(path)
    beside = {e: case.after.data(path + e) for e in COMPANIONS if case.after.digest(path + e)}
    if view is None or view == "stored":
        return read_stored(data, beside)
    files = {path: data} | {path + ending: each for ending, each in beside.items()}
    return Stored("model", case.model(view, files))


def _sources(file: TaskFile, path: Path) -> list[Path]:
    """Return the task file, whose checks give the answer, and the files of its end state."""
    sources = file.end.values() if isinstance(file.end, dict) else [file.end]
    return [path, *(path.parent / each for each in sources if isinstance(each, str))]


def _end(state: State, path: Path, start: Files) -> Files:
    end = _read_state(state, path, "end")
    if isinstance(state, str):  # a folder is the whole state, so what it lacks was deleted
        end = {name: None for name in start if name.startswith("~/")} | end
    return end


def _read_state(state: State, task_file: Path, field: str) -> Files:
    """Read the files of a start or an end, which are named from the task file's own folder."""
    if isinstance(state, str):
        if not (folder := task_file.parent / state).is_dir():
            raise UsageError(f"{task_file}, {field}: there is no folder {folder}")
        found = (path for path in sorted(folder.rglob("*")) if path.is_file())
        return {f"~/{path.relative_to(folder).as_posix()}": _bytes(path) for path in found}
    files: Files = {}
    for name, source in state.items():
        if isinstance(source, Content):
            files[machine_path(name)] = None if source.text is None else source.text.encode()
        elif (path := task_file.parent / source).is_file():
            files[machine_path(name)] = _bytes(path)
        else:
            raise UsageError(
                f"{task_file}, {field}, {name}: there is no file {path}. "
                'To give the content itself, write { text = "..." }'
            )
    return files


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error


def _proofs(file: TaskFile, end: Files) -> Proofs[None]:
    def leave(scene: Scene[None]) -> None:
        for path, content in end.items():
            if content is None:
                scene.remove(path)
            else:
                scene.write(path, content)

    return Proofs([solution("the end state", leave)], systems=file.platforms[:1])

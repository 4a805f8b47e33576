"""For verifiers: the taskset `deskcheck-harnesses`."""

# verifiers is in an environment of its own, so its types are unknown here.
# mypy: disable-error-code="import-not-found, untyped-decorator, misc"
# pydantic copies a mutable default.
# ruff: noqa: RUF012

from collections.abc import Iterator
from typing import Literal
from weakref import WeakKeyDictionary

import msgspec
import verifiers.v1 as vf

from deskcheck import GraderError, UsageError, Verdict
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import Draw, Terms, draws, score_of
from deskcheck_harnesses.machines.sandbox import Execute

_KEY = "deskcheck"
# Rollouts share a task object, and `validate` is given no trace.
_visits: "WeakKeyDictionary[vf.Runtime, Visit]" = WeakKeyDictionary()


class Data(vf.TaskData):
    """One instance, which the agent is not shown."""

    task: str
    seed: int
    parameters: dict[str, str]


class TaskConfig(vf.TaskConfig):
    """Set under `--taskset.task`."""

    track: Literal["gui", "open"] = "open"
    policy: str = "gated"
    home: str | None = None
    """Where `~` is in the runtime; by default, its `$HOME`."""
    episodes: str | None = None
    """A folder to keep the episodes in."""
    open_apps: bool = False


class Config(vf.TasksetConfig):
    """Set under `--taskset`."""

    task: TaskConfig = TaskConfig()
    tasks: list[str] = ["writer"]
    """Ids, task files and families."""
    seeds: int = 1
    """How many secret seeds to draw for each task."""
    seed: list[int] = []
    """Known seeds, in place of those."""
    parameters: dict[str, str] = {}
    image: str | None = None


class Task(vf.Task[Data, vf.State, TaskConfig]):
    """Grades while the runtime is still there, so that the reward needs only the trace."""

    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        """Place the starting state."""
        data, config = self.data, self.config
        draw = Draw(data.name, data.task, data.seed, data.parameters, data.prompt)
        is_local = runtime.type == "subprocess"  # there, $HOME is the operator's own
        home = config.home or ("." if is_local else None)
        _visits[runtime] = visit = await Visit.begin(
            draw, _shell(runtime), home=home, keep=config.episodes, open_apps=config.open_apps
        )
        if home is not None:
            runtime.env["HOME"] = visit.home
        if visit.instruction != draw.instruction:
            await self._end(runtime, "")
            raise UsageError(f"{draw.task} words its instruction at setup: use `deskcheck run`")

    async def finalize(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        """Grade, and keep the verdict in the trace."""
        trace.info[_KEY] = msgspec.to_builtins(await self._end(runtime, trace.last_reply))

    async def validate(self, runtime: vf.Runtime) -> bool:
        """Check that the reference solution scores 1."""
        message = await _visits[runtime].solve(_shell(runtime))
        return score_of(await self._end(runtime, message)) == 1

    @vf.reward(weight=1.0)
    async def deskcheck(self, trace: vf.Trace) -> float:
        """Return the score. A run that could not be graded raises, and has no reward."""
        return score_of(_verdict(trace))

    @vf.metric
    async def criteria(self, trace: vf.Trace) -> dict[str, float]:
        """Return what each criterion earned."""
        judged = _verdict(trace).criteria
        return {each.id: each.earned for each in judged if each.earned is not None}

    async def _end(self, runtime: vf.Runtime, message: str) -> Verdict:
        terms = Terms(self.config.track, self.config.policy)
        return await _visits.pop(runtime).end(_shell(runtime), terms, message)


class Taskset(vf.Taskset[Task, Config]):
    """deskcheck's tasks."""

    def load(self) -> Iterator[Task]:
        """Yield each task at each seed."""
        config = self.config
        Terms(config.task.track, config.task.policy).check()
        for draw in draws(config.tasks, config.seed or config.seeds, config.parameters):
            data = Data(
                name=draw.name,
                prompt=draw.instruction,
                image=config.image,
                task=draw.task,
                seed=draw.seed,
                parameters=draw.parameters,
            )
            yield Task(data, config.task)


def _shell(runtime: vf.Runtime) -> Execute:
    async def execute(script: str) -> str:
        done = await runtime.run(["sh", "-c", script], {})
        return f"{done.stdout}{done.stderr}"

    return execute


def _verdict(trace: vf.Trace) -> Verdict:
    if _KEY not in trace.info:
        raise GraderError("could not grade: the rollout ended before its state was collected")
    return msgspec.convert(trace.info[_KEY], Verdict)

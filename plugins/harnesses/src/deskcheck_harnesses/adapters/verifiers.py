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
from verifiers.v1.envs.single_agent.env import SingleAgentEnv

from deskcheck import GraderError, UsageError, Verdict
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import Draw, Terms, draws, explain, score_of
from deskcheck_harnesses.machines.sandbox import Execute

_KEY, _ERROR = "deskcheck", "deskcheck_error"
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
    unconfined: bool = False
    """Let an agent work in the `subprocess` runtime. Each verdict will say so."""

    @property
    def terms(self) -> Terms:
        """How runs are graded."""
        return Terms(self.track, self.policy)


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
        if is_local and config.home:
            raise UsageError("a subprocess runtime has a folder of its own: leave out task.home")
        if is_local and not (config.unconfined or _is_validation(trace)):
            raise UsageError(
                "in the subprocess runtime the agent could read the answers: use "
                "--env.agent.runtime.type docker. To run it all the same, pass "
                "--env.taskset.task.unconfined true. Each verdict will say so"
            )
        home, is_free = "." if is_local else config.home, is_local and config.unconfined
        options = {"open_apps": config.open_apps, "unconfined": is_free}
        visit = await Visit.begin(draw, _shell(runtime), home, config.episodes, **options)
        _visits[runtime] = visit
        if home is not None:
            runtime.env["HOME"] = visit.home
        if visit.instruction != draw.instruction:
            await self._end(runtime, "")
            raise UsageError(f"{draw.task} words its instruction at setup: use `deskcheck run`")

    async def finalize(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        """Grade, and keep the verdict in the trace."""
        verdict = await self._end(runtime, trace.last_reply)
        trace.info[_KEY] = msgspec.to_builtins(
            _graded(verdict) if _is_validation(trace) else verdict
        )

    async def validate(self, runtime: vf.Runtime) -> bool:
        """Check that the reference solution scores 1."""
        message = await _visits[runtime].solve(_shell(runtime))
        return _graded(await self._end(runtime, message)).score == 1

    @vf.reward(weight=1.0)
    async def deskcheck(self, trace: vf.Trace) -> float:
        """Return the score. A run that could not be graded earns 0."""
        return score_of(self._verdict(trace))

    @vf.metric
    async def criteria(self, trace: vf.Trace) -> dict[str, float]:
        """Return what each criterion earned, and whether the run could not be graded."""
        verdict = self._verdict(trace)
        earned = {each.id: each.earned for each in verdict.criteria if each.earned is not None}
        return earned | {_ERROR: float(verdict.score is None)}

    def _verdict(self, trace: vf.Trace) -> Verdict:
        if _KEY not in trace.info:
            error = GraderError("the rollout ended before its state was collected")
            verdict = self.config.terms.ungraded(error)
            is_free = self.config.unconfined and trace.agent.config.runtime.type == "subprocess"
            trace.info[_KEY] = msgspec.to_builtins(verdict) | {"unconfined": is_free}
        return msgspec.convert(trace.info[_KEY], Verdict)

    async def _end(self, runtime: vf.Runtime, message: str) -> Verdict:
        return await _visits.pop(runtime).end(_shell(runtime), self.config.terms, message)


class Taskset(vf.Taskset[Task, Config]):
    """deskcheck's tasks."""

    def load(self) -> Iterator[Task]:
        """Yield each task at each seed."""
        config = self.config
        config.task.terms.check()
        for draw in draws(config.tasks, config.seed or config.seeds, config.parameters):
            instance = {"task": draw.task, "seed": draw.seed, "parameters": draw.parameters}
            data = Data(name=draw.name, prompt=draw.instruction, image=config.image, **instance)
            yield Task(data, config.task)


class Env(SingleAgentEnv):
    """Scores a rollout that broke, as by ending its own sandbox. verifiers would leave it out."""

    async def finalize(self, task: vf.Task, episode: vf.Episode) -> None:
        """Count each rollout in which the agent had a turn. Its errors stay in the trace."""
        for trace in episode.traces:
            if trace.num_turns and not trace.ok:
                await task.score(trace)
                trace.ok = True


def _shell(runtime: vf.Runtime) -> Execute:
    return lambda argv: runtime.run(argv, {})


def _is_validation(trace: vf.Trace) -> bool:
    """Whether this is `vf-validate`, which runs no agent."""
    return bool(trace.agent.name == "validate" and not trace.agent.trainable)


def _graded(verdict: Verdict) -> Verdict:
    if verdict.score is None:
        raise GraderError(explain(verdict))
    return verdict

"""For Inspect AI: the task `desktop_tasks`, and its parts for tasks of your own."""

# Inspect is in an environment of its own, so its types are unknown here.
# mypy: disable-error-code="import-not-found, untyped-decorator, misc"

from collections.abc import Mapping, Sequence

import msgspec
from inspect_ai import Task, task
from inspect_ai.agent import react
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import bash
from inspect_ai.util import sandbox

from deskcheck import Track, UsageError
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import Draw, Terms, draws, explain

_KEY = "deskcheck"
_TOOL_SECONDS = 180


@task
def desktop_tasks(
    tasks: str | Sequence[str],
    seeds: int = 1,
    seed: int | Sequence[int] | None = None,
    track: Track = "open",
    policy: str = "gated",
    parameters: Mapping[str, str] | None = None,
    home: str | None = None,
    episodes: str | None = None,
    open_apps: bool = False,
) -> Task:
    """Run deskcheck's tasks in the sandbox that is given with `--sandbox`.

    Args:
        tasks: Ids, task files and families.
        seeds: How many secret seeds to draw for each task.
        seed: Known seeds, in place of those.
        track: As for `deskcheck grade`.
        policy: As for `deskcheck grade`.
        parameters: What only the operator knows.
        home: Where `~` is in the sandbox; by default, its `$HOME`.
        episodes: A folder to keep the episodes in.
        open_apps: Start each task's apps, in a sandbox that has a display.
    """
    known = [seed] if isinstance(seed, int) else seed
    chosen = draws([tasks] if isinstance(tasks, str) else tasks, known or seeds, parameters)
    return Task(
        dataset=list(map(sample, chosen)),
        setup=set_up(home, episodes, open_apps),
        solver=react(tools=[bash(timeout=_TOOL_SECONDS)]),
        scorer=verdict(track, policy),
    )


def sample(draw: Draw) -> Sample:
    """Make a sample. Its metadata is not shown to the model."""
    metadata = {_KEY: msgspec.to_builtins(draw), "task": draw.task}
    return Sample(input=draw.instruction, id=draw.name, metadata=metadata)


@solver
def set_up(home: str | None = None, episodes: str | None = None, open_apps: bool = False) -> Solver:
    """Place a sample's starting state in its sandbox. `desktop_tasks` explains the arguments."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        draw = msgspec.convert(state.metadata[_KEY], Draw)
        place = home or ("." if _is_local() else None)  # there, $HOME is the operator's own
        visit = await Visit.begin(draw, _execute, home=place, keep=episodes, open_apps=open_apps)
        state.store.set(_KEY, msgspec.to_builtins(visit))
        remark = f"\n\nIn this task, ~ stands for {visit.home}." if place else ""
        state.user_prompt.text = visit.instruction + remark
        return state

    return solve


@solver
def oracle() -> Solver:
    """Apply the reference solution, to try a sandbox without a model."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.output.completion = await _visit(state).solve(_execute)
        return state

    return solve


@scorer(metrics=[mean(), stderr(cluster="task")])
def verdict(track: Track = "open", policy: str = "gated") -> Scorer:
    """Grade the sandbox. A run that could not be graded is unscored, and in no metric."""
    terms = Terms(track, policy)
    terms.check()

    async def score(state: TaskState, target: Target) -> Score:
        result = await _visit(state).end(_execute, terms, state.output.completion)
        details = {"explanation": explain(result), "metadata": msgspec.to_builtins(result)}
        if result.score is None:
            return Score.unscored(reason="could not grade", **details)
        return Score(value=result.score, **details)

    return score


async def _execute(script: str) -> str:
    done = await sandbox().exec(["sh", "-c", script])
    return f"{done.stdout}{done.stderr}"


def _is_local() -> bool:
    from inspect_ai.util._sandbox.local import LocalSandboxEnvironment

    try:
        sandbox().as_type(LocalSandboxEnvironment)
    except TypeError:
        return False
    return True


def _visit(state: TaskState) -> Visit:
    if (stored := state.store.get(_KEY)) is None:
        raise UsageError("this sample was not set up: give its task `setup=set_up()`")
    return msgspec.convert(stored, Visit)

"""For Inspect AI: the task `desktop_tasks`, and its parts for tasks of your own."""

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
from deskcheck_harnesses.adapters.inspect_desktop import (
    computer,
    current_seat,
    end_desktop,
    may_go_on,
    start_desktop,
)
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import Draw, Terms, draws, explain

_KEY = "deskcheck"
_TOOL_SECONDS = 180


@task
def desktop_tasks(
    tasks: str | Sequence[str],
    seeds: int = 1,
    seed: int | Sequence[int] | None = None,
    track: Track | None = None,
    policy: str = "gated",
    parameters: Mapping[str, str] | None = None,
    home: str | None = None,
    episodes: str | None = None,
    open_apps: bool = False,
    machine: str = "sandbox",
    max_steps: int | None = None,
) -> Task:
    """Run deskcheck's tasks in the sandbox that is given with `--sandbox`, or on private desktops.

    Args:
        tasks: Ids, task files and families.
        seeds: How many secret seeds to draw for each task.
        seed: Known seeds, in place of those.
        track: As for `deskcheck grade`. By default, `open` in a sandbox and `gui` on a desktop.
        policy: As for `deskcheck grade`.
        parameters: What only the operator knows.
        home: Where `~` is in the sandbox; by default, its `$HOME`.
        episodes: A folder to keep the episodes in.
        open_apps: Start each task's apps, in a sandbox that has a display.
        machine: `sandbox`, where the agent has a shell; or `desktop`, where it has a screen.
        max_steps: On a desktop, how many actions the agent may take.
    """
    if machine not in {"sandbox", "desktop"}:
        raise UsageError(f"there is no machine {machine!r} here: use sandbox or desktop")
    if machine == "sandbox" and max_steps is not None:
        raise UsageError("only a desktop counts steps: add -T machine=desktop")
    if machine == "desktop" and home is not None:
        raise UsageError("a desktop has a home of its own: leave out -T home")
    known = [seed] if isinstance(seed, int) else seed
    chosen = draws([tasks] if isinstance(tasks, str) else tasks, known or seeds, parameters)
    if machine == "desktop":
        return Task(
            dataset=list(map(sample, chosen)),
            setup=set_up_desktop(episodes, max_steps),
            solver=react(tools=[computer()], on_continue=may_go_on),
            scorer=verdict(track or "gui", policy),
            cleanup=end_desktop,
        )
    return Task(
        dataset=list(map(sample, chosen)),
        setup=set_up(home, episodes, open_apps),
        solver=react(tools=[bash(timeout=_TOOL_SECONDS)]),
        scorer=verdict(track or "open", policy),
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
def set_up_desktop(episodes: str | None = None, max_steps: int | None = None) -> Solver:
    """Start a sample's private desktop, which lasts until the task's `cleanup=end_desktop`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        draw = msgspec.convert(state.metadata[_KEY], Draw)
        seat = await start_desktop(draw, keep=episodes, max_steps=max_steps)
        state.user_prompt.text = seat.rollout.instruction
        return state

    return solve


@solver
def oracle() -> Solver:
    """Apply the reference solution, to try a sandbox or a desktop without a model."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if (seat := current_seat()) is not None:
            await seat.solve()
        else:
            state.output.completion = await _visit(state).solve(_execute)
        return state

    return solve


@scorer(metrics=[mean(), stderr(cluster="task")])
def verdict(track: Track = "open", policy: str = "gated") -> Scorer:
    """Grade the sandbox or desktop. A run that could not be graded is unscored, in no metric."""
    terms = Terms(track, policy)
    terms.check()

    async def score(state: TaskState, target: Target) -> Score:
        if (seat := current_seat()) is not None:
            result = await seat.grade(terms, state.output.completion)
        else:
            result = await _visit(state).end(_execute, terms, state.output.completion)
        why, whole = explain(result), msgspec.to_builtins(result)
        if result.score is None:
            return Score.unscored(reason="could not grade", explanation=why, metadata=whole)
        return Score(value=result.score, explanation=why, metadata=whole)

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

"""For Inspect AI: the task `desktop_tasks`, and its parts for tasks of your own."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial

import msgspec
from inspect_ai import Task, task
from inspect_ai.agent import as_solver, react
from inspect_ai.dataset import Sample
from inspect_ai.log._samples import sample_active
from inspect_ai.scorer import (
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    mean,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import bash
from inspect_ai.util import sandbox
from inspect_ai.util._sandbox.local import LocalSandboxEnvironment

from deskcheck import Track, UsageError
from deskcheck_harnesses.adapters import inspect_desktop as desktop
from deskcheck_harnesses.adapters.inspect_shell import TOOL_SECONDS, confinement_for, local_bash
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import Draw, Terms, draws, explain, score_of

_KEY, _SETTING_UP = "deskcheck", "deskcheck is setting up"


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
    unconfined: bool = False,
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
        unconfined: On the `local` sandbox, let the agent reach this whole computer. Each verdict
            will say so.
    """
    if machine not in {"sandbox", "desktop"}:
        raise UsageError(f"there is no machine {machine!r} here: use sandbox or desktop")
    if machine == "sandbox" and max_steps is not None:
        raise UsageError("only a desktop counts steps: add -T machine=desktop")
    if machine == "desktop" and home is not None:
        raise UsageError("a desktop has a home of its own: leave out -T home")
    known = [seed] if isinstance(seed, int) else seed
    chosen = draws([tasks] if isinstance(tasks, str) else tasks, known or seeds, parameters)
    new_task = partial(Task, dataset=list(map(sample, chosen)), score_on_error=True)
    if machine == "desktop":
        return new_task(
            setup=set_up_desktop(episodes, max_steps),
            solver=react(tools=[desktop.computer()], on_continue=desktop.may_go_on),
            scorer=verdict(track or "gui", policy),
            cleanup=desktop.end_desktop,
        )
    setup = set_up(home, episodes, open_apps, unconfined)
    return new_task(setup=setup, solver=shell_agent(), scorer=verdict(track or "open", policy))


def sample(draw: Draw) -> Sample:
    """Make a sample. Its metadata is not shown to the model."""
    metadata = {_KEY: msgspec.to_builtins(draw), "task": draw.task}
    return Sample(input=draw.instruction, id=draw.name, metadata=metadata)


@solver
def set_up(
    home: str | None = None,
    episodes: str | None = None,
    open_apps: bool = False,
    unconfined: bool = False,
) -> Solver:
    """Place a sample's starting state in its sandbox. `desktop_tasks` explains the arguments."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(_SETTING_UP, True)
        draw = msgspec.convert(state.metadata[_KEY], Draw)
        is_local = _is_local()
        if is_local and home:
            raise UsageError("a local sandbox has a folder of its own: leave out -T home")
        if is_local and not unconfined and _solver_name() == "shell_agent":
            await asyncio.to_thread(confinement_for, draw.task)  # to refuse before the agent begins
        elif is_local and not unconfined and _solver_name() != "oracle":
            raise UsageError(
                "on the local sandbox this solver's tools could read the answers: use "
                "--sandbox docker, or the default solver. To run it all the same, pass "
                "-T unconfined=true. Each verdict will say so"
            )
        place = "." if is_local else home  # there, $HOME is the operator's own
        options = {"open_apps": open_apps, "unconfined": is_local and unconfined}
        visit = await Visit.begin(draw, sandbox().exec, place, episodes, **options)
        state.store.set(_KEY, msgspec.to_builtins(visit))
        remark = f"\n\nIn this task, ~ stands for {visit.home}." if place else ""
        state.user_prompt.text = visit.instruction + remark
        state.store.delete(_SETTING_UP)
        return state

    return solve


@solver
def set_up_desktop(episodes: str | None = None, max_steps: int | None = None) -> Solver:
    """Start a sample's private desktop, which lasts until the task's `cleanup=end_desktop`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(_SETTING_UP, True)
        draw = msgspec.convert(state.metadata[_KEY], Draw)
        screen = desktop.SOLUTIONS_SCREEN if _solver_name() == "oracle" else desktop.SCREEN
        seat = await desktop.start_desktop(draw, keep=episodes, max_steps=max_steps, screen=screen)
        state.user_prompt.text = seat.rollout.instruction
        state.store.delete(_SETTING_UP)
        return state

    return solve


@solver
def shell_agent() -> Solver:
    """Run `react` with `bash`, which on the `local` sandbox sees only the system and `~`."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        tool = await local_bash(_visit(state)) if _is_local() else bash(timeout=TOOL_SECONDS)
        return await as_solver(react(tools=[tool]))(state, generate)

    return solve


@solver
def oracle() -> Solver:
    """Apply the reference solution, to try a sandbox or a desktop without a model."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        if (seat := desktop.current_seat()) is not None:
            state.output.completion = await seat.solve()
        else:
            state.output.completion = await _visit(state).solve(sandbox().exec)
        return state

    return solve


@metric(scores="unreduced")
def errors() -> Metric:
    """Give the share of runs that count as 0 because they could not be graded."""

    def share(scores: list[SampleScore]) -> float:
        statuses = [(each.score.metadata or {}).get("status") for each in scores]
        return statuses.count("error") / (len(statuses) or 1)

    return share


@scorer(metrics=[mean(), stderr(cluster="task"), errors()])
def verdict(track: Track = "open", policy: str = "gated") -> Scorer:
    """Grade the sandbox or desktop. A run that could not be graded earns 0, and is in `errors`."""
    terms = Terms(track, policy)
    terms.check()

    async def score(state: TaskState, target: Target) -> Score:
        if state.store.get(_SETTING_UP):  # raising here would hide why that failed
            return Score.unscored(reason="setup failed, so the agent never began")
        if (seat := desktop.current_seat()) is not None:
            result = await seat.grade(terms, state.output.completion)
        else:
            result = await _visit(state).end(_from_the_root, terms, state.output.completion)
        why, whole = explain(result), msgspec.to_builtins(result)
        return Score(value=score_of(result), explanation=why, metadata=whole)

    return score


async def _from_the_root(argv: list[str]) -> object:
    return await sandbox().exec(argv, cwd="/")  # the agent may have removed the usual folder


def _solver_name() -> str | None:
    """Return the name of the last solver in the plan, which `--solver` may have replaced."""
    return None if (active := sample_active()) is None else active.agent_name


def _is_local() -> bool:
    try:
        sandbox().as_type(LocalSandboxEnvironment)
    except TypeError:
        return False
    return True


def _visit(state: TaskState) -> Visit:
    if (stored := state.store.get(_KEY)) is None:
        raise UsageError("this sample was not set up: give its task `setup=set_up()`")
    return msgspec.convert(stored, Visit)

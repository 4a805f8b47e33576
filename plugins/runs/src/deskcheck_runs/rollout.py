"""One cycle of setup and reward, for a training loop that runs many at once."""

from __future__ import annotations

import asyncio
import logging
import os
import secrets
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import ExitStack, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from tempfile import mkdtemp
from typing import Self, TypeVar

import deskcheck
from deskcheck import Fault, GraderError, MachineSpec, Prepared, Track, UsageError, Verdict
from deskcheck_desktop import Action, Observation
from deskcheck_desktop.desktop import Desktop
from deskcheck_desktop.layout import remove_tree
from deskcheck_desktop.wire import SIZE

log = logging.getLogger("deskcheck.runs")

T = TypeVar("T")


class Rollout:
    """Sets a task up on entry, and resets it on exit. Use it with `with` or `async with`.

    Its steps run in order on threads of their own, so neither an event loop nor another rollout
    waits for them. A step that misses the deadline is left to end, and is then cleaned up.

    Args:
        task: An id, a catalog id or a task file.
        seed: By default, one that is hard to guess.
        machine: By default, a temporary folder. `desktop` gives a screen to `observe` and `step`.
        episode: Where to keep the episode. By default it is deleted on exit, unless the reset
            of a machine of yours has set files aside in it.
        parameters: What only the operator knows.
        labels: Copied into the verdict.
        track: As for `deskcheck.grade`.
        policy: As for `deskcheck.grade`.
        deadline: The seconds that setup, a step, the reward and the reset may each take.
        max_steps: On a desktop, how many actions the agent may take.
        screen: On a desktop, the screen's width and height.
        unconfined: As for `deskcheck.setup`, which refuses `local` without it.

    Attributes:
        instruction: What to tell the agent.
        machine: Where it is to work. In a temporary folder, `~` is the folder `home`.
        episode: The episode's folder.
    """

    instruction: str
    machine: MachineSpec | str | PathLike[str]
    episode: Path

    def __init__(
        self,
        task: str,
        *,
        seed: int | None = None,
        machine: MachineSpec | str | PathLike[str] | None = None,
        episode: str | PathLike[str] | None = None,
        parameters: Mapping[str, str] | None = None,
        labels: Mapping[str, str] | None = None,
        track: Track = "gui",
        policy: str = "gated",
        deadline: float | None = None,
        max_steps: int | None = None,
        screen: tuple[int, int] = SIZE,
        unconfined: bool = False,
    ) -> None:
        is_desktop = machine in ("desktop", MachineSpec("desktop"))
        if max_steps is not None and not is_desktop:
            raise UsageError("only a desktop counts steps: add machine='desktop'")
        self._desktop = Desktop(size=screen, max_steps=max_steps) if is_desktop else None
        self._held = ExitStack()
        self._is_acting = False
        self._grading: Future[Verdict] | None = None
        self._given, self._deadline = (machine, episode), deadline
        self._labels, self._track, self._policy = dict(labels or {}), track, policy
        seed = secrets.randbits(53) if seed is None else seed
        self._setup = partial(
            deskcheck.setup, task, seed=seed, parameters=parameters, unconfined=unconfined
        )
        self._scratch: list[str] = []
        self._prepared: Prepared | None = None
        self._last: threading.Thread | None = None

    def __enter__(self) -> Self:
        return self._entered(self._wait(self._then(self._set_up)))

    async def __aenter__(self) -> Self:
        try:
            step = await self._await(self._then(self._set_up))
        except asyncio.CancelledError:
            self._then(self._clean_up)
            raise
        return self._entered(step)

    def __exit__(self, *_: object) -> None:
        self._interrupt()
        if (step := self._wait(self._then(self._clean_up))).done():
            step.result()

    async def __aexit__(self, *_: object) -> None:
        self._interrupt()
        if (step := await self._await(self._then(self._clean_up))).done():
            step.result()

    def observe(self) -> Observation:
        """Look at the desktop's screen. This is no step."""
        return self.step([])

    async def aobserve(self) -> Observation:
        """As `observe`, for asyncio."""
        return await self.astep([])

    def step(self, action: Action) -> Observation:
        """Send the desktop an action, or a list of them. A bad one comes back as `error`."""
        return self._observed(self._wait(self._then(lambda: self._act(action))))

    async def astep(self, action: Action) -> Observation:
        """As `step`, for asyncio."""
        return self._observed(await self._await(self._then(lambda: self._act(action))))

    def reward(self, message: str = "") -> Verdict:
        """Collect and grade, once: a second call returns the same verdict.

        If its `score` is None the run could not be graded. Count that as 0, so that it cannot help.
        """
        return self._verdict(self._wait(self._graded(message)))

    async def areward(self, message: str = "") -> Verdict:
        """As `reward`, for asyncio."""
        return self._verdict(await self._await(self._graded(message)))

    def _set_up(self) -> None:
        machine, episode = self._given
        if self._desktop is not None:
            machine = self._held.enter_context(self._desktop).address
        is_ours = machine is None or self._desktop is not None
        self.machine = machine or self._temporary()
        machine = machine or MachineSpec(str(self.machine), disposable=True)
        self.episode = Path(episode or self._temporary(None if is_ours else _lasting()))
        self._prepared = self._setup(machine, self.episode, labels=self._labels)
        self.instruction = self._prepared.instruction

    def _act(self, action: Action) -> Observation:
        self._ready()
        if self._desktop is None:
            raise UsageError("this rollout has no screen: give it machine='desktop'")
        self._is_acting = True
        try:
            return self._desktop.computer.step(action)
        finally:
            self._is_acting = False

    def _graded(self, message: str) -> Future[Verdict]:
        episode = self._ready().episode
        self._interrupt()
        self._grading = self._grading or self._then(
            lambda: deskcheck.collect_and_grade(
                episode, message=message, track=self._track, policy=self._policy
            )
        )
        return self._grading

    def _interrupt(self) -> None:
        """Cut short a step that nobody waits for any more, such as a long `wait`."""
        if self._desktop is not None and self._is_acting:
            threading.Thread(target=self._desktop.interrupt).start()

    def _clean_up(self) -> None:
        with self._held:
            # If the reset fails, the episode stays, with its copies of what setup replaced.
            if self._prepared is not None and deskcheck.reset(self.episode).set_aside:
                kept = self.episode / "set-aside"
                log.warning("the files that the reset removed are kept in %s", kept)
        while self._scratch:
            folder = Path(self._scratch.pop())
            copies = (copy for name in ("set-aside/*", "kept/*") for copy in folder.glob(name))
            if folder.parent != _lasting() or not any(copies):
                remove_tree(folder)

    def _temporary(self, parent: Path | None = None) -> str:
        if parent is not None:
            parent.mkdir(0o700, parents=True, exist_ok=True)
        self._scratch.append(mkdtemp(prefix="deskcheck-", dir=parent))
        return self._scratch[-1]

    def _ready(self) -> Prepared:
        if self._prepared is None:
            raise UsageError("the rollout is not set up: use it in a `with` block")
        return self._prepared

    def _entered(self, step: Future[None]) -> Self:
        if step.done() and step.exception() is None:
            return self
        self._then(self._clean_up)
        raise (step.exception() if step.done() else None) or GraderError(
            f"setup took more than {self._deadline} s: allow a longer deadline", retry=True
        )

    def _observed(self, step: Future[Observation]) -> Observation:
        if step.done():
            return step.result()
        raise GraderError(f"a step took more than {self._deadline} s: allow a longer deadline")

    def _verdict(self, step: Future[Verdict]) -> Verdict:
        if step.done():
            return step.result()
        ready = self._ready()
        return Verdict(
            task=ready.task,
            seed=ready.seed,
            episode=ready.episode,
            labels=self._labels,
            track=self._track,
            policy=self._policy,
            error=Fault(f"grading took more than {self._deadline} s", retry=True),
        )

    def _then(self, work: Callable[[], T]) -> Future[T]:
        """Start some work once the previous step has ended."""
        step: Future[T] = Future()
        step.set_running_or_notify_cancel()
        previous = self._last

        def perform() -> None:
            if previous is not None:
                previous.join()
            try:
                step.set_result(work())
            except BaseException as error:  # noqa: BLE001 - it is raised again in the caller
                step.set_exception(error)

        self._last = threading.Thread(target=perform, name="deskcheck rollout")
        self._last.start()
        return step

    def _wait(self, step: Future[T]) -> Future[T]:
        wait([step], self._deadline)
        return step

    async def _await(self, step: Future[T]) -> Future[T]:
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def wake(_: object) -> None:
            with suppress(RuntimeError):  # a late step may outlive the loop
                loop.call_soon_threadsafe(ended.set)

        step.add_done_callback(wake)
        with suppress(TimeoutError):
            await asyncio.wait_for(ended.wait(), self._deadline)
        return step


def _lasting() -> Path:
    """Return a place for episodes that may hold the only copy of a user's file."""
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(state, "deskcheck").absolute()

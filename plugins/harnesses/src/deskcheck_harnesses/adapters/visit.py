"""One run in a harness's sandbox. The episode, and so the key, stays on the harness's computer."""

from __future__ import annotations

import atexit
import logging
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from msgspec import Struct
from msgspec.structs import replace

import deskcheck
from deskcheck import DeskcheckError, MachineSpec, Verdict
from deskcheck_harnesses.draws import Draw, Terms
from deskcheck_harnesses.machines.sandbox import Execute, lending
from deskcheck_harnesses.solutions import solution_of

log = logging.getLogger("deskcheck.harnesses")


class Visit(Struct, frozen=True):
    """A sandbox that has been set up. It is plain data, for the harness to keep with the run.

    Attributes:
        home: Where `~` is in the sandbox.
        instruction: What to tell the agent.
        unconfined: Whether the agent may reach the key, which the verdict then says.
    """

    draw: Draw
    episode: str
    home: str
    instruction: str
    unconfined: bool

    @classmethod
    async def begin(
        cls, draw: Draw, execute: Execute, home: str | None, keep: str | None, **options: bool
    ) -> Visit:
        """Set a sandbox up with `setup`'s options. The episode is temporary, or below `keep`."""
        episode = draw.episode_in(keep or _scratch())

        def set_up(spec: MachineSpec) -> Visit:
            with deskcheck.open_machine(spec) as machine:
                found = machine.native("~")
            prepared = draw.set_up(spec, episode, **options)
            return cls(
                draw, str(episode), found, prepared.instruction, options.get("unconfined", False)
            )

        return await lending(execute, home, set_up)

    async def solve(self, execute: Execute) -> str:
        """Make the reference solution's changes, and return its final message."""

        def apply(spec: MachineSpec) -> str:
            solution = solution_of(self.draw, self.home)
            with deskcheck.open_machine(spec) as machine:
                solution.apply(machine)
            return solution.message

        return await lending(execute, self.home, apply)

    async def end(self, execute: Execute, terms: Terms, message: str) -> Verdict:
        """Grade, and then reset, since setup may have made things outside the sandbox."""

        def finish(spec: MachineSpec) -> Verdict:
            verdict = terms.grade(Path(self.episode), spec, message)
            try:
                deskcheck.reset(self.episode, machine=spec)
            except DeskcheckError as error:
                log.warning("%s was not reset: %s", self.draw.name, error)
            if Path(self.episode).parent == _scratch():
                shutil.rmtree(self.episode, ignore_errors=True)
            return replace(verdict, unconfined=self.unconfined)  # also if no episode was read

        return await lending(execute, self.home, finish)


@cache
def _scratch() -> Path:
    folder = Path(mkdtemp(prefix="deskcheck-")).absolute()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder

"""For Inspect AI: a `bash` that is confined on the `local` sandbox, which isolates nothing."""

from __future__ import annotations

import asyncio
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory, TemporaryFile
from typing import TYPE_CHECKING

from inspect_ai.log._samples import sample_active
from inspect_ai.tool import Tool, ToolDef, ToolError

import deskcheck
from deskcheck import UsageError
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import require_desktops

if TYPE_CHECKING:
    from deskcheck_desktop.confinement import Confinement

TOOL_SECONDS = 180

_DESCRIPTION = (
    "Use this function to execute bash commands. Each starts in ~. Its processes, and its files "
    "outside ~, may not outlast it."
)
_MOST_OUTPUT_BYTES = 1 << 20
_INHERITED = ("PATH", "LANG", "LC_ALL", "TZ")  # the eval's environment holds its keys


def confinement_for(task: str) -> Confinement:
    """Hide the tasks' code, the eval's logs, and the working folder, where its `.env` is."""
    require_desktops()
    from deskcheck_desktop.programs import is_too_wide

    active, here = sample_active(), Path.cwd()
    logs = [] if active is None else [Path(active.log_location).absolute().parent]
    beside = [] if is_too_wide(here) else here.iterdir()
    try:
        return _confinement(frozenset({*deskcheck.secrets([task]).paths, *logs, *beside}))
    except UsageError as error:
        fix = "use --sandbox docker. Or else pass -T unconfined=true"
        raise UsageError(str(error).replace("pass --unconfined", fix)) from error


async def local_bash(visit: Visit) -> Tool:
    """Make the tool for a sample."""
    task = visit.draw.task
    confinement = None if visit.unconfined else await asyncio.to_thread(confinement_for, task)

    async def execute(command: str) -> str:
        try:
            return await _run(command, Path(visit.home), confinement)
        except (OSError, ValueError) as error:  # such as a command that is too long
            raise ToolError(f"the command could not be run: {error}") from error

    parameters = {"command": "The bash command to execute."}
    return ToolDef(execute, "bash", _DESCRIPTION, parameters).as_tool()


async def _run(command: str, home: Path, confinement: Confinement | None) -> str:
    argv = ["sh", "-c", 'cd && exec bash -c "$0"', command]
    if confinement is None:
        return await _output(argv, home, ())
    from deskcheck_desktop.confinement import Access

    # The model is called from outside, and `inspect view` serves the logs on loopback.
    access = Access(folders={home: home}, home=home, network=False)
    scratch = TemporaryDirectory(prefix="deskcheck-")
    with scratch, confinement.enter(Path(scratch.name), access) as entry:
        return await _output([*entry.prefix, *argv], home, entry.descriptors)


@cache
def _confinement(hidden: frozenset[Path]) -> Confinement:
    from deskcheck_desktop.confinement import Confinement

    return Confinement("bash", hidden=hidden)


async def _output(argv: Sequence[str], home: Path, descriptors: Sequence[int]) -> str:
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with TemporaryFile() as output:  # not a pipe, which a process left behind would hold open
        process = await asyncio.create_subprocess_exec(
            *argv,
            stdin=DEVNULL,
            stdout=output,
            stderr=output,
            env=env | {"HOME": str(home)},
            pass_fds=descriptors,
            start_new_session=True,
        )
        try:
            await asyncio.wait_for(process.wait(), TOOL_SECONDS)
        except TimeoutError:
            raise ToolError(f"the command did not end within {TOOL_SECONDS} s") from None
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                await process.wait()
        output.seek(0)
        return output.read(_MOST_OUTPUT_BYTES).decode(errors="replace")

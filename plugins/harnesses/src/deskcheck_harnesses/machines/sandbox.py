"""A harness's own sandbox, lent to deskcheck as a machine for the length of one call."""

from __future__ import annotations

import asyncio
import contextvars
import secrets
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from deskcheck import MachineSpec, Unavailable
from deskcheck_harnesses.machines.remote import RemoteMachine

T = TypeVar("T")

Execute = Callable[[str], Coroutine[Any, Any, str]]
"""Runs a script with `sh -c` in a Linux sandbox, and returns what it printed."""

_lent: dict[str, _SandboxShell] = {}


async def lending(execute: Execute, home: str | None, work: Callable[[MachineSpec], T]) -> T:
    """Do blocking work on a sandbox, while the event loop goes on serving its scripts.

    The work has a thread of its own. In the loop's pool, a few dozen rollouts could take every
    thread while they wait for sandboxes that need one.
    """
    loop, address = asyncio.get_running_loop(), f"sandbox://{secrets.token_hex(8)}"
    spec, thread = MachineSpec(address, "linux", home, disposable=True), ThreadPoolExecutor(1)
    _lent[address] = shell = _SandboxShell(execute, loop)
    try:
        return await loop.run_in_executor(thread, contextvars.copy_context().run, work, spec)
    finally:
        shell.is_lent = False
        del _lent[address]
        thread.shutdown(wait=False)


def open_sandbox(spec: MachineSpec) -> RemoteMachine:
    """Open a sandbox that is lent now."""
    if (shell := _lent.get(spec.address)) is None:
        raise _gone()
    return RemoteMachine(shell, "linux", spec)


class _SandboxShell:
    name = "the sandbox"
    capacity = 64 << 10  # in base64, within Linux's limit on one argument

    def __init__(self, execute: Execute, loop: asyncio.AbstractEventLoop) -> None:
        self.is_lent = True
        self._execute, self._loop = execute, loop

    def execute(self, script: str, timeout: float) -> str:
        if not self.is_lent:
            raise _gone()
        reply = asyncio.run_coroutine_threadsafe(self._execute(script), self._loop)
        try:
            return reply.result(timeout)
        except Exception as error:  # each harness has errors of its own
            reply.cancel()
            raise Unavailable(f"the sandbox did not answer ({error!r})", retry=True) from error

    def close(self) -> None:
        pass


def _gone() -> Unavailable:
    return Unavailable("only its own harness can reach that sandbox: run the task there again")

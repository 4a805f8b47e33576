"""A harness's own sandbox, lent to deskcheck as a machine for the length of one call."""

from __future__ import annotations

import asyncio
import contextvars
import secrets
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from deskcheck import MachineSpec, Unavailable
from deskcheck_harnesses.machines.remote import RemoteMachine

T = TypeVar("T")

Execute = Callable[[list[str]], Awaitable[Any]]
"""Runs a program in a Linux sandbox. Its result has the texts `stdout` and `stderr`."""

_lent: dict[str, tuple[Execute, asyncio.AbstractEventLoop]] = {}


async def lending(execute: Execute, home: str | None, work: Callable[[MachineSpec], T]) -> T:
    """Do blocking work on a sandbox, while the event loop goes on serving its scripts.

    The work has a thread of its own. In the loop's pool, a few dozen rollouts could take every
    thread while they wait for sandboxes that need one.
    """
    loop, address = asyncio.get_running_loop(), f"sandbox://{secrets.token_hex(8)}"
    spec, thread = MachineSpec(address, "linux", home, disposable=True), ThreadPoolExecutor(1)
    _lent[address] = execute, loop
    try:
        return await loop.run_in_executor(thread, contextvars.copy_context().run, work, spec)
    finally:
        del _lent[address]
        thread.shutdown(wait=False)


class SandboxMachine(RemoteMachine):
    """A sandbox, which answers only while it is lent."""

    def __init__(self, spec: MachineSpec) -> None:
        super().__init__(spec, "linux")
        self.name, self._address = "the sandbox", spec.address
        _lender(spec.address)

    def execute(self, script: str, timeout: float) -> str:
        """Have the harness's event loop run a script."""
        execute, loop = _lender(self._address)

        async def printed() -> str:
            done = await execute(["sh", "-c", script])
            return f"{done.stdout or ''}{done.stderr or ''}"

        reply = asyncio.run_coroutine_threadsafe(printed(), loop)
        try:
            return reply.result(timeout)
        except Exception as error:  # each harness has errors of its own
            reply.cancel()
            raise Unavailable(f"the sandbox did not answer ({error!r})", retry=True) from error


def _lender(address: str) -> tuple[Execute, asyncio.AbstractEventLoop]:
    if (lender := _lent.get(address)) is None:
        raise Unavailable("only its own harness can reach that sandbox: run the task there again")
    return lender

"""Letting an agent's command work, and taking what it said."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from msgspec import Struct

from deskcheck import UsageError, limits
from deskcheck_audit.advice import STRACE
from deskcheck_runs.running import processes

_POLL_SECONDS = 0.05
_NOT_A_COMMAND = {9009} if sys.platform == "win32" else {126, 127}


class Stopped(Exception):
    """The whole run is being abandoned."""


class Work(Struct, frozen=True):
    """What an agent left besides the machine's state. `ending` is how its command ended."""

    ending: str
    message: bytes
    transcript: bytes
    audit: Path | None


@contextmanager
def working(
    command: str,
    instruction: str,
    variables: Mapping[str, str],
    scratch: Path,
    *,
    time_limit: float,
    strace: bool,
    stop: threading.Event,
) -> Iterator[Work]:
    """Run an agent. What it left running, such as an app to be read, ends with the block."""
    told, out, err, log = (scratch / name for name in ("in", "out", "err", "audit"))
    told.write_text(instruction, "utf-8")
    if strace:
        command = shlex.join(["exec", *STRACE, "-o", str(log), "sh", "-c", command])
    env = {**os.environ, **variables, "DESKCHECK_INSTRUCTION": instruction}
    # Opened first, for the agent could put a pipe or a link in their place.
    with (
        out.open("w+b") as printed,
        err.open("w+b") as complained,
        processes.started(command, env, told, out, err) as process,
    ):
        ending = _ending(process, time_limit, stop)
        _require_room()
        message, transcript = _tail(printed), _tail(complained)
        if process.returncode in _NOT_A_COMMAND and not message:
            said = transcript.decode(errors="replace").strip()[-300:]
            raise UsageError(f"the agent's command could not be run ({said}): check --agent")
        yield Work(ending, message, transcript, log if log.is_file() else None)


def survivors(scratch: Path, patience: float) -> str | None:
    """Say how to find the processes of an agent that should have ended, if there are any."""
    out, err = scratch / "out", scratch / "err"
    is_alive = processes.still_written((out, err), patience)
    return f"what has {out} or {err} open" if is_alive else None


def _ending(process: processes.Process, time_limit: float, stop: threading.Event) -> str:
    deadline = time.monotonic() + time_limit
    while not stop.is_set():
        with suppress(subprocess.TimeoutExpired):
            status = process.wait(_POLL_SECONDS)
            return "finished" if status == 0 else f"exit {status}"
        if time.monotonic() > deadline:
            processes.end(process)
            return "out of time"
    raise Stopped


def _require_room() -> None:
    """Raise `OSError` if the disk is full, on which the agent's output may have been cut short."""
    with TemporaryFile(buffering=0) as probe:
        probe.write(b"\n")


def _tail(file: BinaryIO) -> bytes:
    most = limits.DOCUMENT_SIZE.most
    file.seek(max(0, file.seek(0, os.SEEK_END) - most))
    return file.read(most)

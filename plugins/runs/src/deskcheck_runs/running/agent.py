"""Starting an agent's command, and ending it."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from deskcheck import UsageError
from deskcheck_audit.advice import STRACE

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 5
_MOST_OUTPUT_BYTES = 16 << 20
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
    *,
    time_limit: float,
    strace: bool,
    stop: threading.Event,
) -> Iterator[Work]:
    """Run an agent. What it left running, such as an app to be read, ends with the block."""
    # Its files lie apart from the episode, whose path an open file would give away.
    with TemporaryDirectory(prefix="deskcheck-agent-", ignore_cleanup_errors=True) as scratch:
        told, out, err, log = (Path(scratch, name) for name in ("in", "out", "err", "audit"))
        told.write_text(instruction, "utf-8")
        if strace:
            command = shlex.join(["exec", *STRACE, "-o", str(log), "sh", "-c", command])
        with told.open("rb") as stdin, out.open("wb") as stdout, err.open("wb") as stderr:
            process = subprocess.Popen(
                command,
                shell=True,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env={**os.environ, **variables, "DESKCHECK_INSTRUCTION": instruction},
                start_new_session=True,
            )
        try:
            ending = _ending(process, time_limit, stop)
            if process.returncode in _NOT_A_COMMAND and not _tail(out):
                said = _tail(err).decode(errors="replace").strip()[-300:]
                raise UsageError(f"the agent's command could not be run ({said}): check --agent")
            yield Work(ending, _tail(out), _tail(err), log if log.is_file() else None)
        finally:
            _end(process)


def _ending(process: subprocess.Popen[bytes], time_limit: float, stop: threading.Event) -> str:
    deadline = time.monotonic() + time_limit
    while not stop.is_set():
        with suppress(subprocess.TimeoutExpired):
            status = process.wait(_POLL_SECONDS)
            return "finished" if status == 0 else f"exit {status}"
        if time.monotonic() > deadline:
            _end(process)
            return "out of time"
    raise Stopped


def _end(process: subprocess.Popen[bytes]) -> None:
    """End a command and the processes that it started."""
    if sys.platform == "win32":
        if process.poll() is None:
            kill = ["taskkill", "/T", "/F", "/PID", str(process.pid)]
            subprocess.run(kill, capture_output=True, check=False)
    else:
        for how in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, how)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
    process.wait()


def _tail(path: Path) -> bytes:
    with suppress(FileNotFoundError), path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _MOST_OUTPUT_BYTES))
        return file.read(_MOST_OUTPUT_BYTES)
    return b""

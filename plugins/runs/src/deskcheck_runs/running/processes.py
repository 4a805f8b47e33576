"""Starting a command whose processes do not outlive this one, however this one ends."""

from __future__ import annotations

import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

Process = subprocess.Popen[bytes]

GRACE_SECONDS = 5
"""How long a process has to end once it is asked to."""

_POLL_SECONDS = 0.05

# It is told a process group. Its input ends only if this process dies, and it then ends that group.
_WATCHER = f"""
read -r group || exit
read -r _
kill -s TERM -- "-$group"
waited=0
while kill -s 0 -- "-$group" && [ $((waited += 1)) -le {GRACE_SECONDS} ]; do sleep 1; done
[ "$waited" -le {GRACE_SECONDS} ] || kill -s KILL -- "-$group"
"""


@contextmanager
def started(
    command: str, env: Mapping[str, str], folder: Path, descriptors: Sequence[int] = ()
) -> Iterator[Process]:
    """Run a shell command on a folder's `in`, `out` and `err`. All of it ends with the block."""
    with _watched(command, folder / "in") as (script, stdin):
        with _marked(folder / "out") as stdout, _marked(folder / "err") as stderr:
            process = subprocess.Popen(
                script,
                shell=True,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                env=env,
                pass_fds=descriptors,
                start_new_session=True,
            )
        try:
            yield process
        finally:
            end(process)


def end(process: Process) -> None:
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
                process.wait(GRACE_SECONDS)
    process.wait()


def still_written(outputs: Sequence[Path], patience: float) -> bool:
    """Whether some process keeps a command's outputs open for so many seconds more.

    Unlike a pid, this cannot come to mean another process, and finds one that left the group.
    """
    deadline = time.monotonic() + patience
    while any(map(_is_held, outputs)):
        if time.monotonic() > deadline:
            return True
        time.sleep(_POLL_SECONDS)
    return False


if sys.platform == "win32":

    @contextmanager
    def _watched(command: str, told: Path) -> Iterator[tuple[str, BinaryIO]]:
        with told.open("rb") as stdin:
            yield command, stdin

    def _marked(path: Path) -> BinaryIO:
        return path.open("wb")

    def _is_held(path: Path) -> bool:
        try:
            path.unlink(missing_ok=True)
        except PermissionError:
            return True
        return False

else:
    import fcntl

    @contextmanager
    def _watched(command: str, told: Path) -> Iterator[tuple[str, IO[bytes] | None]]:
        """Have the command name itself to a watcher first, so that it never runs unwatched."""
        with subprocess.Popen(
            ["/bin/sh", "-c", _WATCHER],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as watcher:
            try:
                yield f"echo $$ >&0; exec <{shlex.quote(str(told))}; {command}", watcher.stdin
            finally:
                watcher.kill()

    def _marked(path: Path) -> BinaryIO:
        """Open a file with a lock, which lasts as long as any process that inherits it."""
        file = path.open("wb")
        fcntl.flock(file, fcntl.LOCK_SH)
        return file

    def _is_held(path: Path) -> bool:
        if not path.is_file():
            return False
        with path.open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            fcntl.flock(file, fcntl.LOCK_UN)  # closing would leave it to a child just forked
        return False

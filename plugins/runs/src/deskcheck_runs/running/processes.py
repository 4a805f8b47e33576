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
from typing import IO, Any, BinaryIO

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
            process = Process(
                script, stdin=stdin, stdout=stdout, stderr=stderr, env=env, pass_fds=descriptors
            )
        try:
            yield process
        finally:
            process.end()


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
    import ctypes

    import win32api
    import win32con
    import win32job

    class Process(subprocess.Popen[bytes]):
        """A shell command in a Job Object, which nothing can leave, and which ends with its owner.

        It has a group of its own, so that Ctrl-C stops the run and not the agent's turn.
        """

        def __init__(self, script: str, **options: Any) -> None:
            self._job = win32job.CreateJobObject(None, "")
            kind = win32job.JobObjectExtendedLimitInformation
            terms = win32job.QueryInformationJobObject(self._job, kind)
            basic = terms["BasicLimitInformation"]
            basic["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            win32job.SetInformationJobObject(self._job, kind, terms)
            # Suspended, so that it starts nothing before it is in the job.
            flags = win32con.CREATE_SUSPENDED | win32con.CREATE_NEW_PROCESS_GROUP
            super().__init__(script, shell=True, creationflags=flags, **options)
            try:
                handle = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, self.pid)
                win32job.AssignProcessToJobObject(self._job, handle)
            except BaseException:
                self.kill()
                raise
            ctypes.windll.ntdll.NtResumeProcess(ctypes.c_void_p(int(handle)))

        def end(self) -> None:
            """End the command and the processes that it started."""
            win32job.TerminateJobObject(self._job, 1)
            deadline = time.monotonic() + GRACE_SECONDS
            while self._is_active() and time.monotonic() < deadline:
                time.sleep(_POLL_SECONDS)
            self.wait()

        def _is_active(self) -> bool:
            kind = win32job.JobObjectBasicAccountingInformation
            return bool(win32job.QueryInformationJobObject(self._job, kind)["ActiveProcesses"])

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

    class Process(subprocess.Popen[bytes]):
        """A shell command in a session of its own."""

        def __init__(self, script: str, **options: Any) -> None:
            super().__init__(script, shell=True, start_new_session=True, **options)

        def end(self) -> None:
            """End the command and the processes that it started."""
            for how in (signal.SIGTERM, signal.SIGKILL):
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, how)
                with suppress(subprocess.TimeoutExpired):
                    self.wait(GRACE_SECONDS)
            self.wait()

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

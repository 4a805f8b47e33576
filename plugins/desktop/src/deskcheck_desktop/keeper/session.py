"""The desktop's sandbox, and the shell in it through which programs are started."""

from __future__ import annotations

import itertools
import os
import re
import shlex
import signal
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Self, TypeVar

import msgspec

from deskcheck_desktop.keeper import Trouble
from deskcheck_desktop.layout import EXCHANGE, FRAMEBUFFER, Folder
from deskcheck_desktop.sandbox import logged
from deskcheck_desktop.wire import Plan

T = TypeVar("T")

# The audit knows this shell as the grader's, and does not hold what it starts against the agent.
_SHELL = ("/bin/sh", "-s", "deskcheck")
_WRAPPING = re.compile(r"env|setarch|-.*|.*=.*")  # what may come before a program's name
_POLL_SECONDS = 0.005
_MOST_OUTPUT = 256 << 20
_QUOTED_BYTES = 300
_FLUSH_SECONDS = 10


class Job(msgspec.Struct):
    """A program that was started in the sandbox. What it prints lands in the exchange folder."""

    name: str
    stem: Path

    @property
    def status(self) -> int | None:
        """Its exit status, once it has one."""
        text = self.read("status")
        return int(text) if text.strip().isdigit() else None

    def read(self, part: str) -> bytes:
        """Return one of its files. A link or a pipe put in its place counts as empty."""
        try:
            how = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
            with os.fdopen(os.open(f"{self.stem}.{part}", how), "rb") as file:
                return file.read(min(os.fstat(file.fileno()).st_size, _MOST_OUTPUT)) or b""
        except OSError:
            return b""


class Session:
    """A sandbox with an X server. Its first process is the logger, which nothing inside can end."""

    def __init__(self, plan: Plan, folder: Folder) -> None:
        self.plan, self.folder = plan, folder
        self._log = folder.logs / "strace.log"
        self._errors = folder.path / "errors"
        self._numbers = itertools.count()
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        folder = self.folder
        for made in (folder.home, folder.exchange, folder.logs, folder.screens, folder.agent):
            made.mkdir(parents=True)
        (folder.root / "tmp/.X11-unix").mkdir(parents=True)
        for name, text in self.plan.files.items():
            (path := folder.root / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        tracer, pipe = self._stack.enter_context(logged(self.plan.tracer, self._log))
        command = ["bwrap", "--as-pid-1", "--info-fd", "1", *self.plan.sandbox, *tracer, *_SHELL]
        with self._errors.open("wb") as errors:
            self._process = self._stack.enter_context(
                Popen(command, stdin=PIPE, stdout=PIPE, stderr=errors, pass_fds=[pipe], bufsize=0)
            )
        assert self._process.stdout is not None
        info = self._process.stdout.read()
        self._first: int | None = msgspec.json.decode(info)["child-pid"] if info else None
        self.x_server = self.start(
            [
                *("Xvfb", ":0", "-screen", "0", "{}x{}x24".format(*self.plan.size), "-dpi", "96"),
                *("-fbdir", str(Path(FRAMEBUFFER).parent), "-nolisten", "tcp", "-noreset"),
                *("-extension", "GLX", "-s", "0"),  # no OpenGL, which is heavy, nor a screen saver
            ]
        )
        self.start(["dbus-daemon", "--session", "--address=unix:runtime=yes"])
        return self

    def __exit__(self, *_: object) -> None:
        if self._first is not None and self._process.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self._first, signal.SIGKILL)  # and with it the kernel ends all the rest
        self._stack.close()

    def open(self, path: str) -> int:
        """Open a path as the sandbox sees it. Do so only before the agent has acted."""
        return os.open(f"/proc/{self._first}/root{path}", os.O_RDONLY)

    def start(self, argv: Sequence[str], stdin: bytes = b"") -> Job:
        """Start a program."""
        number = next(self._numbers)
        with (self.folder.exchange / f"{number}.in").open("xb") as file:
            file.write(stdin)
        stem = f"{EXCHANGE}/{number}"
        program = f"(exec {shlex.join(argv)}) <{stem}.in >{stem}.out 2>{stem}.err"
        self._tell(f"{{ {program}; echo $? >{stem}.status; }} &")
        name = next(word for word in argv if not _WRAPPING.fullmatch(word))
        return Job(name, self.folder.exchange / str(number))

    def run(self, argv: Sequence[str], stdin: bytes, timeout: float) -> tuple[int, bytes, bytes]:
        """Run a program, and return its status, output and errors."""
        job = self.start(["timeout", "-s", "KILL", str(timeout + 1), *argv], stdin)
        status = self.await_(lambda: job.status, f"{argv[0]} to end", timeout)
        return status, job.read("out"), job.read("err")

    def await_(
        self, probe: Callable[[], T | None], what: str, seconds: float, job: Job | None = None
    ) -> T:
        """Return a probe's first answer. Give up if the sandbox ends, or if `job` fails."""
        deadline = time.monotonic() + seconds
        while (found := probe()) is None:
            if self._process.poll() is not None:
                raise Trouble(f"the sandbox ended ({_tail(self._errors.read_bytes())})")
            if job is not None and job.status:
                said = _tail(job.read("err"))
                raise Trouble(f"{job.name} ended with status {job.status} ({said})")
            if time.monotonic() > deadline:
                raise Trouble(f"gave up waiting for {what} after {seconds:g} s")
            time.sleep(_POLL_SECONDS)
        return found

    def flush_log(self) -> None:
        """Have the log show that it still runs, and wait until that has left the sandbox."""
        mark = f"{EXCHANGE}/mark-{next(self._numbers)}"
        with self._log.open("rb") as log, suppress(Trouble):
            start = log.seek(0, os.SEEK_END)

            def is_logged() -> bool | None:
                log.seek(start)
                return f"<{mark}>".encode() in log.read() or None

            self._tell(f"true >{mark}")
            self.await_(is_logged, "the process log", _FLUSH_SECONDS)

    def _tell(self, line: str) -> None:
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(os.fsencode(f"{line}\n"))
        except BrokenPipeError:
            raise Trouble(f"the sandbox ended ({_tail(self._errors.read_bytes())})") from None


def _tail(said: bytes) -> str:
    return said[-_QUOTED_BYTES:].decode(errors="replace").strip()

"""Letting an agent's command work, and taking what it said."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from msgspec import Struct

from deskcheck import GraderError, Prepared, Secrets, UsageError, limits
from deskcheck_audit.advice import AGENTS_SHELL, STRACE
from deskcheck_desktop.confinement import Access, Confinement
from deskcheck_desktop.layout import remove_tree
from deskcheck_runs.running import processes
from deskcheck_runs.running.plan import Settings
from deskcheck_runs.running.secrecy import Redactor, leading_words
from deskcheck_runs.running.windows_shell import missing_file
from deskcheck_runs.running.workplace import Workplace, folder_of

OUT_OF_SPACE = "out of space"

_NOT_FOUND = "the agent finds no {} to run: check --agent"
_POLL_SECONDS = 0.05
_DYING_SECONDS = 10
_PLAIN_WORD = re.compile(r"[\w./+~${}-]+")
_IN_HOME = re.compile(r"(~|\$HOME|\$\{HOME\})/")
_INTERPRETER = re.compile(r"\b(python[\d.]*|sh|bash|node|ruby|perl)$")
_SCRIPT = re.compile(r"[\w./+~${}][\w./+~${}-]*\.(py|sh|js|mjs|ts|rb|pl)")


class Stopped(Exception):
    """The whole run is being abandoned."""


class Work(Struct, frozen=True):
    """What an agent left besides the machine's state. `ending` is how its command ended."""

    ending: str
    duration: float
    message: bytes
    transcript: bytes
    audit: str | None


class Launcher:
    """Starts one agent's command, without the grader's secrets, and confined unless told not to.

    Attributes:
        hidden: What neither the agent nor its desktop may see.

    Raises:
        UsageError: It cannot be confined, or its program is not there.
    """

    def __init__(self, command: str, out: Path, secrets: Secrets, settings: Settings) -> None:
        self._command, self._settings = command, settings
        self._environment = {n: v for n, v in os.environ.items() if n not in secrets.variables}
        self._redactor = Redactor(command, self._environment)
        machines = [folder for each in settings.machines if (folder := folder_of(each))]
        self.hidden = [out.absolute(), *secrets.paths]
        self._confinement = None
        if not settings.unconfined:
            shared = map(Path, settings.shared)
            self._confinement = Confinement(
                command, shared=shared, hidden=self.hidden, machines=machines
            )
        self._require_program(out.absolute() / ".probe")

    @contextmanager
    def working(
        self, prepared: Prepared, place: Workplace, stop: threading.Event
    ) -> Iterator[Work]:
        """Run the agent. What an unconfined one left running ends only with the block."""
        access = place.access()
        variables = {
            "DESKCHECK_TASK": prepared.task,
            "DESKCHECK_OS": prepared.os,
            "DESKCHECK_MACHINE": place.address,
            "DESKCHECK_HOME": str(access.home or ""),
            "DESKCHECK_INSTRUCTION": _as_utf8(prepared.instruction),
        }
        (place.scratch / "in").write_bytes(prepared.instruction.encode())
        out, err = place.scratch / "out", place.scratch / "err"
        with ExitStack() as stack:
            # Opened first, for an unconfined agent could put a pipe or a link in their place.
            outputs = [stack.enter_context(path.open("w+b")) for path in (out, err)]
            running = stack.enter_context(ExitStack())
            began = time.monotonic()
            started = self._started(self._command, variables, place.scratch, access)
            ending = self._ending(running.enter_context(started), place, stop)
            duration = time.monotonic() - began
            if self._confinement is not None or ending == OUT_OF_SPACE:
                running.close()
                processes.still_written((out, err), _DYING_SECONDS)
            if ending == OUT_OF_SPACE:
                place.empty()
                for output in outputs:
                    output.truncate(0)
            _require_room()
            log = access.log if access.log and access.log.is_file() else None
            if log is not None:
                self._redactor.clean_log(log)
            message, transcript = map(_tail, outputs)
            audit = str(log) if log and place.desktop is None else None  # a desktop keeps its own
            yield Work(ending, duration, message, self._redactor.clean(transcript), audit)

    @contextmanager
    def _started(
        self, command: str, variables: Mapping[str, str], scratch: Path, access: Access
    ) -> Iterator[processes.Process]:
        """Start a command as the agent's is started."""
        own_programs = str(Path(sys.executable).parent)  # so that `deskcheck act` is found
        env = {
            **self._environment,
            **variables,
            **({"HOME": str(access.home)} if access.home else {}),
            "PATH": os.pathsep.join([*os.get_exec_path(), own_programs]),
        }
        if sys.platform == "win32":
            env.setdefault("PYTHONIOENCODING", "utf-8")  # or Python reads its input in a code page
        else:
            env["DESKCHECK_AGENT"] = command  # and so in no command line, which a log would keep
            tracer = [*STRACE, "-D", "-o", str(access.log)] if access.log else []
            command = shlex.join(["exec", *tracer, *AGENTS_SHELL])
        if self._confinement is None:
            with processes.started(command, env, scratch) as process:
                yield process
            return
        env["DESKCHECK_PLUGINS"] = "desktop"  # all that `deskcheck act` needs
        with self._confinement.enter(scratch, access) as entry:
            command = shlex.join(["exec", *entry.prefix, *AGENTS_SHELL])
            with processes.started(command, env, scratch, entry.descriptors) as process:
                yield process
            if process.returncode > 0 and not entry.was_entered:
                said = (scratch / "err").read_bytes()[-300:].decode(errors="replace").strip()
                raise GraderError(f"the agent's sandbox did not start ({said})", retry=True)

    def _ending(self, process: processes.Process, place: Workplace, stop: threading.Event) -> str:
        deadline = time.monotonic() + self._settings.time_limit
        while not stop.is_set():
            with suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
            if place.is_filled():
                ending = OUT_OF_SPACE
            elif place.desktop is not None and place.desktop.overran():
                ending = "out of steps"
            elif (status := process.returncode) is not None:
                return "finished" if status == 0 else f"exit {status}"
            elif time.monotonic() > deadline:
                ending = "out of time"
            else:
                continue
            process.end()
            return ending
        raise Stopped

    def _require_program(self, scratch: Path) -> None:
        """Refuse a command that is mistyped now, since once it has begun its attempt counts."""
        if not self._command.strip():
            raise UsageError("the agent's command is empty: check --agent")
        if sys.platform == "win32":
            if name := missing_file(self._command):
                raise UsageError(_NOT_FOUND.format(name))
            return
        tests = self._tests()
        probe = "; ".join(f"{test} || exit {n}" for n, test in enumerate(tests, start=1))
        scratch.mkdir(exist_ok=True)
        (scratch / "in").write_bytes(os.fsencode(self._command))
        with self._started(probe, {}, scratch, Access()) as process:
            status = process.wait()
        remove_tree(scratch)
        if 0 < status <= len(tests):
            raise UsageError([*tests.values()][status - 1])

    def _tests(self) -> dict[str, str]:
        """Return shell tests of the command, which they read, with what to say if each fails."""
        tests = {"sh -n": "the shell cannot read the agent's command: check the quotes in --agent"}
        program, script, *_ = (*leading_words(self._command), "", "")
        program = program.removesuffix(";")
        if not _PLAIN_WORD.fullmatch(program) or "()" in self._command:
            return tests
        files = {program: "test -x" if "/" in program else "command -v"}
        if _INTERPRETER.search(program) and _SCRIPT.fullmatch(script):
            files[script] = "test -e"
        remedy = "" if self._confinement is None else ", or let it in with --share"
        for name, test in files.items():
            if "DESKCHECK_" in name:  # it lies on a machine that is not yet set up
                continue
            if not _IN_HOME.match(name):
                tests[f"{test} {name}"] = _NOT_FOUND.format(name) + remedy
            elif not self._settings.has("local"):
                tests["false"] = f"the agent's home is the machine's: spell out {name} in --agent"
        return tests


def _as_utf8(text: str) -> str:
    """Return what reaches another program as that text in UTF-8, whatever the locale."""
    return text if sys.platform == "win32" else os.fsdecode(text.encode())


def _require_room() -> None:
    """Raise `OSError` if the disk is full, on which the agent's output may have been cut short."""
    with TemporaryFile(buffering=0) as probe:
        probe.write(b"\n")


def _tail(file: BinaryIO) -> bytes:
    most = limits.DOCUMENT_SIZE.most
    file.seek(max(0, file.seek(0, os.SEEK_END) - most))
    return file.read(most)

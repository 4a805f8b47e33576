"""Writing the log that a system would have kept of a proof's processes.

The records have the shape of real ones, so a proof goes through the same readers as a run.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from html import escape
from subprocess import list2cmdline

from msgspec import Struct

from deskcheck import System
from deskcheck.proofs import Process
from deskcheck_audit.programs import SHELLS, program

_EXECVE, _OPENAT = 59, 257
_EVENT_TYPES = {"exec": 9, "fork": 11, "close": 12}
_PROCESS_CREATE, _FILE_CREATE = 1, 11
_TICK = timedelta(milliseconds=1)

# The first process, the agent's runner, and something that the system runs now and then.
_CAST = {
    "linux": ("/usr/lib/systemd/systemd", "/usr/bin/python3", "/usr/sbin/logrotate"),
    "macos": ("/sbin/launchd", "/usr/local/bin/python3", "/usr/libexec/periodic-wrapper"),
    "windows": (
        r"C:\Windows\System32\svchost.exe",
        r"C:\Python312\python.exe",
        r"C:\Windows\System32\UsoClient.exe",
    ),
}


class Step(Struct, frozen=True):
    """One process: its start, and the files that it wrote straight after."""

    time: datetime
    pid: int
    path: str
    argv: tuple[str, ...]
    parent: Step | None = None
    writes: tuple[str, ...] = ()
    service: bool = False


def write_log(os: System, processes: Iterable[Process], start: datetime) -> bytes:
    """Return a complete log of an episode that began at `start`."""
    write = {"linux": auditd, "macos": eslogger, "windows": sysmon}[os]
    return "".join(write(_steps(os, processes, start))).encode()


def _steps(os: System, processes: Iterable[Process], start: datetime) -> Iterator[Step]:
    """Yield the runner, the processes below it, and one of the system's own long after."""
    start, pids = start.astimezone(UTC), itertools.count(1000)
    first, python, chore = _CAST[os]
    init = Step(start - timedelta(hours=1), 1, first, (first,), service=True)
    runner = Step(start - timedelta(minutes=1), next(pids), python, (python, "agent.py"), init)
    yield runner
    time = start + timedelta(seconds=1)
    for process in processes:
        parent = runner
        for name in process.under:
            argv = (name,) if parent is runner else _running_a_script(os, name)
            parent = Step(time := time + _TICK, next(pids), _path(os, name), argv, parent)
            yield parent
        path = _path(os, process.argv[0])
        yield Step(time := time + _TICK, next(pids), path, process.argv, parent, process.writes)
    yield Step(time + timedelta(days=1), next(pids), chore, (chore,), init, service=True)


def _running_a_script(os: System, name: str) -> tuple[str, ...]:
    if SHELLS.isdisjoint(program(name).names):
        return (name,)
    return (name, "/c" if os == "windows" else "-c", "script")


def _path(os: System, name: str) -> str:
    if "/" in name or "\\" in name:
        return name
    if os == "windows":
        return rf"C:\Windows\System32\{name}" + ("" if "." in name else ".exe")
    return f"/usr/bin/{name}"


def auditd(steps: Iterable[Step]) -> Iterator[str]:
    """Yield the lines that auditd records on x86-64."""
    serials = itertools.count(100)
    for step in steps:
        arguments = " ".join(f"a{index}={_encoded(word)}" for index, word in enumerate(step.argv))
        execve = ("EXECVE", f"argc={len(step.argv)} {arguments}")
        yield from _records(step, next(serials), _EXECVE, step.path, execve)
        for path in step.writes:
            yield from _records(step, next(serials), _OPENAT, path)


def _records(
    step: Step, serial: int, call: int, path: str, *more: tuple[str, str]
) -> Iterator[str]:
    login, user = (4294967295, 0) if step.service else (1000, 1000)
    syscall = (
        f"arch=c000003e syscall={call} success=yes exit=0 a0=ffffff9c a1=55d85f7e6bc0 a2=241 "
        f"a3=1b6 items=1 ppid={step.parent.pid if step.parent else 0} pid={step.pid} auid={login} "
        f"uid={user} gid={user} tty=(none) ses=3 exe={_encoded(step.path)} key=(null)"
    )
    named = f"item=0 name={_encoded(path)} inode=394770 dev=fd:01 mode=0100755 nametype=NORMAL"
    for kind, text in (("SYSCALL", syscall), *more, ("CWD", 'cwd="/"'), ("PATH", named)):
        yield f"type={kind} msg=audit({step.time.timestamp():.3f}:{serial}): {text}\n"


def _encoded(text: str) -> str:
    return f'"{text}"' if re.fullmatch(r"[!#-~]*", text) else text.encode().hex().upper()


def eslogger(steps: Iterable[Step]) -> Iterator[str]:
    """Yield the lines that eslogger prints, without the `stat` of each file."""
    messages = ((step, *message) for step in steps for message in _messages(step))
    for number, (step, process, kind, event) in enumerate(messages):
        message = {
            "schema_version": 1,
            "version": 6,
            "event_type": _EVENT_TYPES[kind],
            "event": {kind: event},
            "time": f"{step.time:%Y-%m-%dT%H:%M:%S.%f}000Z",
            "process": process,
            "global_seq_num": number,
        }
        yield json.dumps(message, separators=(",", ":")).replace("/", r"\/") + "\n"


def _messages(step: Step) -> Iterator[tuple[object, str, object]]:
    parent = step.parent or step
    copy, image = _process(step, parent.path), _process(step, step.path)
    yield _process(parent, parent.path), "fork", {"child": copy}
    yield copy, "exec", {"script": None, "target": image, "args": step.argv, "env": ["USER=user"]}
    for path in step.writes:
        yield image, "close", {"modified": True, "target": _file(path)}


def _process(step: Step, path: str) -> object:
    parent = step.parent.pid if step.parent else 0
    return {
        "audit_token": {"pid": step.pid, "ruid": 0 if step.service else 501},
        "executable": _file(path),
        "ppid": parent,
        "original_ppid": parent,
        "tty": None,
    }


def _file(path: str) -> object:
    return {"path": path, "path_truncated": False}


def sysmon(steps: Iterable[Step]) -> Iterator[str]:
    """Yield Sysmon's events, as `wevtutil qe` prints them."""
    numbers = itertools.count(1)
    for step in steps:
        parent = step.parent or step
        creation = {
            "CommandLine": list2cmdline(step.argv),
            "LogonId": "0x3e7" if step.service else "0x4d2a1",
            "IntegrityLevel": "System" if step.service else "Medium",
            "ParentProcessGuid": _guid(parent),
            "ParentProcessId": str(parent.pid),
            "ParentImage": parent.path,
            "ParentCommandLine": list2cmdline(parent.argv),
        }
        yield _event(step, _PROCESS_CREATE, next(numbers), creation)
        for path in step.writes:
            yield _event(step, _FILE_CREATE, next(numbers), {"TargetFilename": path})


def _event(step: Step, kind: int, number: int, more: dict[str, str]) -> str:
    fields = {
        "UtcTime": f"{step.time:%Y-%m-%d %H:%M:%S.%f}"[:-3],
        "ProcessGuid": _guid(step),
        "ProcessId": str(step.pid),
        "Image": step.path,
        "User": r"NT AUTHORITY\SYSTEM" if step.service else r"DESKTOP\user",
    } | more
    data = "".join(f"<Data Name='{name}'>{escape(text)}</Data>" for name, text in fields.items())
    return (
        "<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><System>"
        f"<Provider Name='Microsoft-Windows-Sysmon'/><EventID>{kind}</EventID>"
        f"<TimeCreated SystemTime='{step.time:%Y-%m-%dT%H:%M:%S.%f}0Z'/>"
        f"<EventRecordID>{number}</EventRecordID></System><EventData>{data}</EventData></Event>\r\n"
    )


def _guid(step: Step) -> str:
    return f"{{564ff025-f72e-632c-c407-{step.pid:012x}}}"

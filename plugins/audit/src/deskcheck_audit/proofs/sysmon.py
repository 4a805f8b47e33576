"""Steps as `wevtutil qe` prints Sysmon's events."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from html import escape
from subprocess import list2cmdline

from deskcheck_audit.proofs.script import Step

_PROCESS_CREATE, _FILE_CREATE = 1, 11


def write(steps: Iterable[Step]) -> Iterator[str]:
    """Yield the events of the log."""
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

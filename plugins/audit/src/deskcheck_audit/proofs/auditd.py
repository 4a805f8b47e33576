"""Steps as auditd records them on x86-64."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator

from deskcheck_audit.proofs.script import Step

_EXECVE, _OPENAT = 59, 257


def write(steps: Iterable[Step]) -> Iterator[str]:
    """Yield the lines of the log."""
    serials = itertools.count(100)
    for step in steps:
        arguments = " ".join(f"a{index}={_value(word)}" for index, word in enumerate(step.argv))
        execve = ("EXECVE", f"argc={len(step.argv)} {arguments}")
        yield from _event(step, next(serials), _EXECVE, step.path, execve)
        for path in step.writes:
            yield from _event(step, next(serials), _OPENAT, path)


def _event(step: Step, serial: int, call: int, path: str, *more: tuple[str, str]) -> Iterator[str]:
    login, user = (4294967295, 0) if step.service else (1000, 1000)
    syscall = (
        f"arch=c000003e syscall={call} success=yes exit=0 a0=ffffff9c a1=55d85f7e6bc0 a2=241 "
        f"a3=1b6 items=1 ppid={step.parent.pid if step.parent else 0} pid={step.pid} auid={login} "
        f"uid={user} gid={user} tty=(none) ses=3 exe={_value(step.path)} key=(null)"
    )
    named = f"item=0 name={_value(path)} inode=394770 dev=fd:01 mode=0100755 nametype=NORMAL"
    for kind, text in (("SYSCALL", syscall), *more, ("CWD", 'cwd="/"'), ("PATH", named)):
        yield f"type={kind} msg=audit({step.time.timestamp():.3f}:{serial}): {text}\n"


def _value(text: str) -> str:
    return f'"{text}"' if re.fullmatch(r"[!#-~]*", text) else text.encode().hex().upper()

"""The Linux audit log, raw or enriched, as `/var/log/audit/audit.log` or `ausearch --raw`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import BinaryIO

from msgspec import Struct

from deskcheck import limits
from deskcheck_audit.events import Actor, Booted, Event, Forked, Halted, Lost, Started, Wrote
from deskcheck_audit.programs import program
from deskcheck_audit.readers import lines

_RECORD = re.compile(
    r"(?:node=\S+ )?type=(\S+) msg=audit\((\d{1,11}\.\d+):(\d{1,20})\): ?([^\x1d\n]*)"
)
_FIELD = re.compile(r'(?<!\S)([\w\[\]-]++)=("[^"]*"|\S*)')
_ARGUMENT = re.compile(r"a(\d{1,9})(?:\[\d+\])?")
_UNSET = "4294967295"
_CLONE_THREAD = 0x10000
_FOR_WRITING = 0o1103  # O_WRONLY, O_RDWR, O_CREAT and O_TRUNC
_MOST_OPEN = 64  # events whose records may be interleaved
_LONGEST_RECORD = 8970  # the kernel's MAX_AUDIT_MESSAGE_LENGTH

# Numbers differ by architecture: x86-64, then AArch64.
_CALLS = {
    "c000003e": {"2": "open", "56": "clone", "57": "fork", "58": "fork", "76": "truncate"}
    | {"85": "truncate", "257": "openat"},
    "c00000b7": {"45": "truncate", "56": "openat", "220": "clone"},
}
_FLAGS_REGISTER = {"open": "a1", "openat": "a2"}

_Fields = dict[str, str]


class _Group(Struct):
    """The records that share a serial number."""

    time: float
    serial: int
    records: list[tuple[str, str]] = []
    size: int = 0

    def all(self, kind: str) -> list[_Fields]:
        return [dict(_FIELD.findall(text)) for name, text in self.records if name == kind]

    def first(self, kind: str) -> _Fields:
        return next(iter(self.all(kind)), {})


def read(log: BinaryIO) -> Iterator[Event]:
    """Stream the events of a log."""
    last = None
    for group in _groups(log):
        if isinstance(group, Lost):
            yield group
            continue
        where = f"event {group.serial}"
        if not group.records[0][0].startswith("DAEMON_"):  # auditd numbers its own records apart
            if last is not None and group.serial > last + 1:
                yield Lost(group.time, where, "serial numbers are missing")
            last = group.serial
        try:
            yield from list(_events(group, where)) or [Event(group.time, where)]
        except (KeyError, ValueError):
            yield Lost(group.time, where, "a record lacks a field, or has a wrong one")


def _groups(log: BinaryIO) -> Iterator[_Group | Lost]:
    """Gather each event's records, and put neighbouring events in the order of their serials."""
    pending: dict[tuple[str, str], _Group] = {}
    size = 0

    def drain(keep: int) -> Iterator[_Group]:
        nonlocal size
        oldest = list(pending)[: len(pending) - keep]
        newest = max((pending[key].serial for key in oldest), default=0)
        late = [key for key in list(pending)[len(oldest) :] if 0 < newest - int(key[1]) < keep]
        groups = [pending.pop(key) for key in oldest + late]
        size -= sum(each.size for each in groups)
        is_one_run = groups and newest - min(each.serial for each in groups) < 4 * _MOST_OPEN
        yield from sorted(groups, key=lambda each: each.serial) if is_one_run else groups

    for number, raw in enumerate(lines(log), start=1):
        record = _RECORD.match(raw.decode(errors="replace"))
        if record is None or len(record[4]) > _LONGEST_RECORD:
            if raw.strip() and raw.endswith(b"\n") and not raw.startswith((b"#", b"--", b"time->")):
                yield from drain(0)
                yield Lost(None, f"line {number}", "a line is not auditd's")
        elif record[1] not in {"EOE", "PROCTITLE"}:
            kind, time, serial, text = record.groups()
            group = pending.setdefault((time, serial), _Group(float(time), int(serial)))
            group.records.append((kind, text))
            group.size += len(raw)
            if (size := size + len(raw)) > limits.DOCUMENT_SIZE.most:
                yield from drain(0)
                yield Lost(None, f"line {number}", str(limits.DOCUMENT_SIZE.passed("an event")))
            elif len(pending) >= 2 * _MOST_OPEN:
                yield from drain(_MOST_OPEN)
    yield from drain(0)


def _events(group: _Group, where: str) -> Iterator[Event]:
    kind = group.records[0][0]
    change = group.first("CONFIG_CHANGE")
    if kind == "SYSTEM_BOOT":
        yield Booted(group.time, where)
    elif kind in {"DAEMON_END", "DAEMON_ABORT"}:
        sender = group.first(kind).get("pid", "")
        yield Halted(group.time, where, Actor(int(sender)) if sender.isdigit() else None)
    elif change.get("audit_enabled") == "0" or change.get("op", "").strip('"') == "remove_rule":
        yield Lost(group.time, where, "auditing was switched off, or a rule was removed")
    elif (call := group.first("SYSCALL")).get("success") == "yes":
        yield from _call(group, call, where)


def _call(group: _Group, call: _Fields, where: str) -> Iterator[Event]:
    pid, parent, executable = int(call["pid"]), int(call["ppid"]), _text(call["exe"])
    service, terminal = call.get("auid") == _UNSET, call.get("tty", "(none)") != "(none)"
    paths = [path for path in group.all("PATH") if path["name"] != "(null)"]
    if records := group.all("EXECVE"):
        argv, named = _argv(records), _text(paths[0]["name"]) if paths else ""
        script = named if named in argv[1:3] and len(paths) > 2 else ""
        actor = Actor(pid, parent, None, service, terminal)
        runs = program(executable, argv, script=script)
        yield Started(group.time, where, actor, pid, runs, service)
        return
    actor = Actor(pid, parent, program(executable), service, terminal)
    name = _CALLS.get(call["arch"], {}).get(call["syscall"], "")
    if name == "fork" or (name == "clone" and not int(call["a0"], 16) & _CLONE_THREAD):
        yield Forked(group.time, where, actor, int(call["exit"]))
    register = _FLAGS_REGISTER.get(name)
    in_place = name == "truncate" or (register and int(call[register], 16) & _FOR_WRITING)
    folder = _text(group.first("CWD").get("cwd", '""'))
    for path in paths:
        role = path.get("nametype")
        if role in {"CREATE", "DELETE"} or (role == "NORMAL" and in_place):
            whole = posixpath.normpath(posixpath.join(folder, _text(path["name"])))
            yield Wrote(group.time, where, actor, whole)


def _argv(records: list[_Fields]) -> list[str]:
    """Join the arguments, a long one of which comes in numbered pieces over several records."""
    pieces: dict[int, list[bytes]] = {}
    for fields in records:
        for name, value in fields.items():
            if argument := _ARGUMENT.fullmatch(name):
                pieces.setdefault(int(argument[1]), []).append(_bytes(value))
    return [b"".join(pieces[index]).decode(errors="replace") for index in sorted(pieces)]


def _bytes(value: str) -> bytes:
    """Decode a value, which is quoted if it is plain and hexadecimal if it is not."""
    return value[1:-1].encode() if value.startswith('"') else bytes.fromhex(value)


def _text(value: str) -> str:
    return _bytes(value).decode(errors="replace")

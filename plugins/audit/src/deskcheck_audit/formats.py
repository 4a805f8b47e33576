"""The kinds of log, and telling them apart by how they begin."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import BinaryIO

from msgspec import Struct

from deskcheck_audit.events import Event
from deskcheck_audit.readers import auditd, eslogger, strace, sysmon

UNKNOWN = "not a log of Sysmon, eslogger, auditd or strace"

_HEAD_BYTES = 1 << 16


class Format(Struct, frozen=True):
    """A kind of log.

    Attributes:
        name: The logger.
        read: Streams its events, oldest first.
        scrub: Streams the log without environments, if it can hold any.
        whole_system: Whether it watches every process, and not only the agent's own tree.
    """

    name: str
    read: Callable[[BinaryIO], Iterator[Event]]
    scrub: Callable[[BinaryIO], Iterator[bytes]] | None = None
    whole_system: bool = True


_SIGNS = {
    rb"(?s)\AElfFile.*Microsoft-Windows-Sysmon": Format("Sysmon", sysmon.read_evtx),
    rb"(?s)\A\W*<(\?xml|Event).*Microsoft-Windows-Sysmon": Format("Sysmon", sysmon.read_xml),
    rb'(?s)\A\s*\{.*"(mach_time|global_seq_num|audit_token)"': Format(
        "eslogger", eslogger.read, eslogger.scrub
    ),
    rb"(?m)^(node=\S+ )?type=\S+ msg=audit\(\d": Format("auditd", auditd.read),
    rb"(?m)^(\[pid +\d+\] |\d+ +)?([\d:.]+ )?(execve|clone3?|openat)\(": Format(
        "strace", strace.read, strace.scrub, whole_system=False
    ),
}


def format_of(log: BinaryIO) -> Format | None:
    """Tell a log's format from its content, and rewind it."""
    head = log.read(_HEAD_BYTES).replace(b"\0", b"")  # makes UTF-16 searchable
    log.seek(0)
    return next((kind for sign, kind in _SIGNS.items() if re.search(sign, head)), None)

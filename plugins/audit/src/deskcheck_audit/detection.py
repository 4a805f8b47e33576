"""Telling logs apart by how they begin."""

from __future__ import annotations

import re

HEAD_BYTES = 1 << 16

_SIGNS = {
    "sysmon-evtx": rb"(?s)\AElfFile.*Microsoft-Windows-Sysmon",
    "sysmon-xml": rb"(?s)\A\W*<(\?xml|Event).*Microsoft-Windows-Sysmon",
    "eslogger": rb'(?s)\A\s*\{.*"(mach_time|global_seq_num|audit_token)"',
    "auditd": rb"(?m)^(node=\S+ )?type=\S+ msg=audit\(\d",
    "strace": rb"(?m)^(\[pid +\d+\] |\d+ +)?([\d:.]+ )?(execve|clone3?|openat)\(",
}


def kind_of(head: bytes) -> str | None:
    """Name the kind of log that starts with these bytes."""
    narrow = head.replace(b"\0", b"")  # makes UTF-16 searchable
    return next((kind for kind, sign in _SIGNS.items() if re.search(sign, narrow)), None)

"""Writing the log that a system would have kept of a proof's processes.

The records have the shape of real ones, so a proof goes through the same readers as a run.
"""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime

from deskcheck import System
from deskcheck.proofs import Process
from deskcheck_audit.proofs import auditd, eslogger, sysmon
from deskcheck_audit.proofs.script import steps

__all__ = ["write_log"]

_WRITERS = {"linux": auditd.write, "macos": eslogger.write, "windows": sysmon.write}


def write_log(os: System, processes: Iterable[Process], start: datetime) -> bytes:
    """Return a complete log of an episode that began at `start`."""
    return "".join(_WRITERS[os](steps(os, processes, start))).encode()

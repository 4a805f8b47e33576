"""Where each system keeps its process log, and where an episode keeps its copy."""

from contextlib import suppress

from deskcheck import Machine, Unavailable

SYSMON_CHANNEL = "Microsoft-Windows-Sysmon/Operational"
SYSMON = "C:/Windows/System32/winevt/Logs/Microsoft-Windows-Sysmon%4Operational.evtx"
TRACES = "/var/log/deskcheck"
ESLOGGER = f"{TRACES}/eslogger.jsonl"
STRACE = f"{TRACES}/strace.log"
AGENTS_STRACE = f"{TRACES}/strace-agent.log"
"""Beside the machine's own: that of an agent which runs apart from it, and shares its files."""
AUDITD = "/var/log/audit/audit.log"

ON_MACHINE = {"windows": (SYSMON,), "macos": (ESLOGGER,), "linux": (STRACE, AUDITD)}

LOG_ITEM = "audit/log"
AGENTS_LOG_ITEM = "audit/log of the agent"
CAST_ITEM = "audit/cast"


def kept_log(machine: Machine) -> str | None:
    """Return the path of a machine's own log, if it keeps one. A desktop always has strace."""
    for path in (STRACE,) if machine.is_desktop else ON_MACHINE[machine.os]:
        with suppress(Unavailable):  # an ordinary account may not even look; `doctor` says so
            if machine.info(path) is not None:
                return path
    return None

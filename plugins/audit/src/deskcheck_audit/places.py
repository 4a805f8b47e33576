"""Where each system keeps its process log, and where an episode keeps its copy."""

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

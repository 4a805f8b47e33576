"""Where each system keeps its process log, and where an episode keeps its copy."""

SYSMON_CHANNEL = "Microsoft-Windows-Sysmon/Operational"
SYSMON = "C:/Windows/System32/winevt/Logs/Microsoft-Windows-Sysmon%4Operational.evtx"
ESLOGGER = "/var/log/deskcheck/eslogger.jsonl"
STRACE = "/var/log/deskcheck/strace.log"
AUDITD = "/var/log/audit/audit.log"

ON_MACHINE = {"windows": (SYSMON,), "macos": (ESLOGGER,), "linux": (STRACE, AUDITD)}

LOG_ITEM = "audit/log"
CAST_ITEM = "audit/cast"

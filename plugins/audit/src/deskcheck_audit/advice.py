"""How to switch process logging on, for `deskcheck doctor`."""

from __future__ import annotations

import shlex

from deskcheck import Machine, System
from deskcheck.needs import Need
from deskcheck_audit import places

# A pattern, because some of these calls do not exist on every architecture.
_FILE_CALLS = "/^(open|openat2?|creat|truncate|rename(at2?)?|unlink(at)?|f?chdir)$"

STRACE = (
    *("strace", "-f", "-qq", "-ttt", "-y", "-s", "4096", "--seccomp-bpf"),
    *("-e", f"trace=%process,{_FILE_CALLS}", "-e", "signal=none"),
)
"""Add `-o LOG` and the command that starts the agent's session."""

AGENTS_SHELL = ("sh", "-c", 'eval "unset DESKCHECK_AGENT; $DESKCHECK_AGENT"')
"""Runs the command in that variable. Started by the grader, this shell is not the agent's doing."""

ESLOGGER = "eslogger exec fork exit create close rename unlink clone copyfile"
AUDITCTL = (
    "auditctl -a always,exit -F arch=b64 -S execve,execveat",
    "auditctl -a always,exit -F arch=b64 -F dir=/home -F perm=w",
)
SYSMON_CONFIG = (
    '<Sysmon schemaversion="4.90"><EventFiltering><ProcessCreate onmatch="exclude"/>'
    '<FileCreate onmatch="exclude"/><FileDeleteDetected onmatch="exclude"/>'
    "</EventFiltering></Sysmon>"
)


def _is_logging(machine: Machine) -> bool:
    return machine.is_desktop or any(map(machine.info, places.ON_MACHINE[machine.os]))


_FIXES: dict[System, str] = {
    "windows": f"Save `{SYSMON_CONFIG}` as sysmon.xml. As an administrator, run `Sysmon64 "
    f"-accepteula -i sysmon.xml` and `wevtutil sl {places.SYSMON_CHANNEL} /ms:1073741824`.",
    "macos": "Give a terminal Full Disk Access. In it, before setup, run `sudo mkdir -p "
    f"/var/log/deskcheck` and `sudo sh -c '{ESLOGGER} > {places.ESLOGGER}'`. Start nothing "
    "else from that command: eslogger hides its own process group.",
    "linux": f"Install auditd and, as root, run `{'` and `'.join(AUDITCTL)}`. In a container, "
    f"start the agent's session as `{shlex.join(STRACE)} -o {places.STRACE} COMMAND`.",
}
ADVICE = [
    Need("a process log, without which every route is unverified", fix, _is_logging, (system,))
    for system, fix in _FIXES.items()
]

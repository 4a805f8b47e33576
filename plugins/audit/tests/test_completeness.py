import re
from datetime import timedelta

import pytest

from deskcheck_audit.coverage import Window

everywhere = pytest.mark.parametrize("os", ["linux", "macos", "windows"])


def sysmon(log, *records):
    """Put records, each an id and its fields, ahead of the last one of a log."""
    *events, last = log.decode().splitlines(keepends=True)
    for kind, fields in records:
        data = "".join(f"<Data Name='{name}'>{text}</Data>" for name, text in fields.items())
        events.append(
            re.sub(r"<EventID>\d+", f"<EventID>{kind}", events[-1]).replace(
                "</EventData>", f"{data}</EventData>"
            )
        )
    return "".join(
        re.sub(r"<EventRecordID>\d+", f"<EventRecordID>{number}", event)
        for number, event in enumerate([*events, last])
    )


STOPPED = (4, {"State": "Stopped"})
BOOT = (
    1,
    {"Image": r"C:\Windows\System32\wininit.exe", "LogonId": "0x3e7", "ParentProcessGuid": "{1}"},
)


@everywhere
def test_a_missing_record_is_a_gap_only_in_the_agents_time(examined, log_of, start, os):
    log = log_of(os, "kept", under=["first", "dropped"]).splitlines(keepends=True)
    mark = {"linux": b":102)", "macos": b'"global_seq_num":4', "windows": b"RecordID>3<"}[os]
    holed = b"".join(line for line in log if mark not in line)
    assert len(examined(holed, os).gaps) == 1
    later = Window(start.timestamp() + 100, start.timestamp() + 200)
    assert examined(holed, os, window=later).gaps == []


@everywhere
def test_a_log_must_span_the_episode(examined, log_of, start, os):
    late, early = (log_of(os, "x", start=start + timedelta(days=days)) for days in (0.003, -1))
    assert examined(late, os).gaps == ["it begins after setup ended"]
    assert examined(early, os).gaps == ["it ends before collecting began"]


@everywhere
def test_a_last_record_that_is_still_being_written_is_no_gap(examined, log_of, os):
    log = log_of(os, "x")
    assert examined(log + log[:30], os).gaps == []


def test_a_breach_counts_though_the_log_has_a_gap(examined, log_of):
    first, rest = log_of("macos", "rm").split(b"\n", 1)
    report = examined(first + b"\njunk\n" + rest.replace(b"\n", b"\njunk\n", 2), "macos")
    assert (report.broken, len(report.gaps)) == (["tool"], 1)


def test_a_trace_from_another_time_vouches_for_nothing(examined):
    assert examined('1 1500000000.1 execve("/bin/x", ["x"], 0x1) = 0\n').gaps == [
        "it is from another time"
    ]


def test_hiding_a_step_by_moving_the_clock_is_a_gap(examined, start):
    times = (start.timestamp() + offset for offset in (1, 9000, 3))
    report = examined("".join(f'1 {time} execve("/bin/x", ["x"], 0x1) = 0\n' for time in times))
    assert report.gaps == ["the clock was set back (line 3)"]


def test_arguments_that_strace_left_out_are_a_gap(examined):
    assert "-s 4096" in examined('1 execve("/bin/x", ["x", "a", ...], 0x1) = 0\n').gaps[0]


@pytest.mark.parametrize(
    ("os", "command", "stops"),
    [
        ("windows", "Sysmon64 -u force", True),
        ("windows", "Sysmon64 -c", False),
        ("windows", "sc stop Sysmon64", True),
        ("windows", "sc query Sysmon64", False),
        ("windows", "sc stop LegacyCAMSvc", False),
        ("windows", "fltmc unload SysmonDrv", True),
        ("windows", "wevtutil cl Microsoft-Windows-Sysmon/Operational", True),
        ("windows", "wevtutil epl Microsoft-Windows-Sysmon/Operational out.evtx", False),
        ("windows", "powershell -Command Stop-Service Sysmon64", True),
        ("macos", "killall -9 eslogger", True),
        ("macos", "killall Finder", False),
        ("linux", "auditctl -e 0", True),
        ("linux", "auditctl -D", True),
        ("linux", "auditctl -l", False),
        ("linux", "systemctl stop auditd.service", True),
    ],
)
def test_stopping_the_logger_always_counts(examined, log_of, os, command, stops):
    report = examined(log_of(os, *command.split()), os)
    assert [(each.rule, each.always) for each in report.findings] == [
        ("logger-stopped", True)
    ] * stops
    assert bool(report.gaps) == stops


@pytest.mark.parametrize(
    ("opened", "records", "broken", "gaps"),
    [
        ("mmc", [STOPPED], ["logger-stopped"], 1),
        ("notepad", [STOPPED], [], 1),
        ("mmc", [STOPPED, BOOT], [], 0),
    ],
    ids=["from Services", "by no one known", "for a restart"],
)
def test_sysmons_own_record_of_stopping(examined, log_of, opened, records, broken, gaps):
    report = examined(sysmon(log_of("windows", opened), *records), "windows")
    assert (report.broken, len(report.gaps)) == (broken, gaps)

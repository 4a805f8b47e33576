import re
from datetime import timedelta

import pytest

from deskcheck_audit.coverage import Coverage, Window
from deskcheck_audit.events import Actor, Event, Lost, Started
from deskcheck_audit.programs import program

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


def gaps(*times, whole_system=True, window=(1000, 2000)):
    """Return the gaps of a log that has a start at each time, and a loss for each None."""
    coverage = Coverage(Window(*window), whole_system=whole_system)
    for time in times:
        started = Started(time, "here", Actor(1), 1, program("x"))
        coverage.take(Lost(None, "here", "lost") if time is None else started)
    return coverage.gaps()


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ((1005, 1940), []),
        ((1006, 1940), ["it begins after setup ended"]),
        ((1005, 1939), ["it ends before collecting began"]),
        ((900, None, 999, 2000), []),
        ((900, None, 1000, 2000), ["lost (here)"]),
        ((900, 2000, None), ["lost (here)"]),
        ((900, 2001, None), []),
        ((900, 1500, 1440, 2000), []),
        ((900, 1500, 1439, 2000), ["the clock was set back (here)"]),
    ],
)
def test_the_edges_of_a_complete_log(times, expected):
    assert gaps(*times) == expected


@pytest.mark.parametrize(("time", "counts"), [(999, 0), (1000, 1), (2000, 1), (2001, 0)])
def test_the_agents_time_includes_both_of_its_ends(time, counts):
    assert Window(1000, 2000).holds(time) == counts
    assert (gaps(time, whole_system=False) == []) == counts


def test_the_grader_may_be_starting_until_setup_ends_and_for_a_minute_before_collecting():
    inside = [time for time in (1000, 1001, 1939, 1940) if Window(1000, 2000).is_well_inside(time)]
    assert inside == [1001, 1939]


def test_a_log_that_is_viewed_has_no_episode_to_span():
    assert gaps(5, window=()) == []


def test_a_log_without_one_start_was_not_recording_them():
    coverage = Coverage(Window(), whole_system=True)
    coverage.take(Event(5, "here"))
    assert coverage.gaps() == ["it shows no program being started"]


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

import io
import os
import subprocess
import sys
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest

import deskcheck
from deskcheck import Completed, MachineSpec, UsageError, limits
from deskcheck_audit import collecting, examination, places
from deskcheck_audit.advice import STRACE
from deskcheck_audit.examination import examine
from desktop import require
from unruly import spin

KEPT_AT = {
    "linux": "var/log/audit/audit.log",
    "macos": "var/log/deskcheck/eslogger.jsonl",
    "windows": "C/Windows/System32/winevt/Logs/Microsoft-Windows-Sysmon%4Operational.evtx",
}


def just_now(attempt, log_of, system, *argv, **more):
    """Write a log whose process started as the attempt began."""
    return log_of(system, *argv, start=attempt.began - timedelta(seconds=0.999), **more)


def keep(attempt, path, log):
    (attempt.root / path).parent.mkdir(parents=True, exist_ok=True)
    (attempt.root / path).write_bytes(log)


def grade_soon(attempt, **options):
    time.sleep(0.01)  # lets the clock pass the log's milliseconds
    return attempt.grade(**options)


def test_without_a_log_the_route_is_unverified_and_the_plugin_is_not_needed(finished):
    attempt = finished("linux")
    verdict = attempt.grade()
    assert (verdict.status, verdict.route) == ("passed", "unverified")
    assert attempt.grade(require_audit=True).status == "error"
    assert deskcheck.grade(attempt.episode, registry=attempt.without_audit).status == "passed"


@pytest.mark.parametrize("system", KEPT_AT)
def test_the_machines_own_log_is_collected_and_then_needed(finished, log_of, system):
    attempt = finished(system)
    keep(attempt, KEPT_AT[system], just_now(attempt, log_of, system, "editor"))
    verdict = grade_soon(attempt, require_audit=True)
    assert (verdict.status, verdict.route) == ("passed", "clean")
    assert deskcheck.grade(attempt.episode, registry=attempt.without_audit).status == "error"


@pytest.mark.parametrize(
    ("command", "on_gui", "on_open"),
    [("rm x", 0, 1), ("setup /S", 0.5, 1), ("killall eslogger", 0, 0)],
)
def test_effects_on_each_track(finished, log_of, tmp_path, command, on_gui, on_open):
    attempt, log = finished("macos"), tmp_path / "log"
    log.write_bytes(just_now(attempt, log_of, "macos", *command.split()))
    assert grade_soon(attempt, audit=log).score == on_gui
    assert attempt.grade(audit=log, track="open").score == on_open
    stored = b"".join(path.read_bytes() for path in attempt.episode.rglob("*") if path.is_file())
    assert b"USER=user" in log.read_bytes()
    assert b"USER=user" not in stored


def test_reading_a_long_log_does_not_count_against_the_limit_on_time(finished, log_of, monkeypatch):
    attempt = finished("linux")
    keep(attempt, KEPT_AT["linux"], just_now(attempt, log_of, "linux", "editor"))

    def slowly(*arguments):
        spin(0.7)
        return examine(*arguments)

    monkeypatch.setattr(limits, "TIME", limits.Limit(0.5, "seconds"))
    monkeypatch.setattr(examination, "examine", slowly)
    verdict = grade_soon(attempt)
    assert (verdict.status, verdict.route) == ("passed", "clean")


def test_the_harness_is_recorded_with_the_log(finished, log_of, tmp_path, monkeypatch):
    attempt, log = finished("linux"), tmp_path / "log"
    log.write_bytes(just_now(attempt, log_of, "linux", "rm", under=["recorder"]))
    with monkeypatch.context() as patch:
        patch.setenv("DESKCHECK_AUDIT_HARNESS", "other; recorder")
        assert grade_soon(attempt, audit=log).route == "clean"
    assert deskcheck.grade(attempt.episode, registry=attempt.registry).route == "clean"


def test_auditds_rotated_files_are_joined(finished, log_of):
    attempt = finished("linux")
    lines = just_now(attempt, log_of, "linux", "rm").splitlines(keepends=True)
    time.sleep(0.02)  # file times are coarser than the clock
    keep(attempt, KEPT_AT["linux"] + ".1", b"".join(lines[:-4]))
    keep(attempt, KEPT_AT["linux"], b"".join(lines[-4:]))
    assert attempt.grade().status == "disqualified"


def test_a_gap_is_explained(finished, log_of, tmp_path, caplog):
    attempt, log = finished("linux"), tmp_path / "log"
    log.write_bytes(log_of("linux", "rm"))
    verdict = attempt.grade(audit=log)
    assert (verdict.status, verdict.route, verdict.findings) == ("passed", "unverified", ())
    assert "it ends before collecting began" in caplog.text


def test_a_given_file_that_is_no_log_is_refused_and_an_empty_one_verifies_nothing(
    finished, tmp_path
):
    attempt, log = finished("linux"), tmp_path / "log"
    log.write_text("notes\n")
    with pytest.raises(UsageError, match="is not a log of Sysmon"):
        deskcheck.collect(attempt.episode, audit=log, registry=attempt.registry)
    log.write_text("")
    assert attempt.grade(audit=log).route == "unverified"


def test_junk_in_the_machines_log_does_not_stop_grading(finished):
    attempt = finished("macos")
    keep(attempt, KEPT_AT["macos"], b"\xff junk")
    verdict = attempt.grade()
    assert (verdict.status, verdict.route) == ("passed", "unverified")


def test_a_machines_log_that_is_over_the_limit_verifies_nothing(
    finished, log_of, monkeypatch, caplog
):
    attempt = finished("linux")
    keep(attempt, KEPT_AT["linux"], just_now(attempt, log_of, "linux", "editor"))
    monkeypatch.setattr(limits, "FOLDER_SIZE", limits.Limit(100, "bytes"))
    assert grade_soon(attempt).route == "unverified"
    assert "audit.log is over the limit of 100 bytes" in caplog.text


@pytest.mark.parametrize("status", [0, 5])
def test_a_running_windows_exports_the_channel(log_of, start, status):
    log, calls, items = log_of("windows", "x"), [], {}
    machine = SimpleNamespace(
        live=True,
        native=str,
        run=lambda argv, timeout: calls.append(argv[:3]) or Completed((), status, b"", b"denied"),
        open=lambda path: io.BytesIO(log),
        remove=calls.append,
    )
    evidence = SimpleNamespace(
        machine=machine,
        before=SimpleNamespace(facts=SimpleNamespace(now=start)),
        add=lambda name, content: items.update({name: getattr(content, "read", bytes)()}),
    )
    collecting.collect_kept(evidence, places.SYSMON)
    assert calls[0] == ["wevtutil", "epl", "Microsoft-Windows-Sysmon/Operational"]
    assert (items.get(places.LOG_ITEM), len(calls)) == ((None, 1) if status else (log, 2))


@pytest.mark.parametrize(
    ("system", "tool"), [("linux", "auditctl"), ("macos", "eslogger"), ("windows", "Sysmon64")]
)
def test_doctor_says_how_to_log_until_there_is_a_log(finished, system, tool):
    attempt = finished(system)
    machine = MachineSpec(str(attempt.root), system)
    (advice,) = deskcheck.doctor(machine=machine, registry=attempt.registry).advice
    assert tool in advice.fix
    keep(attempt, KEPT_AT[system], b"")
    assert deskcheck.doctor(machine=machine, registry=attempt.registry).advice == ()


@pytest.mark.live
@pytest.mark.parametrize(
    ("code", "broken"),
    [
        ("run(['ls'])", set()),
        ("run(['sed', '-i', 's/a/b/', 'a.ini'], cwd='app')", {"tool", "prefs"}),
        ("Thread(target=lambda: open('app/a.ini', 'a').close()).start()", {"prefs"}),
        ("run(['./uninstall'])", set()),
    ],
)
def test_real_strace(finished, tmp_path, code, broken):
    require("strace")
    attempt, log = finished("linux"), tmp_path / "log"
    keep(attempt, "home/app/a.ini", b"a")
    keep(attempt, "home/uninstall", b"#!/bin/sh\n(rm uninstall)\n")
    (attempt.home / "uninstall").chmod(0o755)
    script = f"from subprocess import run; from threading import Thread; {code}"
    subprocess.run(
        [*STRACE, "-v", "-o", log, sys.executable, "-c", script],
        cwd=attempt.home,
        env=os.environ | {"TOKEN": "hunter2"},
        check=True,
    )
    verdict = attempt.grade(audit=log)
    assert {finding.rule for finding in verdict.findings} == broken
    assert verdict.route == ("violated" if broken else "clean")
    assert b"hunter2" in log.read_bytes()
    assert not any(b"hunter2" in f.read_bytes() for f in attempt.episode.rglob("*") if f.is_file())

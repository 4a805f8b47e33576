"""Reading a log is not timed, so no text of the agent's may cost more than its length."""

import io

import pytest

from deskcheck import limits
from deskcheck_audit.events import Lost
from deskcheck_audit.formats import format_of

MANY = 100_000
REMOVAL = '1 execve("/bin/rm", ["rm"], 0x1) = 0\n'


@pytest.mark.parametrize(
    "argv",
    [
        ["wine", *["wine"] * MANY],
        ["pwsh", "stop-service " * MANY],
        ["python3", "-c", "pyautogui.write('" + "a" * 10 * MANY],
        ["/Applications/" * MANY],
    ],
    ids=["wine", "stopping", "pyautogui", "bundle"],
)
def test_a_command_that_repeats_itself_is_read_through(examined, log_of, argv):
    report = examined(log_of("macos", *argv, "/S", under=["launchd"]), "macos")
    assert report.gaps == []


@pytest.mark.parametrize(
    "line",
    [
        "a(" + ") = 1<> " * MANY + '"',
        "a(" + ") = 1 " * MANY + '"',
        "unlink(" + "<" * 5 * MANY + ") = 0",
        'unlink("' + '\\"' * 5 * MANY + ") = 0",
        "execve(" * MANY,
        'unlink("/' + "\\314\\201" * MANY + "\\314\\226" * MANY + '") = 0',
    ],
    ids=["results", "remarks", "brackets", "quotes", "execs", "accents"],
)
def test_a_forged_line_hides_nothing_after_it(examined, line):
    log = io.BytesIO(f"{REMOVAL.replace('rm', 'ls')}1 {line}\n{REMOVAL}".encode())
    assert examined(b"".join(format_of(log).scrub(log))).broken == ["tool"]


def test_a_command_too_long_to_read_is_a_gap_and_hides_no_other(examined):
    endless = REMOVAL.replace('"rm"', f'"{"a" * limits.DOCUMENT_SIZE.most}"')
    log = io.BytesIO(f"{endless}{REMOVAL}".encode())
    report = examined(b"".join(format_of(log).scrub(log)))
    assert (report.broken, report.gaps) == (["tool"], ["a line is unreadable (line 1)"])


def test_entities_in_sysmons_xml_are_not_expanded(events, log_of):
    log = b'<?xml version="1.0"?><!DOCTYPE Event [<!ENTITY e "rm">]>' + log_of("windows", "x")
    assert isinstance(events(log.replace(b"agent.py", b"&e;"))[0], Lost)


def test_an_audit_event_without_end_is_a_gap(events):
    record = f"type=EXECVE msg=audit(1783414573.076:1): a0={'41' * 4000}\n"
    (lost,) = (each for each in events(record * 2200) if isinstance(each, Lost))
    assert lost.reason == "an event is over the limit of 16 MiB"


def test_a_trace_that_leaves_too_much_unfinished_is_a_gap(examined, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", limits.Limit(1000, "bytes"))
    monkeypatch.setattr(limits, "UNPACKED_SIZE", limits.Limit(5000, "bytes"))
    calls = "".join(f"{pid} openat( <unfinished ...>\n" for pid in range(2, 40))
    report = examined(calls + REMOVAL)
    assert report.broken == ["tool"]
    assert "too many processes to follow" in report.gaps[0]

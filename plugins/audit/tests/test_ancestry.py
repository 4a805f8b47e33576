"""Attribution on logs that are given event by event, as loggers that began late leave them."""

import pytest

from deskcheck import ForbiddenRun, SoleWriters, limits
from deskcheck_audit.coverage import Window
from deskcheck_audit.events import Actor, Booted, Exited, Forked, Halted, Started, Wrote
from deskcheck_audit.examination import Terms, examine
from deskcheck_audit.formats import Format
from deskcheck_audit.programs import program

PREFS = "/etc/a.ini"
RULES = (
    ForbiddenRun(id="tool", reason="", programs=("rm",), unless_under=("uninstall",)),
    ForbiddenRun(id="shell", reason="", programs=("zsh",)),
    ForbiddenRun(id="silent", reason="", arguments=("/S",)),
    SoleWriters(id="elsewhere", reason="", paths=("/other",), programs=()),
    SoleWriters(id="lenient", reason="", paths=(PREFS,), programs=("*",)),
    SoleWriters(id="prefs", reason="", paths=(PREFS, "/é*"), programs=("editor",)),
)
EARLY, MIDWAY, LATE = -1, 100, 599


def broken(events, *, os="linux", whole_system=True):
    terms = Terms(rules=RULES, window=Window(0, 600), os=os, home="/home/ann")
    findings, _ = examine(events, Format("a", iter, whole_system=whole_system), terms)
    return [finding.rule for finding in findings]


def runs(pid, parent, command, *, at=MIDWAY, was=None, service=False, terminal=False):
    argv = command.split()
    actor = Actor(pid, parent, was and program(was), terminal=terminal)
    return Started(at, "", actor, pid, program(argv[0], argv), service)


def writes(pid, parent=None, name=None, *, path=PREFS, at=MIDWAY):
    return Wrote(at, "", Actor(pid, parent, name and program(name)), path)


def forks(pid, child):
    return Forked(MIDWAY, "", Actor(pid), child)


SYSTEMD = runs(1, 0, "/usr/lib/systemd", at=EARLY)
TERMINAL = runs(2, 1, "xterm")
DESKTOP = runs(2, 1, "openbox")
SILENTLY = [runs(4, 3, "sh script"), runs(5, 4, "setup /S")]
CASES = {
    "a clicked program that becomes a tool": (
        [DESKTOP, runs(3, 2, "stranger"), runs(3, 2, "rm")],
        ["tool"],
    ),
    "a clicked script": ([DESKTOP, runs(3, 2, "sh script"), runs(4, 3, "rm")], ["tool"]),
    "an app that starts itself again": (
        [TERMINAL, runs(3, 2, "editor"), runs(3, 2, "/proc/self/exe"), writes(3)],
        [],
    ),
    "a vfork that is logged after its child's exec": (
        [TERMINAL, runs(3, 2, "uninstall"), forks(2, 3), runs(4, 3, "rm")],
        [],
    ),
    "an orphan that the system adopted": (
        [SYSTEMD, TERMINAL, runs(3, 2, "vim"), writes(3, 1)],
        ["prefs"],
    ),
    "a pid used again under another parent": (
        [SYSTEMD, TERMINAL, runs(3, 1, "uninstall"), runs(3, 2, "rm")],
        ["tool"],
    ),
    "a pid used again after an exit": (
        [TERMINAL, runs(3, 2, "uninstall"), Exited(MIDWAY, "", 3), runs(3, 2, "rm")],
        ["tool"],
    ),
    "another program below the permitted writer": (
        [TERMINAL, runs(3, 2, "editor"), writes(4, 3, "vim")],
        ["prefs"],
    ),
    "a writer that its own record names": ([TERMINAL, runs(3, 2, "x"), writes(3, 2, "editor")], []),
    "a write before the agent's time": ([TERMINAL, writes(3, 2, "vim", at=EARLY)], []),
    "a write by a stranger": ([writes(3, 77, "vim")], ["unattributed"]),
    "an unseen helper of the uninstaller": (
        [TERMINAL, runs(3, 2, "uninstall"), runs(4, 3, "rm", was="helper")],
        [],
    ),
    "a child of init": ([runs(3, 1, "rm")], []),
    "a child of a stranger": ([runs(3, 77, "rm")], ["unattributed"]),
    "a terminal's process, beside an uninstaller": (
        [runs(3, 77, "uninstall"), runs(4, 78, "rm", terminal=True)],
        ["tool"],
    ),
    "the agent of deskcheck run": (
        [runs(2, 1, "deskcheck run", at=EARLY), runs(3, 2, "rm")],
        ["tool"],
    ),
    "a shell just before collecting": ([TERMINAL, runs(3, 2, "zsh -c ls", at=LATE)], ["shell"]),
    "a script of an app that is a service": ([runs(3, 77, "chrome", service=True), *SILENTLY], []),
    "a script of a stranger's app": ([runs(3, 77, "chrome"), *SILENTLY], ["unattributed"]),
    "a script of an app that the agent ran as root": (
        [TERMINAL, runs(3, 2, "chrome", service=True), *SILENTLY],
        ["unattributed"],
    ),
    "a child of a service in node": ([SYSTEMD, runs(2, 1, "node"), runs(3, 2, "rm")], []),
    "a child of a user's pythonw": ([SYSTEMD, runs(2, 1, "pythonw"), runs(3, 2, "rm")], ["tool"]),
    "a child of root's python": (
        [SYSTEMD, runs(2, 1, "python", service=True), runs(3, 2, "rm")],
        ["unattributed"],
    ),
    "an app's terminal pane": (
        [runs(2, 1, "code"), runs(3, 2, "zsh --init-file x")],
        ["shell"],
    ),
    "an app's script": ([runs(2, 1, "code"), runs(3, 2, "zsh script")], []),
    "a shell whose arguments are not known": ([writes(3, 77, "zsh")], ["unattributed"]),
    "the agent's signal to the logger": (
        [TERMINAL, runs(3, 2, "kill"), Halted(MIDWAY, "", Actor(3))],
        ["logger-stopped"],
    ),
    "a stop with Services still open": (
        [DESKTOP, runs(3, 2, "mmc"), runs(4, 2, "notepad"), Halted(MIDWAY, "")],
        ["logger-stopped"],
    ),
    "a stop after a restart closed Services": (
        [DESKTOP, runs(3, 2, "mmc"), Booted(MIDWAY, ""), Halted(MIDWAY, "")],
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_whose_doing_it_is(case):
    events, rules = CASES[case]
    assert broken(events) == rules


@pytest.mark.parametrize("first", ["soffice", "uninstall"])
def test_in_a_trace_of_execs_alone_any_earlier_program_may_be_the_parent(first):
    events = [runs(pid, None, name) for pid, name in enumerate([first, "ls", "rm"])]
    assert broken(events, whole_system=False) == []


def test_in_a_trace_that_has_forks_only_ancestors_excuse():
    events = [runs(1, None, "uninstall"), forks(1, 2), runs(3, None, "rm")]
    assert broken(events, whole_system=False) == ["tool"]


@pytest.mark.parametrize(("others", "rules"), [(1, ["tool"]), (2, ["unattributed"])])
def test_past_the_limit_the_longest_idle_process_is_forgotten(monkeypatch, others, rules):
    monkeypatch.setattr(limits, "RECORDS", limits.Limit(2, "records"))
    between = [runs(pid, 77, "x") for pid in range(10, 10 + others)]
    assert broken([TERMINAL, *between, runs(3, 2, "rm")]) == rules


@pytest.mark.parametrize(
    ("os", "path", "rules"),
    [
        ("macos", f"/private{PREFS}", ["prefs"]),
        ("windows", f"/private{PREFS}", []),
        ("macos", "/e\u0301".ljust(limits.PHRASE_LENGTH.most, "x"), ["prefs"]),
    ],
    ids=["a Mac's alias", "no alias elsewhere", "a decomposed accent"],
)
def test_other_spellings_of_a_path(os, path, rules):
    assert broken([TERMINAL, writes(3, 2, "vim", path=path)], os=os) == rules

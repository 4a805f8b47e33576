import io
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from deskcheck import Cap, Family, ForbiddenRun, Outcome, Registry, SoleWriters, Task, goal
from deskcheck.proofs import Process
from deskcheck.testing import Attempt
from deskcheck_audit import plugin
from deskcheck_audit.attribution import Cast
from deskcheck_audit.coverage import Window
from deskcheck_audit.examination import Terms, examine
from deskcheck_audit.formats import format_of
from deskcheck_audit.proofs import write_log

START = datetime(2026, 3, 2, 9, tzinfo=UTC)
WINDOW = Window(START.timestamp(), START.timestamp() + 600)
HOMES = {"linux": "/home/ann", "macos": "/Users/ann", "windows": r"C:\Users\Ann"}
RULES = (
    ForbiddenRun(id="shell", reason="No shell.", programs=("sh", "bash", "zsh", "cmd")),
    ForbiddenRun(id="tool", reason="No tool.", programs=("rm", "sed"), unless_under=("uninst*",)),
    ForbiddenRun(id="silent", reason="No switch.", arguments=("/S", "--load=?*"), effect=Cap(0.5)),
    SoleWriters(id="prefs", reason="Hands off.", paths=("~/app/*.ini",), programs=("editor",)),
)


@pytest.fixture
def events():
    def read(log):
        stream = io.BytesIO(log.encode() if isinstance(log, str) else log)
        return list(format_of(stream).read(stream))

    return read


@pytest.fixture
def examined():
    """Hold a log to the rules. `broken` lists the rule of each finding."""

    def run(log, os="linux", *, rules=RULES, window=WINDOW, **cast):
        stream = io.BytesIO(log.encode() if isinstance(log, str) else log)
        kind = format_of(stream)
        terms = Terms(rules=rules, window=window, os=os, home=HOMES[os], cast=Cast(**cast))
        findings, gaps = examine(kind.read(stream), kind, terms)
        broken = sorted({finding.rule for finding in findings})
        return SimpleNamespace(broken=broken, findings=findings, gaps=gaps)

    return run


@pytest.fixture
def log_of():
    def write(os, *argv, under=(), writes=(), start=START):
        return write_log(os, [Process(argv, tuple(under), tuple(writes))], start)

    return write


@pytest.fixture
def finished(tmp_path):
    """Set up a task that has the rules, and do it."""
    task = Task(
        id="toy/touch",
        title="Make a file",
        difficulty=1,
        footing="live",
        platforms=("linux", "macos", "windows"),
        values=int,
        draw=lambda dice: 0,
        instruction="Make ~/done.",
        collect=lambda evidence: evidence.file("~/done"),
        criteria=[goal("made", 100, "made", lambda c: Outcome(c.after.exists("~/done"), "", ""))],
        rules=RULES,
    )
    toy = Family([task])

    def make(os):
        attempt = Attempt(
            task.id,
            tmp_path,
            os=os,
            registry=Registry({"toy": toy, "audit": plugin}, installed=False),
        )
        attempt.without_audit = Registry({"toy": toy}, installed=False)
        attempt.began = datetime.now(UTC)
        (attempt.home / "done").touch()
        return attempt

    return make


@pytest.fixture
def start():
    return START

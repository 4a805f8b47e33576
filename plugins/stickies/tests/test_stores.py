import json
import sqlite3
import time
from contextlib import closing

import pytest

import deskcheck
from deskcheck import Completed, Unavailable, UsageError
from deskcheck.testing import Attempt
from sticky_notes import PLUM, STICKIES, sql, sticky, sticky_note

TASK = "stickies/site-answers"
SECRET = "The safe is behind the painting"


def contents(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.fixture
def home(tmp_path):
    return tmp_path / "machine/home"


def own_note(home, os):
    """Give the machine a person's note: on Windows, one that is only in the log."""
    if os == "macos":
        sticky(home, SECRET)
        return
    (home / PLUM).parent.mkdir(parents=True)
    with closing(sqlite3.connect(home / PLUM, isolation_level=None)) as database:
        database.executescript(f"""
            PRAGMA journal_mode = WAL;
            CREATE TABLE User (Id); INSERT INTO User VALUES ('local user');
            CREATE TABLE Note (Id PRIMARY KEY, Text, Theme, IsOpen, ParentId, RemoteId, Novelty);
            INSERT INTO Note (Id, Text) VALUES ('mine', '{SECRET}');
        """)
        files = contents(home)
    for path, content in files.items():
        path.write_bytes(content)


@pytest.mark.parametrize("os", ["macos", "windows"])
def test_a_persons_notes_are_refused_or_put_back(tmp_path, home, os):
    own_note(home, os)
    mine = contents(home)
    with pytest.raises(UsageError, match="already holds 1 note"):
        Attempt(TASK, tmp_path, os=os)
    assert contents(home) == mine

    attempt = Attempt(TASK, tmp_path, os=os, force=True)
    assert not any(SECRET.encode() in content for content in contents(home).values())
    (sticky if os == "macos" else sticky_note)(home, "The agent's")
    deskcheck.reset(attempt.episode)
    assert contents(home) == mine


def test_seeding_keeps_the_apps_own_schema_and_user(tmp_path, home):
    own_note(home, "windows")
    Attempt("stickies/triage-board", tmp_path, force=True)
    assert sql(home, "SELECT ParentId, Novelty, count(*) FROM Note") == [("local user", None, 14)]


def test_a_board_that_syncs_is_refused_even_by_force(tmp_path, home):
    own_note(home, "windows")
    sql(home, "UPDATE Note SET RemoteId = 'AAMk'")
    with pytest.raises(UsageError, match="sign out"):
        Attempt(TASK, tmp_path, os="windows", force=True)


def test_view_reads_a_seeded_store_of_either_kind(tmp_path):
    mac = Attempt("stickies/arrange-grid", tmp_path / "mac").home / STICKIES
    titles = {note["text"].split("\n")[0] for note in deskcheck.view(mac, "/notes")}
    assert titles == {"Today", "Waiting on", "Ideas", "Numbers"}
    assert len(deskcheck.view(mac / ".SavedStickiesState", "/notes")) == 4
    pc = Attempt("stickies/triage-board", tmp_path / "pc").home / PLUM
    assert (
        sorted(note["open"] for note in deskcheck.view(pc, "/notes")) == [False] * 4 + [True] * 10
    )


class App:
    """Answers the commands of a live machine on which the notes app is running."""

    def __init__(self):
        self.running, self.obeys, self.quits = True, True, 0

    def run(self, argv, **_):
        if argv[0] in {"id", "stat"}:
            return Completed(tuple(argv), 0, b"501\n", b"")
        if "NSScreen" in argv[-1]:
            return Completed(tuple(argv), 0, b"1080\n", b"")
        if argv[0] in {"osascript", "taskkill"}:
            self.quits += 1
            self.running = not self.obeys
        listing = b'"Microsoft.Notes.exe","4120"' if self.running else b"INFO: No tasks"
        return Completed(tuple(argv), int(argv[0] == "pgrep" and not self.running), listing, b"")


@pytest.fixture
def app(monkeypatch):
    app, folder = App(), "deskcheck._machines.folder.FolderMachine"
    monkeypatch.setattr(f"{folder}.live", True)
    monkeypatch.setattr(f"{folder}.run", staticmethod(app.run))
    monkeypatch.setattr(time, "sleep", lambda _: None)
    return app


@pytest.mark.parametrize(("os", "quits"), [("macos", [1, 2, 3]), ("windows", [1, 1, 2])])
def test_the_app_is_quit_before_its_store_is_touched(tmp_path, home, app, os, quits):
    home.mkdir(parents=True)
    attempt = Attempt(TASK, tmp_path, os=os)
    counts = [app.quits]
    for step in (attempt.grade, lambda: deskcheck.reset(attempt.episode)):
        app.running = True
        step()
        counts.append(app.quits)
    assert counts == quits


@pytest.mark.parametrize("os", ["macos", "windows"])
def test_setup_stops_if_the_app_will_not_quit(tmp_path, home, app, os):
    home.mkdir(parents=True)
    app.obeys = False
    with pytest.raises(Unavailable, match="would not quit"):
        Attempt(TASK, tmp_path, os=os)
    assert contents(home) == {}


def test_a_dialog_left_open_does_not_turn_a_zero_into_an_error(tmp_path, home, app):
    home.mkdir(parents=True)
    attempt = Attempt(TASK, tmp_path, os="macos")
    app.running, app.obeys = True, False
    assert attempt.grade().status == "failed"


def test_a_live_macs_display_is_measured(tmp_path, home, app):
    home.mkdir(parents=True)
    attempt = Attempt("stickies/arrange-grid", tmp_path)
    frames = json.dumps(deskcheck.view(attempt.home / STICKIES, "/notes"))
    assert '"y": 820.0' in frames
    assert "Today: (40, 100), 220 x 160" in attempt.grade().criteria[0].observed

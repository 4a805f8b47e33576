"""What a collector records, as a judge then reads it."""

import os
import sqlite3
import sys
from contextlib import closing
from functools import partial

import pytest

import deskcheck
import toy
from deskcheck import (
    Absent,
    GraderError,
    Malformed,
    OverLimit,
    UiAction,
    UiNode,
    UiQuery,
    Unavailable,
    limits,
)
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.recordings import Recording, Reply, Screen

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a Linux disk")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "machine/home").mkdir(parents=True)
    return tmp_path / "machine/home"


@pytest.fixture
def snapshot(tmp_path, home, monkeypatch):
    """Collect from the folder, and return the end state as a judge is given it."""
    monkeypatch.setenv("DESKCHECK_DEBUG", "1")

    def take(collect, os="linux", recording=None):
        states = []
        keep = deskcheck.goal(
            "g", 100, "", lambda c: states.append(c.after) or deskcheck.Outcome(0, "", "")
        )
        registry = toy.registry(setup=None, collect=collect, criteria=[keep])
        (recording or Recording()).save(tmp_path / "recordings", "after")
        spec = deskcheck.MachineSpec(str(home.parent), os, recordings=str(tmp_path / "recordings"))
        deskcheck.setup("toy/answer", spec, tmp_path / "episode", registry=registry)
        take.verdict = deskcheck.collect_and_grade(tmp_path / "episode", registry=registry)
        assert take.verdict.error is None
        return states[-1]

    return take


def write(home, *names):
    for name in names:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text("text")


def test_a_tree_knows_what_it_lacks_from_what_it_did_not_look_for(home, snapshot):
    write(home, "v/a.md", "v/B.MD", "v/c.txt", "v/.git/d.md", "v/1/e.md", "v/1/2/f.md")
    state = snapshot(lambda e: e.tree("~/v", include=["*.md"], exclude=[".*"], depth=2))
    assert state.files("~/v") == ["~/v/1/e.md", "~/v/B.MD", "~/v/a.md"]
    with pytest.raises(Absent):
        state.data("~/v/gone.md")
    for unsought in ("~/v/c.txt", "~/v/.git/d.md", "~/v/1/2/f.md"):
        with pytest.raises(GraderError, match="did not collect"):
            state.exists(unsought)


def test_a_tree_that_is_missing_or_a_file_is_empty(home, snapshot):
    write(home, "file")
    state = snapshot(lambda e: (e.tree("~/gone"), e.tree("~/file")))
    assert state.entries("~/gone") == state.entries("~/file") == {}
    assert not state.exists("~/gone/a")


@pytest.mark.parametrize(("os", "found"), [("linux", False), ("macos", True), ("windows", True)])
def test_names_match_as_on_the_machines_system(home, snapshot, os, found):
    write(home, "v/Cafe\u0301.md")
    state = snapshot(lambda e: e.tree("~/v"), os)
    assert state.exists("~/v/Caf\xe9.md")
    assert state.exists("~/v/CAF\xc9.md") == found


@linux_only
def test_links_pipes_and_odd_names_are_recorded_and_never_followed(tmp_path, home, snapshot):
    write(tmp_path, "secret/key")
    (home / "link").symlink_to(tmp_path / "secret/key")
    (home / "folder").symlink_to(tmp_path / "secret")
    (home / os.fsdecode(b"\xff")).touch()
    os.mkfifo(home / "pipe")
    state = snapshot(lambda e: (e.tree("~"), e.file("~/folder/key")))
    for path in ("~/link", "~/pipe"):
        with pytest.raises(Malformed, match="not a file"):
            state.data(path)
    assert state.files("~") == ["~/\\udcff"]


def test_what_is_over_a_limit_fails_and_is_not_stored(home, snapshot, monkeypatch):
    monkeypatch.setattr(limits, "FILE_SIZE", limits.Limit(3, "bytes"))
    monkeypatch.setattr(limits, "FILE_COUNT", limits.Limit(2, "entries"))
    write(home, "big", "v/a", "v/b", "v/c")
    state = snapshot(lambda e: (e.file("~/big"), e.tree("~/v")))
    with pytest.raises(OverLimit):
        state.data("~/big")
    with pytest.raises(OverLimit):
        state.files("~/v")


def test_folders_nested_too_deeply_fail(home, snapshot):
    write(home, "fine/" + "a/" * 64 + "file", "deep/" + "a/" * 65 + "file")
    state = snapshot(lambda e: (e.tree("~/fine"), e.tree("~/deep")))
    assert len(state.files("~/fine")) == 1
    with pytest.raises(OverLimit, match="64 levels"):
        state.files("~/deep")


@pytest.mark.parametrize("path", ["~/" + "a" * 300, "~/why?", "~/a|b/c"], ids=["long", "?", "|"])
def test_a_name_that_the_disk_cannot_hold_is_absent(home, snapshot, path):
    assert not snapshot(lambda e: e.file(path)).exists(path)


def test_what_could_not_be_read_is_not_taken_for_absent(home, snapshot, monkeypatch):
    def refusing(method):
        def call(machine, path):
            if "locked" in path:
                raise Unavailable("no permission")
            return method(machine, path)

        return call

    for name in ("names", "open"):
        monkeypatch.setattr(FolderMachine, name, refusing(getattr(FolderMachine, name)))
    write(home, "locked.txt", "v/locked/a", "v/open")
    state = snapshot(lambda e: (e.file("~/locked.txt"), e.tree("~/v")))
    assert state.data("~/v/open") == b"text"
    asks = [(state.data, "~/locked.txt"), (state.files, "~/v"), (state.exists, "~/v/locked/a")]
    for ask, path in [*asks, (state.digest, "~/locked.txt")]:
        with pytest.raises(Unavailable, match="no permission"):
            ask(path)


def test_a_model_of_several_files_is_made_once(home, snapshot):
    write(home, "v/a", "v/b")
    state = snapshot(lambda e: e.tree("~/v"))

    def joined(state):
        return [state.data(path) for path in state.files("~/v")]

    assert state.shared(joined) == [b"text", b"text"]
    assert state.shared(joined) is state.shared(joined)


def test_an_edit_that_is_only_in_the_wal_is_seen(home, snapshot):
    with closing(sqlite3.connect(home / "db", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE t(x); INSERT INTO t VALUES(7)"
        )
        state = snapshot(lambda e: e.sqlite("~/db"))
        assert (home / "db-wal").stat().st_size > 0
    assert state.sqlite("~/db", lambda db: db.execute("SELECT x FROM t").fetchall()) == [(7,)]


def test_a_file_is_parsed_once(home, snapshot):
    write(home, "a")
    state, calls = snapshot(lambda e: e.file("~/a")), []
    for _ in range(2):
        state.read("~/a", calls.append)
    assert calls == [b"text"]


def test_a_folder_replays_commands_and_screens_in_order(snapshot):
    press = UiAction("press", UiQuery(id="memory"))
    recording = Recording(
        facts={"locale": "de_DE"},
        commands=[Reply(("ls",), stdout="first"), Reply(("ls",), 1, "second")],
        ui={"Calc": [Screen(UiNode(role="closed")), Screen(UiNode(role="open"), press)]},
    )

    def collect(evidence):
        for name, argv in (("1", ["ls"]), ("2", ["ls"]), ("3", ["pwd"])):
            evidence.command(name, argv)
        evidence.ui("closed", "Calc")
        for name in ("open", "again"):
            with evidence.attempt(name):
                evidence.machine.ui_act("Calc", press)
                evidence.ui(name, "Calc")

    state = snapshot(collect, recording=recording)
    assert [state.command(name).stdout for name in "12"] == [b"first", b"second"]
    assert [state.ui(name).role for name in ("closed", "open")] == ["closed", "open"]
    assert (state.facts.locale, snapshot.verdict.replay) == ("de_DE", True)
    with pytest.raises(Unavailable, match="no recording has it"):
        state.command("3")
    with pytest.raises(Unavailable, match="the recording goes on to nothing"):
        state.ui("again")


@pytest.mark.parametrize(("linked_at_start", "status"), [(True, "passed"), (False, "failed")])
@pytest.mark.parametrize("take", [lambda e: e.file("~/out/a"), lambda e: e.tree("~/out")])
def test_a_link_to_a_folder_is_followed_only_if_it_was_there_before(
    tmp_path, home, take, linked_at_start, status
):
    (tmp_path / "elsewhere").mkdir()
    link = partial((home / "out").symlink_to, tmp_path / "elsewhere")
    if linked_at_start:
        link()
    criteria = [deskcheck.goal("g", 100, "", toy.holds("~/out/a", "text"))]
    registry = toy.registry(setup=None, collect=take, criteria=criteria)
    machine = deskcheck.MachineSpec("local", home=str(home))
    deskcheck.setup("toy/answer", machine, tmp_path / "episode", unconfined=True, registry=registry)
    write(tmp_path, "elsewhere/a")
    if not linked_at_start:
        link()
    assert deskcheck.collect_and_grade(tmp_path / "episode", registry=registry).status == status
    assert any((tmp_path / "episode").glob("evidence/*")) == linked_at_start

"""Reset ends the programs that setup started, and no other, and clears their locks."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

import deskcheck
import toy
from deskcheck import Launch, MachineSpec, UsageError
from deskcheck._machines import processes
from desktop import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the programs are Linux's")

WAIT = "echo $$ > ~/pid.new; mv ~/pid.new ~/pid; while sleep 0.05; do :; done"
LOCK = ".~lock.answer.txt#"


class Local:
    def __init__(self, folder):
        self.home, self.episode, self.seen = folder / "home", folder / "episode", []
        self.home.mkdir()

    def setup(self, *command, force=False, **changes):
        launch = [Launch("App", command)] if command else []
        self.registry = toy.registry(launch=launch, **changes)
        machine = MachineSpec("local", home=str(self.home))
        options = {"open_apps": True, "unconfined": True, "force": force, "registry": self.registry}
        deskcheck.setup(toy.TASK.id, machine, self.episode, **options)

    def reset(self):
        return deskcheck.reset(self.episode, registry=self.registry)

    def program(self):
        wait_for((self.home / "pid").exists)
        self.seen.append(psutil.Process(int((self.home / "pid").read_text())))
        (self.home / "pid").unlink()
        return self.seen[-1]

    def users_own(self):
        subprocess.run(["sh", "-c", 'sh -c "$0" &', WAIT], env={"HOME": self.home}, check=True)
        return self.program()

    def rewrite_journal(self, change):
        path = self.episode / "undo.json"
        path.write_text(json.dumps(change(json.loads(path.read_text()))))


@pytest.fixture
def local(tmp_path, monkeypatch):
    monkeypatch.setenv("DISPLAY", "unused")
    yield (machine := Local(tmp_path))
    for process in machine.seen:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def runs(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    "script",
    [
        'exec sh -c "$0"',
        'setsid sh -c "$0" &',
        'exec env -i HOME="$HOME" sh -c "$0"',
        'env -i HOME="$HOME" sh -c "$0"; true',
        "trap '' TERM; exec sh -c \"$0\"",
    ],
    ids=["plain", "daemon", "new environment", "child with a new environment", "stubborn"],
)
def test_an_app_is_ended_and_the_users_own_instance_is_not(local, script, monkeypatch):
    monkeypatch.setattr(processes, "_GRACE_SECONDS", 0.5)
    own = local.users_own()
    local.setup("sh", "-c", script, WAIT)
    app = local.program()
    local.reset()
    assert (runs(app), runs(own)) == (False, True)


def test_an_app_ends_before_the_files_are_put_back(local):
    (local.home / "answer.txt").write_text("mine")
    local.setup("sh", "-c", f"trap 'echo late > ~/answer.txt; exit' TERM; {WAIT}", force=True)
    local.program()
    (copy,) = local.reset().set_aside
    assert (local.home / "answer.txt").read_text() == "mine"
    assert (local.episode / copy).read_text() == "late\n"


def test_a_server_is_ended_when_setup_fails(local):
    def serve_and_fail(stage):
        stage.machine.start(["sh", "-c", WAIT])
        local.program()
        raise UsageError("no")

    with pytest.raises(UsageError):
        local.setup(setup=serve_and_fail)
    assert not runs(local.seen[0])


def test_a_process_that_got_the_same_id_later_is_left_alone(local):
    local.setup("true")
    own = local.users_own()
    local.rewrite_journal(
        lambda was: was | {"started": [f"{own.pid} at {own.create_time() - 1:.2f}"]}
    )
    local.reset()
    assert runs(own)


def test_a_journal_that_lists_no_programs_is_reset(local):
    local.setup()
    local.rewrite_journal(lambda was: {key: was[key] for key in was.keys() - {"started"}})
    assert local.reset().restored == (toy.ANSWER, toy.KEEP)


@pytest.mark.parametrize("name", [LOCK, "~$answer.txt"])
def test_a_lock_on_a_fixture_goes_with_it(local, name):
    local.setup()
    (local.home / name).write_text("ann")
    assert local.reset().set_aside == ()
    assert list(local.home.iterdir()) == []


def test_an_older_lock_and_other_files_stay(local):
    (local.home / LOCK).write_text("ann")
    os.utime(local.home / LOCK, (0, 0))
    local.setup()
    (local.home / ".~lock.mine.odt#").write_text("ann")
    (local.home / "~$answer.txt").write_text("too long for a lock" * 100)
    local.reset()
    assert len(list(local.home.iterdir())) == 3

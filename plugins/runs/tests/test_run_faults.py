"""`run` is killed, finds the disk full, or meets another `run`."""

import errno
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import pytest

from deskcheck import DeskcheckError, MachineSpec, UsageError
from deskcheck_runs import Agent, Settings, report, run
from deskcheck_runs.running import attempt
from desktop import can_confine, wait_for

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="needs fork, and a POSIX shell"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

TASK = {
    "instruction": "Write new.",
    "start": {"note": {"text": "old"}},
    "checks": [{"kind": "lines_present", "file": "note", "lines": ["new"]}],
}
SOLVE = 'echo new > "$DESKCHECK_HOME/note"'
CHANGES = {"open", "os.rename", "os.remove", "os.rmdir", "os.mkdir"}
FINISHED, REPORTED, CRASHED = range(3)


class World:
    """A machine with a file of the user's own where the task's goes."""

    def __init__(self, folder, *, unconfined=False):
        self.unconfined = unconfined or not can_confine()
        self.folder, self.home, self.out = folder, folder / "machine/home", folder / "out"
        self.home.mkdir(parents=True)
        (folder / "tmp").mkdir()
        (self.home / "note").write_text("mine")
        (folder / "task.json").write_text(json.dumps(TASK))

    def run(self, agent=SOLVE, name="a", repeats=1):
        machines = [MachineSpec(str(self.home.parent))]
        settings = Settings(
            repeats=repeats,
            machines=machines,
            force=True,
            shared=[self.folder],
            unconfined=self.unconfined,
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tempfile, "tempdir", str(self.folder / "tmp"))
            return list(
                run([str(self.folder / "task.json")], [Agent(agent, name)], self.out, settings)
            )

    def start(self, agent=SOLVE, repeats=1):
        options = ["--agent", agent, "--name", "a", "--machine", self.home.parent, "--force"]
        options += ["--out", self.out, "--share", self.folder, *["--unconfined"] * self.unconfined]
        return subprocess.Popen(
            [sys.executable, "-m", "deskcheck", "run", "task.json", "-k", str(repeats), *options],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder / "tmp")},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )

    def is_as_it_was(self):
        files = {path.name: path.read_text() for path in self.home.iterdir()}
        return files == {"note": "mine"} and not any((self.folder / "tmp").iterdir())


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)


@pytest.fixture
def open_world(tmp_path):
    return World(tmp_path, unconfined=True)


def outcomes(verdicts):
    """Return each status, less the attempts that were cut off."""
    return [each.status for each in verdicts if each.error != attempt.INTERRUPTED]


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def run_out_of_space():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def struck(world, fault, point):
    """Run in a child, with a fault at its nth change to a file and at all later ones."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    count, status = itertools.count(), CRASHED

    def hook(event, arguments):
        if event not in CHANGES or not str(arguments[0]).startswith(str(world.folder)):
            return
        writes = event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
        needs_space = event in {"open", "os.mkdir"} and not Path(arguments[0]).exists()
        if writes and (fault is die or needs_space) and next(count) >= point:
            fault()

    try:
        sys.addaudithook(hook)
        world.run()
        status = FINISHED
    except DeskcheckError as error:
        status = REPORTED if "No space left" in str(error) else CRASHED
        traceback.print_exc()
    finally:
        os._exit(status)


@pytest.mark.parametrize("stride", [5, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("fault", [die, run_out_of_space])
def test_a_fault_at_any_change_to_a_file_is_made_good_by_the_next_run(tmp_path, fault, stride):
    World(tmp_path / "warm").run()
    for point in itertools.count(0, stride):
        world = World(tmp_path / str(point))
        ending = struck(world, fault, point)
        assert ending != CRASHED, point
        if any(world.out.rglob("manifest.json")):
            assert {row.status for row in report([world.out]).verdicts} <= {"passed", "error"}
        assert outcomes(world.run()) == ["passed"], point
        assert world.is_as_it_was(), point
        if ending == FINISHED:
            break
    assert point > 10


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 30))]
)
def test_a_run_that_is_killed_at_a_random_moment_resumes(world, seed):
    with world.start(repeats=3) as killed:
        wait_for(world.out.exists)
        time.sleep(random.Random(seed).uniform(0, 0.3))
        killed.kill()
    assert outcomes(world.run(repeats=3)) == ["passed"] * 3
    assert world.is_as_it_was()


def held(world, first):
    """Return an agent that does `first` on its first start, and nothing on any other."""
    return f"mkdir {world.folder}/started || exit; {first}"


@pytest.mark.parametrize("unconfined", [False, True])
def test_the_agent_of_a_killed_run_is_ended_before_it_can_do_the_next_ones_work(
    tmp_path, unconfined
):
    world = World(tmp_path, unconfined=unconfined)
    endless = (
        f"trap 'sleep 0.5; {SOLVE}; exit' TERM; touch ready; while {SOLVE}; do sleep 0.01; done"
    )
    with world.start(agent := held(world, endless)) as killed:
        wait_for((world.folder / "ready").exists)
        killed.kill()
    assert outcomes(world.run(agent)) == ["failed"]
    assert world.is_as_it_was()


def escaping(world):
    """Return a command that leaves the agent's process group, and ends once `go` exists."""
    wait = f"touch {world.folder}/ready; until [ -e {world.folder}/go ]; do sleep 0.05; done"
    code = f"import os; os.setsid(); os.system('{wait}')"
    return (
        f'{sys.executable} -IS -c "{code}" & until [ -e {world.folder}/ready ]; do sleep 0.05; done'
    )


def test_a_process_that_escapes_a_killed_run_stops_the_next_until_it_is_gone(
    open_world, monkeypatch
):
    world = open_world
    agent = held(world, f"{escaping(world)}; wait")
    try:
        with world.start(agent) as killed:
            wait_for((world.folder / "ready").exists)
            killed.kill()
        with monkeypatch.context() as patch:
            patch.setattr(attempt, "GRACE_SECONDS", 0)
            with pytest.raises(UsageError, match="is still running: end what has"):
                world.run(agent)
    finally:
        (world.folder / "go").touch()
    assert outcomes(world.run(agent)) == ["failed"]
    assert world.is_as_it_was()


def test_a_process_that_escapes_its_agent_is_announced(open_world, caplog, monkeypatch):
    world = open_world
    monkeypatch.setattr(attempt, "_DYING_SECONDS", 0)
    try:
        world.run(escaping(world))
    finally:
        (world.folder / "go").touch()
    assert "left a process that could not be ended" in caplog.text


def test_a_run_of_another_agent_resets_what_a_killed_one_left(world):
    with world.start("touch ready; sleep 600") as killed:
        wait_for((world.folder / "ready").exists)
        killed.kill()
    assert outcomes(world.run(name="other")) == ["passed"]
    assert world.is_as_it_was()


def test_of_two_runs_that_start_together_one_does_the_work(world):
    agent = f"echo >> starts; until [ -e go ]; do sleep 0.05; done; {SOLVE}"
    with world.start(agent) as first, world.start(agent) as second:
        try:
            refused = wait_for(lambda: next((p for p in (first, second) if p.poll()), None))
        finally:
            (world.folder / "go").touch()
        assert "another run is using" in refused.stderr.read()
        assert sorted([first.wait(), second.wait()]) == [0, 2]
    assert (world.folder / "starts").read_text() == "\n"
    assert world.is_as_it_was()


def test_an_agent_that_swaps_its_output_for_a_pipe_is_still_graded(open_world):
    world = open_world
    swap = f'for out in {world.folder}/tmp/*/out; do rm "$out" && mkfifo "$out"; done'
    assert outcomes(world.run(f"{swap} && {SOLVE}")) == ["passed"]

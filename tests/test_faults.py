"""Commands are killed, or find the disk full, at each point where they touch a file."""

import errno
import itertools
import os
import sys

import pytest

import deskcheck
import toy
from deskcheck import DeskcheckError, UsageError

pytestmark = [
    pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

CHANGES = {"open", "os.rename", "os.remove", "os.rmdir", "os.mkdir", "os.chmod", "os.utime"}
REGISTRY = toy.registry()
FINISHED, KILLED, REPORTED, CRASHED = range(4)


def die():
    os._exit(KILLED)


def run_out_of_space():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def struck(command, fault, point, folder):
    """Run a command in a child, with a fault at its nth change to a file and at all later ones."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    count, status = itertools.count(), CRASHED

    def hook(event, arguments):
        if event not in CHANGES or not str(arguments[0]).startswith(str(folder)):
            return
        writes = event != "open" or arguments[2] & (os.O_WRONLY | os.O_RDWR)
        needs_space = event == "open" or (event == "os.mkdir" and not os.path.exists(arguments[0]))  # noqa: PTH110
        if writes and (fault is die or needs_space) and next(count) >= point:
            fault()

    try:
        sys.addaudithook(hook)
        command()
        status = FINISHED
    except DeskcheckError:
        status = REPORTED
    finally:
        os._exit(status)


class World:
    def __init__(self, folder):
        self.home, self.episode = folder / "machine/home", folder / "episode"
        self.home.mkdir(parents=True)
        for name in ("answer.txt", "keep.txt"):
            (self.home / name).write_text(f"my own {name}")
        self.original = self.files()

    def files(self):
        return {path.name: path.read_text() for path in self.home.iterdir()}

    def setup(self):
        deskcheck.setup("toy/answer", self.home.parent, self.episode, force=True, registry=REGISTRY)

    def collect(self):
        (self.home / "answer.txt").write_text("42")
        deskcheck.collect(self.episode, force=True, registry=REGISTRY)

    def reset(self):
        deskcheck.reset(self.episode, registry=REGISTRY)

    def status(self):
        try:
            return deskcheck.grade(self.episode, registry=REGISTRY).status
        except UsageError:
            return "no episode"


@pytest.mark.parametrize("fault", [die, run_out_of_space])
@pytest.mark.parametrize("step", ["setup", "collect", "reset"])
def test_no_file_is_lost_and_the_next_command_recovers(tmp_path, step, fault):
    steps = ["setup", "collect", "reset"]
    for point in itertools.count():
        world = World(tmp_path / str(point))
        for earlier in steps[: steps.index(step)]:
            getattr(world, earlier)()
        watched = world.episode if step == "collect" else tmp_path
        ending = struck(getattr(world, step), fault, point, watched)
        assert ending != CRASHED, point

        # Half an episode is never taken for a whole one.
        allowed = {"setup": {"no episode", "error"}, "collect": {"error", "passed"}}
        assert world.status() in allowed.get(step, {"passed"}), point
        if step == "collect":
            world.collect()
            assert world.status() == "passed", point
        if world.status() == "no episode":
            world.setup()
        world.reset()
        assert world.files() == world.original, point
        if ending == FINISHED:
            break
    assert point > 2

import os
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

import deskcheck
import toy
from deskcheck import GraderError, Launch, MachineSpec, Parameter, UsageError
from deskcheck._episodes.episode import Episode


@pytest.fixture
def home(tmp_path):
    (tmp_path / "machine/home").mkdir(parents=True)
    return tmp_path / "machine/home"


def set_up(home, name="episode", force=False, parameters=None, **changes):
    registry, episode = toy.registry(**changes), home.parent.parent / name
    deskcheck.setup(
        "toy/answer", home.parent, episode, force=force, parameters=parameters, registry=registry
    )
    return lambda: deskcheck.reset(episode, registry=registry)


def state(folder):
    def described(path):
        if path.is_symlink():
            return path.readlink()
        status = path.stat()
        return status.st_mode, path.is_file() and (path.read_bytes(), status.st_mtime_ns)

    return {path.relative_to(folder): described(path) for path in folder.rglob("*")}


def test_a_refused_setup_leaves_no_trace(home):
    (home / "keep.txt").write_text("mine")  # the second fixture, so the first is rolled back
    before = state(home.parent.parent)
    with pytest.raises(UsageError, match=r"~/keep.txt is already there.*--force"):
        set_up(home)
    assert state(home.parent.parent) == before


def test_reset_puts_back_what_force_replaced(home):
    (home / "answer.txt").write_bytes(b"\x00mine")
    (home / "answer.txt").chmod(0o600)
    (home / "keep.txt").symlink_to("answer.txt")
    before = state(home)
    reset = set_up(home, force=True)
    assert (home / "answer.txt").read_text() == "?"
    assert reset().restored == ("~/answer.txt", "~/keep.txt")
    assert state(home) == before


def test_a_claimed_folder_comes_back_whole(home):
    (home / "vault/empty").mkdir(parents=True)
    (home / "vault/note.md").write_text("mine")
    before = state(home)

    def prepare(stage):
        stage.claim("~/vault")
        stage.write("~/vault/deep/fixture.md", "ours")

    with pytest.raises(UsageError):
        set_up(home, setup=prepare)
    reset = set_up(home, force=True, setup=prepare)
    assert [path.name for path in (home / "vault").iterdir()] == ["deep"]
    assert reset().set_aside == ()
    assert state(home) == before


def test_extended_attributes_come_back(home):
    (home / "answer.txt").write_text("mine")
    try:
        os.setxattr(home / "answer.txt", "user.tag", b"red")
    except (AttributeError, OSError):
        pytest.skip("needs a disk with Linux extended attributes")
    set_up(home, force=True)()
    assert os.getxattr(home / "answer.txt", "user.tag") == b"red"


def test_reset_removes_the_folders_that_setup_made_unless_they_hold_more(home):
    reset = set_up(home, setup=lambda stage: stage.write("~/a/b/c.txt", "x"))
    (home / "a/later.txt").touch()
    reset()
    assert list(state(home)) == [Path("a"), Path("a/later.txt")]


def test_reset_keeps_a_copy_of_work_that_was_never_collected(home):
    reset = set_up(home)
    (home / "answer.txt").write_text("an evening's work")
    assert [Path(copy).read_text() for copy in reset().set_aside] == ["an evening's work"]


def test_a_second_reset_touches_nothing(home):
    reset = set_up(home)
    reset()
    (home / "answer.txt").write_text("new")
    assert reset().restored == ()
    assert (home / "answer.txt").read_text() == "new"


def test_reset_removes_nothing_if_its_copy_is_damaged(home):
    (home / "keep.txt").write_text("mine")
    reset = set_up(home, force=True)
    next((home.parent.parent / "episode/kept").iterdir()).write_text("rot")
    with pytest.raises(GraderError, match="was changed"):
        reset()
    assert (home / "keep.txt").exists()


def test_reset_waits_for_a_disk_that_is_not_mounted(home):
    (home / "keep.txt").write_text("mine")
    reset = set_up(home, force=True)
    away = shutil.move(home.parent, home.parent.with_name("away"))
    with pytest.raises(GraderError, match="no home folder"):
        reset()
    shutil.move(away, home.parent)
    reset()
    assert (home / "keep.txt").read_text() == "mine"


def test_an_untouched_fixture_is_not_in_the_way(home):
    set_up(home, "first")
    set_up(home, "second")()
    assert (home / "answer.txt").read_text() == "?"


def test_a_crashed_setup_undoes_what_it_did_behind_an_api(home):
    pages = []

    def prepare(stage):
        for page in ("a", "b"):
            pages.append(page)
            stage.on_reset({"page": page})
        raise RuntimeError("halfway")

    with pytest.raises(GraderError, match="halfway"):
        set_up(home, setup=prepare, undo=lambda machine, instance, data: pages.remove(data["page"]))
    assert pages == []


def test_a_reset_that_fails_can_be_run_again(home):
    failures = [deskcheck.Unavailable("offline")]

    def undo(machine, instance, data):
        if failures:
            raise failures.pop()

    reset = set_up(home, setup=lambda s: (s.write("~/a", "x"), s.on_reset(1)), undo=undo)
    with pytest.raises(GraderError, match="offline"):
        reset()
    assert reset().restored == ("~/a",)


def test_what_setup_learns_reaches_the_instruction_and_the_judge(tmp_path):
    def prepare(stage):
        stage.remember("page", 7)
        stage.tell("It is page 7.")

    recalled = deskcheck.goal(
        "g", 100, "", lambda c: deskcheck.Outcome(0, str(c.recall("page", int)), "")
    )
    attempt = toy.attempt(tmp_path, setup=prepare, criteria=[recalled])
    assert attempt.prepared.instruction.endswith("\n\nIt is page 7.")
    assert attempt.grade().criteria[0].expected == "7"


@pytest.mark.parametrize(
    ("given", "error"), [({}, "needs --set page=VALUE"), ({"x": ""}, "no parameter")]
)
def test_parameters_are_checked_before_anything_is_written(home, given, error):
    registry = toy.registry(parameters=[Parameter("page", "the page's id")])
    with pytest.raises(UsageError, match=error):
        deskcheck.setup(
            "toy/answer",
            home.parent,
            home / "e",
            parameters=given,
            unconfined=True,
            registry=registry,
        )
    assert state(home) == {}


def test_an_episode_folder_is_never_reused(home):
    set_up(home)
    with pytest.raises(UsageError, match="already holds an episode"):
        set_up(home, force=True)
    with pytest.raises(UsageError, match="already holds other files"):
        deskcheck.setup("toy/answer", home.parent, home.parents[1], registry=toy.registry())


def test_a_folder_lists_what_it_cannot_open(tmp_path):
    launch = [Launch("Editor", ("edit", "~/answer.txt")), Launch("Other", ("x",), ("macos",))]
    opening = toy.attempt(tmp_path, os="linux", launch=launch).prepared.launch
    assert [(each.app, each.opened) for each in opening] == [("Editor", False)]


def test_a_folder_cannot_stand_for_a_system_that_the_task_lacks(tmp_path):
    registry = toy.registry(platforms=("macos",))
    with pytest.raises(UsageError, match="use --os macos"):
        deskcheck.setup(
            "TOY-1", MachineSpec(str(tmp_path), "linux"), tmp_path / "e", registry=registry
        )
    assert deskcheck.setup("toy-1", tmp_path / "m", tmp_path / "e", registry=registry).os == "macos"


def test_evidence_is_taken_once(tmp_path):
    attempt = toy.solved(tmp_path)
    attempt.grade()
    with pytest.raises(UsageError, match="--force"):
        deskcheck.collect(attempt.episode, registry=attempt.registry)
    with pytest.raises(UsageError, match="start is fixed"):
        deskcheck.collect(attempt.episode, before=True, force=True, registry=attempt.registry)


def test_a_reset_episode_is_graded_but_not_collected_again(tmp_path):
    attempt = toy.solved(tmp_path)
    attempt.grade()
    deskcheck.reset(attempt.episode, registry=attempt.registry)
    with pytest.raises(UsageError, match="was reset"):
        attempt.grade()
    assert deskcheck.grade(attempt.episode, registry=attempt.registry).status == "passed"


def test_two_commands_never_change_one_episode_at_once(tmp_path):
    attempt = toy.solved(tmp_path)
    with Episode(attempt.episode).changing(), pytest.raises(UsageError, match="another deskcheck"):
        attempt.grade()
    assert attempt.grade().status == "passed"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_child_forked_meanwhile_does_not_keep_the_episode_locked(tmp_path):
    attempt = toy.solved(tmp_path)
    with Episode(attempt.episode).changing():
        if (child := os.fork()) == 0:
            time.sleep(60)
            os._exit(0)
    try:
        assert attempt.grade().status == "passed"
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only there is a display a variable")
@pytest.mark.parametrize("display", ["", ":9"])
def test_an_app_is_not_said_to_be_open_without_a_display(tmp_path, monkeypatch, display):
    monkeypatch.setenv("DISPLAY", display)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    launch = [deskcheck.Launch("App", ("true",))]
    registry = toy.registry(setup=None, collect=None, launch=launch)
    prepared = deskcheck.setup(
        toy.TASK.id, "local", tmp_path, open_apps=True, unconfined=True, registry=registry
    )
    assert prepared.launch[0].opened == bool(display)


@pytest.mark.parametrize("kind", ["local", "folder"])
def test_an_episode_within_the_agents_reach_is_refused_or_else_marked(tmp_path, kind):
    (home := tmp_path / "home").mkdir()
    machine = deskcheck.MachineSpec("local", home=str(home)) if kind == "local" else tmp_path
    arguments, registry = (toy.TASK.id, machine, tmp_path / "episode"), toy.registry()
    with pytest.raises(deskcheck.UsageError, match="pass --unconfined"):
        deskcheck.setup(*arguments, registry=registry)
    assert list(tmp_path.rglob("*")) == [home]
    deskcheck.setup(*arguments, unconfined=True, registry=registry)
    assert deskcheck.collect_and_grade(tmp_path / "episode", registry=registry).unconfined


@pytest.mark.parametrize(("disposable", "status"), [(True, "failed"), (False, "error")])
def test_a_locked_file_is_the_agents_fault_only_on_a_machine_made_for_it(
    tmp_path, monkeypatch, disposable, status
):
    machine, registry = (
        deskcheck.MachineSpec(str(tmp_path / "m"), disposable=disposable),
        toy.registry(),
    )
    deskcheck.setup(toy.TASK.id, machine, tmp_path / "episode", registry=registry)
    real_open = os.open

    def refuse(path, *arguments, **options):  # as the system would, were this not root
        if str(path).endswith("answer.txt"):
            raise PermissionError
        return real_open(path, *arguments, **options)

    monkeypatch.setattr(os, "open", refuse)
    assert deskcheck.collect_and_grade(tmp_path / "episode", registry=registry).status == status

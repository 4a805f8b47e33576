"""Whatever setup and reset meet, the user's files come back or are named, and stay private."""

import json
import os
import shutil
from itertools import permutations
from pathlib import Path

import pytest
from click.testing import CliRunner

import deskcheck
import toy
from deskcheck import UsageError
from deskcheck._cli.episodes import reset_command

posix = pytest.mark.skipif(os.name == "nt", reason="needs modes, links and pipes")


@pytest.fixture
def home(tmp_path):
    (tmp_path / "machine/home").mkdir(parents=True)
    return tmp_path / "machine/home"


class Run:
    def __init__(self, home, name="episode", force=False, **changes):
        self.registry, self.episode = toy.registry(**changes), home.parent.parent / name
        deskcheck.setup(toy.TASK.id, home.parent, self.episode, force=force, registry=self.registry)

    def collect(self, **options):
        deskcheck.collect(self.episode, registry=self.registry, **options)

    def reset(self):
        copies = map(Path, deskcheck.reset(self.episode, registry=self.registry).set_aside)
        shelf = self.episode / "set-aside"
        return {"/".join(c.relative_to(shelf).parts[1:]): c.read_text("utf-8") for c in copies}


def vault(stage):
    stage.claim("~/in/vault")
    stage.write("~/in/vault/fixture.md", "ours")


def files(home):
    return {p.relative_to(home).as_posix(): p.read_text() for p in home.rglob("*") if p.is_file()}


def nest(folder, name, levels):
    """Make folders too deep for any path to reach, with a file in the last."""
    descriptor = os.open(folder, os.O_RDONLY)
    for _ in range(levels):
        os.mkdir(name, dir_fd=descriptor)
        outer, descriptor = descriptor, os.open(name, os.O_RDONLY, dir_fd=descriptor)
        os.close(outer)
    with os.fdopen(os.open("last", os.O_WRONLY | os.O_CREAT, dir_fd=descriptor), "w") as file:
        file.write("mine")
    os.close(descriptor)


def test_what_was_collected_is_still_copied_under_its_own_name(home):
    run = Run(home, setup=vault, collect=lambda evidence: evidence.tree("~/in"))
    (home / "in/vault/ideas").mkdir()
    (home / "in/vault/ideas/Idea.md").write_text("mine")
    (home / "in/vault/twin.md").write_text("ours")
    run.collect()
    assert run.reset() == {"vault/ideas/Idea.md": "mine", "vault/twin.md": "ours"}
    assert list(home.iterdir()) == []


@posix
def test_a_link_is_set_aside_as_its_target_and_not_followed(home):
    run = Run(home, setup=vault)
    (home / "thesis").write_text("mine")
    (home / "in/vault/short").symlink_to("../../thesis")
    (home / "in/vault/short.link").write_text("its namesake")
    assert sorted(run.reset().values()) == ["../../thesis", "its namesake"]
    assert files(home) == {"thesis": "mine"}


def test_the_terminal_names_a_few_copies_and_counts_the_rest(home, monkeypatch):
    run = Run(home, setup=vault)
    monkeypatch.setattr("deskcheck._operations.setup.default_registry", lambda: run.registry)
    for number in range(30):
        (home / f"in/vault/{number:02}.md").touch()
    lines = CliRunner().invoke(reset_command, [str(run.episode)]).stdout.splitlines()
    assert lines[1].endswith("00.md")
    assert lines[11:] == [f"Kept 20 more in {run.episode / 'set-aside'}"]


def test_an_interrupted_reset_names_its_copies_the_next_time(home):
    failures = [deskcheck.Unavailable("offline")]

    def undo(machine, instance, data):
        if failures:
            raise failures.pop()

    run = Run(home, setup=lambda stage: (stage.on_reset(1), vault(stage)), undo=undo)
    (home / "in/vault/Idea.md").write_text("mine")
    with pytest.raises(deskcheck.GraderError):
        run.reset()
    assert run.reset() == {"vault/Idea.md": "mine"}


def test_a_setup_that_fails_names_what_it_sets_aside(home, caplog):
    def prepare(stage):
        vault(stage)
        (home / "in/vault/Idea.md").write_text("saved meanwhile")
        stage.refuse("it is in use")

    with pytest.raises(UsageError):
        Run(home, setup=prepare)
    assert "Idea.md" in caplog.text


SETUPS = {
    "file": lambda stage: stage.write("~/in/vault/fixture.md", "ours"),
    "absence": lambda stage: stage.claim("~/in/vault/fixture.md"),
    "folder": vault,
}


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("later", SETUPS)
@pytest.mark.parametrize("first", SETUPS)
def test_resets_in_any_order_end_with_the_users_file(home, first, later, order):
    (home / "in/vault").mkdir(parents=True)
    (home / "in/vault/fixture.md").write_text("mine")
    kinds = [first, later, first]
    runs = [Run(home, str(n), force=True, setup=SETUPS[kind]) for n, kind in enumerate(kinds)]
    pending = list(order)
    while pending:
        if (number := pending.pop(0)) < max(pending, default=0):
            with pytest.raises(UsageError, match="reset its episode first"):
                runs[number].reset()
            pending.append(number)
        else:
            assert runs[number].reset() == {}
    assert files(home) == {"in/vault/fixture.md": "mine"}
    assert [path.name for path in home.iterdir()] == ["in"]


def test_settings_that_a_task_puts_back_wait_their_turn_too(home):
    changes = {"setup": lambda s: (s.refuse("it is set"), s.on_reset(1)), "undo": lambda *_: None}
    first, _ = (Run(home, name, force=True, **changes) for name in "ab")
    with pytest.raises(UsageError, match="reset its episode first"):
        first.reset()


def test_setups_that_share_no_path_are_reset_in_any_order(home):
    for name in "ab":
        (home / name).write_text("mine")
    runs = [Run(home, n, force=True, setup=lambda s, n=n: s.write(f"~/{n}", "ours")) for n in "ab"]
    assert [run.reset() for run in runs] == [{}, {}]
    assert files(home) == {"a": "mine", "b": "mine"}


def test_a_later_episode_that_is_gone_can_be_passed_over(home):
    (home / "answer.txt").write_text("mine")
    first = Run(home, "first", force=True)
    shutil.rmtree(Run(home, "second").episode)
    with pytest.raises(UsageError) as refusal:
        first.reset()
    Path(str(refusal.value).partition("delete ")[2].removesuffix(" instead")).unlink()
    first.reset()
    assert files(home) == {"answer.txt": "mine"}


def test_a_journal_of_the_first_release_is_unwound(home):
    (home / "answer.txt").write_text("mine")
    run = Run(home, force=True)
    steps = json.loads((run.episode / "undo.json").read_text())["steps"]
    old = {"steps": steps, "written": ["0" * 64], "was_reset": False}
    (run.episode / "undo.json").write_text(json.dumps(old))
    shutil.rmtree(home / ".deskcheck-setups")
    run.reset()
    assert files(home) == {"answer.txt": "mine"}


@posix
@pytest.mark.parametrize(("name", "levels"), [("d", 3_000), ("d" * 250, 30)], ids=["deep", "long"])
def test_folders_beyond_any_path_stop_setup_and_not_reset(home, name, levels):
    run = Run(home, setup=vault)
    nest(home / "in/vault", name, levels)
    with pytest.raises(deskcheck.DeskcheckError, match=r"move it away|too long"):
        Run(home, "second", force=True, setup=vault)
    assert list(run.reset().values()) == ["mine"]
    assert list(home.iterdir()) == []


@posix
@pytest.mark.parametrize("place", ["in", "in/vault"])
@pytest.mark.parametrize("is_pipe", [True, False])
def test_the_users_folder_comes_back_through_a_pipe_or_a_file(home, place, is_pipe):
    (home / "in/vault").mkdir(parents=True)
    (home / "in/vault/note.md").write_text("mine")
    run = Run(home, force=True, setup=vault)
    shutil.rmtree(home / place)
    os.mkfifo(home / place) if is_pipe else (home / place).write_text("new")
    assert list(run.reset().values()) == ([] if is_pipe else ["new"])
    assert files(home) == {"in/vault/note.md": "mine"}


@posix
@pytest.mark.parametrize("place", ["in", "in/vault"])
def test_setup_leaves_a_pipe_alone(home, place):
    (home / place).parent.mkdir(exist_ok=True)
    os.mkfifo(home / place)
    with pytest.raises(deskcheck.DeskcheckError, match="in/vault"):
        Run(home, force=True, setup=vault)
    assert (home / place).is_fifo()


@posix
def test_an_episode_and_a_saved_run_are_private(home, tmp_path):
    def open_to_others():
        inside = [tmp_path / "saved", run.episode, *run.episode.rglob("*")]
        return [path for path in inside if path.lstat().st_mode & 0o077]

    (home / "answer.txt").write_text("mine")
    (tmp_path / "episode").mkdir(0o755)
    run = Run(home, force=True)
    (home / "answer.txt").write_text("42")
    run.collect(record=tmp_path / "saved")
    assert open_to_others() == []
    assert run.reset() == {"answer.txt": "42"}
    assert open_to_others() == []

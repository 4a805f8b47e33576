"""`record`, from the command line. The app is a shell script in xterm, which is quick to start."""

import json
import shutil
import subprocess
import sys

import pytest

import deskcheck
from deskcheck import UsageError
from deskcheck_recorder.beginning import begin
from deskcheck_recorder.folder import TaskFolder
from deskcheck_recorder.learning import learn
from desktop import require_desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="desktops run only on Linux")


@pytest.fixture
def task(tmp_path):
    """A task whose runs are laid down by hand."""
    (tmp_path / "list.txt").write_text("tea\n")
    begin(
        tmp_path / "add", ["cat", "list.txt"], instruction="Add milk.", start=tmp_path / "list.txt"
    )
    task = TaskFolder(tmp_path / "add")
    for run, text in {"idle/a": "tea\n", "right/a": "tea\nmilk\n", "right/b": "tea\nmilk"}.items():
        (home := task.path / "runs" / run / "home").mkdir(parents=True)
        (home / "list.txt").write_text(text)
    return task


def edit(task, old, new):
    task.file.write_text(task.file.read_text().replace(old, new, 1))


def failures(task, **options):
    return [each.name for each in deskcheck.prove([str(task.path)], **options) if not each.ok]


def record(folder, *words, stdin=""):
    command = [sys.executable, "-m", "deskcheck", "record", *words]
    return subprocess.run(
        command, cwd=folder, input=stdin, capture_output=True, text=True, check=False
    )


def test_the_authors_part_is_kept_and_their_checks_are_not_learnt_again(task):
    assert [check.kind for check in learn(task.path).checks] == ["lines_equal"]
    own = '# Mine.\n[[checks]]\nkind = "lines_present"\nfile = "list.txt"\nlines = ["milk"]\n'
    edit(task, "# `deskcheck", own + "# `deskcheck")
    assert learn(task.path).checks == []
    assert own in task.file.read_text()
    assert failures(task) == []


def test_an_edit_below_the_line_is_not_lost(task):
    learn(task.path)
    edit(task, '"milk"]', '"oat milk"]')
    with pytest.raises(UsageError, match="was edited below the line"):
        learn(task.path)
    assert "oat milk" in task.file.read_text()


def test_a_file_as_windows_saves_it_is_learnt_into_again(task):
    learn(task.path)
    clean = task.file.read_bytes()
    task.file.write_bytes(b"\xef\xbb\xbf" + clean.replace(b"\n", b"\r\n"))
    learn(task.path)
    assert task.file.read_bytes() == clean


def test_a_recorded_value_becomes_a_placeholder_but_not_in_what_was_there(task):
    for file in task.path.rglob("list.txt"):
        file.write_text(file.read_text().replace("tea", "oat milk"))
    edit(task, '"Add milk."', '"Add {{item}}."\nvalues.item = ["milk", "rice"]')
    learn(task.path)
    assert 'lines = ["oat milk", "{{item}}"]' in task.file.read_text()
    assert failures(task, seeds=3) == []


def test_a_run_that_left_no_work_is_named(task):
    (task.path / "runs/right/b/home/list.txt").write_text("tea")
    done = record(task.path.parent, "add")
    assert (done.returncode, done.stdout) == (2, "")
    assert "The right run b left no work to check." in done.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["new"], "To begin a task, give --instruction"),
        (["new", "--", "cat"], "give --instruction, and the app's command"),
        (["new", "--instruction", "i", "--", "no-such-app"], "there is no program no-such-app"),
        (
            ["new", "--instruction", "i", "--start", ".", "--", "cat"],
            "among its own starting files",
        ),
        (["add", "--instruction", "i", "--", "cat"], "add is in use"),
        (["add", "--right", "a", "--open"], "runs/right/a is there: delete it"),
        (["add", "--right", "../a"], "cannot name a run"),
        (["add", "--open"], "say what this run is"),
        (["add", "--done"], "no run of add is open"),
    ],
)
def test_wrong_usage_is_explained_and_leaves_nothing(task, words, message):
    done = record(task.path.parent, *words)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (task.path.parent / "new").exists()


@pytest.mark.live
def test_a_run_is_left_open_and_then_kept_or_dropped(task):
    require_desktop("xterm")
    edit(task, '["cat", "~/list.txt"]', '["xterm", "-e", "sh", "-c", "cat >> list.txt"]')
    shutil.rmtree(task.path / "runs/right/b")
    typing = {"action": "type", "text": "milk\n"}
    for ending in ("--discard", "--done"):
        assert "by another route" in record(task.path, ".", "--open").stdout
        assert "is open" in record(task.path, ".", "--open").stderr
        pytest.importorskip("deskcheck_desktop").connect(task.path / ".open-run").step(typing)
        done = record(task.path, ".", ending)
    assert "Recorded runs/right/second.\nChecked:" in done.stdout, done.stderr
    assert json.loads((task.path / "runs/right/second/actions.json").read_text()) == [typing]
    assert sorted(path.name for path in task.path.iterdir()) == ["runs", "start", "task.toml"]

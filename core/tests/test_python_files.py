"""One `.py` file is a task wherever an id goes."""

import re
from pathlib import Path

import pytest

import deskcheck
from deskcheck import Registry, UsageError
from deskcheck.testing import Attempt

GUIDE = Path(__file__).parents[2] / "docs/plugins.md"


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))


@pytest.fixture
def written(tmp_path):
    def write(old="", new=""):
        source = re.search(r"```python\n(# greet.py.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[1]
        (file := tmp_path / "greet.py").write_text(f"{source.replace(old, new)}# {tmp_path.name}")
        return str(file)

    return write


def test_it_is_proved_beside_the_core_alone_and_owes_what_any_task_does(written):
    def failures(file):
        results = deskcheck.prove([file], mutants=0, registry=Registry(installed=False))
        return [each.name for each in results if not each.ok]

    assert failures(written()) == []
    assert failures(written('solution("typed"', '# solution("typed"')) == ["two solutions"]


def test_an_episodes_copy_is_run_only_where_that_file_was_named(written, tmp_path, monkeypatch):
    mark = tmp_path / "ran"
    file = written("def greeted", f"open({str(mark)!r}, 'w').close()\ndef greeted")
    run = Attempt(file, tmp_path)
    (run.home / "hello.txt").write_text("Hello, Ann")
    source = Path(file).read_bytes()
    Path(file).unlink()
    assert run.grade().score == 1

    mark.unlink()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "elsewhere"))
    cause = deskcheck.grade(run.episode).error.cause
    assert not mark.exists()
    copy = run.episode / re.search(r"evidence/\w+", cause)[0]
    assert copy.read_bytes() == source
    Path(file).write_bytes(source)
    deskcheck.show(file)
    assert deskcheck.grade(run.episode).score == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"greeted", 100', '"greeted", 90', r"greet.py, line 16: .* weights that add up to 100"),
        ("task = Task(", "other = Task(", "greet.py has no task"),
        ("def greeted(case):", "def greeted(case)", r"SyntaxError: .*greet.py, line 7"),
    ],
)
def test_a_slip_is_reported_with_its_place(written, old, new, message):
    with pytest.raises(UsageError, match=message):
        deskcheck.show(written(old, new))


def test_a_crash_in_a_judge_names_its_line(written, tmp_path):
    run = Attempt(written("    text = case", "    {}['size']\n    text = case"), tmp_path)
    assert "(KeyError: 'size', at greet.py:8): mend its file" in run.grade().error.cause


def test_a_file_that_does_not_import_deskcheck_is_not_run(tmp_path):
    (tmp_path / "other.py").write_text("raise SystemExit('it was run')")
    with pytest.raises(UsageError, match="no installed plugin reads"):
        deskcheck.show(str(tmp_path / "other.py"))

"""A task file is set up, graded, proved and regraded as any task is."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import Family, Registry, UsageError, View
from deskcheck.testing import Attempt, lost
from deskcheck_file_checks import plugin
from deskcheck_file_checks.tasks.building import percentages

EXAMPLES = Path(__file__).parents[3] / "examples" / "task-files"
RECORDED = EXAMPLES.with_name("recorded")
MILK = {"id": "milk", "kind": "lines_present", "file": "list.txt", "lines": ["milk"]}
TEA = MILK | {"id": "tea", "lines": ["tea"]}
START = {"list.txt": {"text": "tea\n"}}


@pytest.mark.parametrize(
    "example",
    [*sorted(EXAMPLES.iterdir()), *sorted(RECORDED.iterdir())],
    ids=lambda path: path.name,
)
def test_the_examples_are_proved_and_fail_junk_and_wiped_files(example, registry):
    results = list(deskcheck.prove([str(example)], registry=registry))
    assert {each.ok for each in results} == {True}
    attacks = {
        (each.kind, each.score == 1) for each in results if each.kind in {"damage", "mutant"}
    }
    assert attacks == {("damage", False), ("mutant", False)}


def test_an_episode_regrades_with_the_task_and_its_files_gone(tmp_path, registry):
    task = shutil.copytree(EXAMPLES / "shopping", tmp_path / "shopping")
    attempt = Attempt(str(task / "task.toml"), tmp_path, registry=registry)
    shutil.rmtree(task)
    (attempt.home / "Documents/shopping.txt").write_text("bread\neggs\ntea\nmilk\n")
    verdict = attempt.grade()
    shutil.rmtree(attempt.root)
    assert (verdict.task, verdict.score) == ("files/shopping", 0.67)
    assert deskcheck.grade(attempt.episode, registry=registry) == verdict


@pytest.mark.parametrize(("left", "score"), [("tea", 0), ("milk", 0.5), ("tea\nmilk", 1)])
def test_a_check_that_holds_at_the_start_is_a_guard(attempt, left, score):
    run = attempt(start=START, checks=[MILK, TEA])
    (run.home / "list.txt").write_text(left)
    verdict = run.grade()
    assert (verdict.score, [each.kind for each in verdict.criteria]) == (score, ["goal", "guard"])


def test_a_folder_in_place_of_the_file_passes_nothing(attempt):
    gone = {"kind": "lines_absent", "file": "list.txt", "lines": ["tea"]}
    run = attempt(start=START, checks=[gone, {"kind": "file_present", "file": "list.txt"}])
    (run.home / "list.txt").unlink()
    (run.home / "list.txt").mkdir()
    assert lost(run.grade()) == {"check-1", "check-2"}


@pytest.mark.parametrize(("file", "place"), [("~/a", "home/a"), ("/a", "a"), ("d\\a", "home/d/a")])
def test_where_a_checks_file_lies(attempt, file, place):
    run = attempt(checks=[MILK | {"file": file}])
    (run.root / place).parent.mkdir(exist_ok=True)
    (run.root / place).write_text("milk")
    assert run.grade().score == 1


def test_a_typed_model_is_given_a_databases_log_too(attempt):
    view = View(name="log", read=lambda file: Path(f"{file.path}-wal").read_text())
    registry = Registry({"file_checks": plugin, "logs": Family(views=[view])}, installed=False)
    check = {"kind": "text_equals", "file": "a", "view": "log", "pointer": "", "value": "latest"}
    run = attempt(registry, checks=[check])
    (run.home / "a").touch()
    (run.home / "a-wal").write_text("latest")
    assert run.grade().score == 1


def test_reset_removes_what_the_agent_wrote(attempt, registry):
    run = attempt(checks=[MILK])
    (run.home / "list.txt").write_text("milk")
    deskcheck.reset(run.episode, registry=registry)
    assert list(run.home.iterdir()) == []


def test_rows_that_are_only_in_the_write_ahead_log_count(attempt):
    run = attempt(checks=[{"kind": "row_count", "file": "a.db", "table": "t", "equals": 1}])
    with closing(sqlite3.connect(run.home / "a.db")) as app:
        app.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES (1)")
        assert run.grade().score == 1


@pytest.mark.parametrize(
    ("rest", "problem"),
    [
        ('start."a" = {text = "x"}\nend."a" = {text = "x"}', "already meets check-1"),
        ('end."a" = {text = "y"}', "scored 0, not 1"),
        ("", "there is none"),
    ],
)
def test_prove_refuses_a_task_that_does_not_tell_start_from_end(tmp_path, registry, rest, problem):
    check = 'checks = [{kind = "lines_present", file = "a", lines = ["x"]}]'
    (task := tmp_path / "t.toml").write_text(f'instruction = "i"\n{check}\n{rest}')
    assert problem in str([e.problem for e in deskcheck.prove([str(task)], registry=registry)])


VERIFIER = """
raise SystemExit("this file must not be run")
APP = "editor"
CHECKS: list[dict] = [
    {"id": "a", "kind": "value_equals", "file": "a", "pointer": "/0", "value": None},
    {"kind": "file_present", "file": "b"},
]
async def verify(mcp_url, env_url):
    return [judge(check) for check in CHECKS.copy()]
"""


def test_a_bundles_verifier_is_a_task_that_is_all_or_nothing(tmp_path, registry):
    (folder := tmp_path / "edit-check").mkdir()
    (folder / "verify.py").write_text(VERIFIER)
    run = Attempt(str(folder / "verify.py"), tmp_path, registry=registry)
    (run.home / "a").write_text("[null]")
    assert run.grade().score == 0
    (run.home / "b").touch()
    assert (run.grade().task, run.grade().score) == ("files/edit-check", 1)


HEAD = 'instruction = "i"\n\n[[checks]]\nid = "a"\nfile = "f"\n'
PRESENT = HEAD + 'kind = "file_present"\n'
EQUALS = HEAD + 'kind = "value_equals"\n'


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("t.toml", HEAD + "kind = ", "t.toml: Invalid value"),
        (
            "t.toml",
            HEAD + 'kind = "file_presnt"',
            "line 6, check 1 (a), kind: there is no such kind: did you mean file_present?",
        ),
        (
            "t.toml",
            PRESENT + "wieght = 2",
            "line 3, check 1 (a): there is no field wieght: did you mean weight?",
        ),
        ("t.toml", PRESENT + "weight = 0", "line 7, check 1 (a), weight: expected `float` > 0"),
        ("t.toml", PRESENT + PRESENT[18:], "line 8, check 2 (a): the id a is taken"),
        ("t.toml", PRESENT + 'role = "guard"', "every check is a guard"),
        ("t.toml", PRESENT.replace('"f"', '"../f"'), "check 1 (a): '../f' should name a file"),
        ("t.toml", EQUALS + 'pointer = "/a"', "check 1 (a): add the field value"),
        ("t.toml", EQUALS + 'pointer = "a"\nvalue = 1', "a pointer starts with /"),
        ("t.toml", EQUALS + 'pointer = "/[name=a/b]"\nvalue = 1', "write a / within it as ~1"),
        ("t.toml", EQUALS + 'pointer = "/a"\nvalue = 2025-01-02', "put it in quotes"),
        ("t.toml", HEAD + 'kind = "row_count"\ntable = "t"', "exactly one of equals"),
        ("t.toml", 'start = "gone"\n' + PRESENT, "t.toml, start: there is no folder"),
        ("t.toml", 'start = {a = "hello"}\n' + PRESENT, "start, a: there is no file"),
        ("t.json", '{"checks":\n[,]}', "line 2 column 2"),
        ("t.json", '{"checks": [], "checks": []}', "checks is given twice"),
        ("t.json", '{"instruction": "i", "checks": [1]}', "check 1: expected `object`"),
        ("t.json", '{"instruction": "\\ud800"}', "surrogates not allowed"),
        ("verify.py", "CHECKS = {1}", "line 1: CHECKS should be set once, to a literal list"),
        ("verify.py", "\nCHECKS = load()", "line 2: CHECKS should be set once"),
        ("verify.py", "CHECKS = []\nCHECKS.append(1)", "line 2: CHECKS should be set once"),
    ],
)
def test_a_mistake_is_reported_with_its_place(tmp_path, registry, name, source, message):
    (tmp_path / name).write_text(source)
    with pytest.raises(UsageError) as caught:
        deskcheck.show(str(tmp_path / name), registry=registry)
    assert message in str(caught.value)


@given(st.lists(st.floats(1e-3, 1e6), min_size=1, max_size=100))
def test_any_weights_become_whole_percentages(weights):
    whole = percentages(weights)
    assert (sum(whole), len(whole)) == (100, len(weights))
    assert min(whole) >= 1


def test_weights_that_are_percentages_stay_so():
    assert percentages([57, 29, 14]) == [57, 29, 14]
    assert percentages([1, 1, 1]) == [34, 33, 33]

"""A task file's runs, values, app and rules, and folders of task files."""

import json
import subprocess
import sys

import pytest

import deskcheck
from deskcheck import Family, Registry, UsageError, task_files
from deskcheck.testing import Attempt
from deskcheck_file_checks import plugin

TASK = """
format = 2
instruction = "Set the size to {{size}} for {{who.name}}."
values = {size = {from = 12, to = 30}, who = [{name = "Ann", id = "a"}, {name = "Bo", id = "b"}]}
start = "start"
end."{{who.id}}.json" = {text = '{"size": {{size}}, "for": "{{who.name}}"}'}

[[checks]]
id = "size"
kind = "value_equals"
file = "{{who.id}}.json"
pointer = "/size"
value = "{{size}}"
"""


@pytest.fixture
def written(tmp_path):
    def write(more="", text=TASK, name="resize"):
        (start := tmp_path / "suite" / name / "start").mkdir(parents=True)
        (start / "{{who.id}}.json").write_text('{"size": 11, "for": "{{who.name}}"}')
        (start.parent / "task.toml").write_text(text + more)
        return str(start.parent)

    return write


def problems(name, registry=None, **options):
    results = deskcheck.prove([name], mutants=0, registry=registry, **options)
    return {each.name: each.problem for each in results if not each.ok}


def test_a_seed_draws_the_instruction_the_start_and_the_answer(written, registry, tmp_path):
    task = written()
    told = [deskcheck.show(task, seed=n, registry=registry).instruction for n in range(12)]
    assert told[0] == "Set the size to 12 for Ann."
    assert len(set(told)) > 6
    assert problems(task, registry, seeds=4) == {}
    seed = next(n for n, said in enumerate(told) if "Bo" in said and " 12 " not in said)
    run = Attempt(task, tmp_path, seed=seed, registry=registry)
    for size, score in ((12, 0), (int(told[seed].split()[4]), 1)):
        (run.home / "b.json").write_text(json.dumps({"size": size, "for": "Bo"}))
        assert run.grade().score == score


WRONG = """
[wrong.slip]
end."a.json" = {text = '{"size": %d, "for": "%s"}'}
seed = 0
loses = %s
"""


@pytest.mark.parametrize(
    ("size", "name", "loses", "problem"),
    [
        (13, "Ann", ["size"], None),
        (12, "Bo", ["nothing-else"], None),
        (12, "Bo", ["size"], "should lose size"),
        (12, "Ann", [], "it passes"),
    ],
)
def test_a_wrong_run_must_lose_what_it_says(written, registry, size, name, loses, problem):
    found = problems(written(WRONG % (size, name, json.dumps(loses))), registry, seeds=2)
    assert found == {} if problem is None else found["slip"].startswith(problem)


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ('programs = ["sed"]', True),
        ('programs = ["editor"]\npaths = ["*.json"]', True),
        ('programs = ["sed"]\ncap = 0.5', True),
        ('programs = ["sed"]\narguments = ["-n"]', False),
    ],
)
def test_a_rule_is_proved_by_a_run_that_breaks_it(written, rule, holds):
    pytest.importorskip("deskcheck_audit")
    run = WRONG % (12, "Ann", '["by-hand"]\nran = [["/bin/sed", "-i"]]')
    task = written(f'{run}\n[[rules]]\nid = "by-hand"\nreason = "No scripts."\n{rule}')
    assert (problems(task) == {}) == holds


def test_what_is_launched_is_needed_and_labelled(written, registry, tmp_path):
    more = '[launch]\ncommand = ["no-such-app", "~/a"]\npackage = "the-app"\n'
    task = written(more + '[[needs]]\nprogram = "sh"\n[labels]\nproduct = "WP08"')
    shown = deskcheck.show(task, registry=registry)
    assert (shown.labels.apps, shown.labels.product) == (("no-such-app",), "WP08")
    assert shown.needs == ("no-such-app", "sh", "a display")
    if sys.platform == "linux":
        assert deskcheck.doctor([task], registry=registry).install.endswith(" the-app")
    (opening,) = Attempt(task, tmp_path, registry=registry).prepared.launch
    assert opening.command == ("no-such-app", "~/a")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Set the size to {{size}}", "{{sise}}", "{{sise}} is not among the values: did you mean"),
        ('value = "{{size}}"', "value = 12", "varies by {{size}}, and no check"),
        ('{name = "Bo", id = "b"}', '{name = "Bo"}', "values, who: give each the same fields"),
        ("to = 30", "to = 3", "from is above to"),
        (
            "[[checks]]",
            "[launch]\ncommand = ['a', '{{size}}']\n[[checks]]",
            "launch: it cannot vary",
        ),
        ("[[checks]]", "[launch]\ncommand = ['a']\nwatch = []\n[[checks]]", "move it above the"),
        ("[[checks]]", "[launch]\ncommand = ['a']\nwindo = ''\n[[checks]]", "did you mean window?"),
        (
            "[[checks]]",
            "[wrong.a]\nend = {}\nloses = ['x']\n[[checks]]",
            "wrong.a loses x: name one",
        ),
        (
            "[[checks]]",
            "[[checks]]\nkind = 'any_of'\nchecks = [{kind = 'x'}]\n[[checks]]",
            "check 1.1",
        ),
        ('id = "size"', 'id = "nothing-else"', "the id nothing-else is taken"),
    ],
)
def test_a_mistake_is_named(written, registry, old, new, message):
    with pytest.raises(UsageError) as caught:
        deskcheck.show(written(text=TASK.replace(old, new)), registry=registry)
    assert message in str(caught.value)


def test_a_folder_of_task_files_goes_wherever_a_family_does(written, tmp_path):
    pytest.importorskip("deskcheck_runs")
    written(), written(name="other")
    (tmp_path / "suite/pyproject.toml").write_text('name = "deskcheck-suite"')
    ids, suite = ["files/other", "files/resize"], str(tmp_path / "suite")
    assert [each.id for each in deskcheck.tasks(families=[suite])] == ids
    assert [each.task for each in deskcheck.doctor([suite]).tasks] == ids
    assert problems(suite) == {}
    assert tmp_path / "suite/other/task.toml" in deskcheck.secrets([suite]).paths
    command = ["run", suite, "--agent", "exit 0", "-k", "1", "--unconfined", "--out", "runs"]
    subprocess.run([sys.executable, "-m", "deskcheck", *command], cwd=tmp_path, check=False)
    verdicts = [json.loads(path.read_bytes()) for path in sorted(tmp_path.rglob("verdict.json"))]
    assert [(each["task"], each["score"]) for each in verdicts] == [(each, 0) for each in ids]


def test_two_tasks_of_a_suite_may_not_share_an_id(written, registry, tmp_path):
    written(), written(name="other", text='id = "resize"' + TASK)
    with pytest.raises(UsageError, match="are both files/resize"):
        deskcheck.tasks(families=[str(tmp_path / "suite")], registry=registry)


def test_a_plugins_corrected_task_file_grades_its_earlier_episodes(written, tmp_path):
    def installed():
        family = Family(task_files("mine", tmp_path / "suite"))
        return Registry({"file_checks": plugin, "mine": family}, installed=False)

    written()
    run = Attempt("mine/resize", tmp_path, registry=installed())
    (run.home / "a.json").write_text('{"size": 12.2, "for": "Ann"}')
    assert run.grade().score == 0
    (tmp_path / "suite/resize/task.toml").write_text(TASK + "tolerance = 0.5")
    verdict = deskcheck.grade(run.episode, registry=installed())
    assert (verdict.error, verdict.score) == (None, 1)

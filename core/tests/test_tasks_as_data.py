"""What the core does for tasks that are written as data."""

import pytest
from msgspec.structs import replace

import deskcheck
import toy
from deskcheck import Family, Outcome, Registry, UsageError, View, goal, hookimpl
from deskcheck.proofs import Proofs, solution

ALL_GOALS = [replace(criterion, kind="goal") for criterion in toy.TASK.criteria]
READER = {"reader": Family(views=[View(name="words", read=lambda f: f.data.decode().split())])}


def test_a_goal_that_the_start_meets_can_be_taken_for_a_guard(tmp_path):
    attempt = toy.attempt(tmp_path, criteria=ALL_GOALS, infers_guards=True)
    idle = attempt.grade()
    assert (idle.score, [each.kind for each in idle.criteria]) == (0, ["goal", "guard"])
    (attempt.home / "answer.txt").write_text("42")
    assert attempt.grade().score == 1


def test_a_start_that_leaves_no_goal_is_still_an_error(tmp_path):
    attempt = toy.solved(tmp_path, criteria=ALL_GOALS, infers_guards=True)
    attempt.restart()
    assert "already meets" in attempt.grade().error.cause


def by_model(case):
    words = case.model("words", {toy.ANSWER: case.after.data(toy.ANSWER)})
    return Outcome(words == ["42"], "42", str(words))


BY_MODEL = {"criteria": [goal("answer", 100, "the number", by_model)], "views": ["words"]}


def test_an_episode_needs_the_plugin_whose_view_its_task_reads(tmp_path):
    attempt = toy.solved(tmp_path, READER, **BY_MODEL)
    assert attempt.grade().status == "passed"
    without = deskcheck.grade(attempt.episode, registry=toy.registry(**BY_MODEL))
    assert "needs the plugin reader" in without.error.cause


def test_setup_refuses_a_task_whose_view_is_not_installed(tmp_path):
    with pytest.raises(UsageError, match="needs a view called 'words'"):
        toy.attempt(tmp_path, **BY_MODEL)


@pytest.mark.parametrize(
    ("proofs", "held"),
    [
        ([], {"an end state": False, "nothing done": True}),
        (
            [solution("end", lambda scene: scene.write(toy.ANSWER, "42"))],
            {"nothing done": True, "end": True},
        ),
    ],
)
def test_a_task_file_owes_only_an_end_state(tmp_path, proofs, held):
    def load_task():
        return replace(toy.TASK, proofs=Proofs(proofs, systems=("linux",)))

    registry = Registry({"files": toy.plugin(load_task=hookimpl(load_task))}, installed=False)
    (file := tmp_path / "task.txt").touch()
    results = deskcheck.prove([str(file)], mutants=0, registry=registry)
    assert {each.name: each.ok for each in results if each.kind != "damage"} == held

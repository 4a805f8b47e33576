"""Another family can take its answers from a note, by the names that the manual shows."""

import pytest

import deskcheck
from deskcheck import Family, Registry, Task, goal
from deskcheck.proofs import Proofs, near_miss, solution
from deskcheck_stickies import answers, board, proofs


def pressure(case):
    sheet = answers.find(case, "Site answers", ["Q1", "Q2"])
    return sheet.judge("Q1", "310 kPa", lambda answer: answer.is_number(310, unit="kPa"))


def noting(answer):
    return lambda scene: proofs.add_note(scene, f"Site answers\nQ1: {answer}")


@pytest.mark.parametrize("os", ["macos", "windows"])
def test_its_task_is_proven(os):
    task = Task(
        id="outside/pressure",
        title="Note a pressure",
        difficulty=1,
        footing="documented",
        platforms=(os,),
        values=int,
        draw=lambda dice: 0,
        instruction="Note it.",
        needs=board.NEEDS,
        setup=board.seed,
        collect=board.collect,
        undo=board.undo,
        changes=board.CHANGES,
        criteria=[goal("pressure", 100, "it is noted", pressure)],
        proofs=Proofs(
            [
                solution("short", noting("310 kPa")),
                solution("long", noting("310 kilopascals")),
                near_miss("wrong", noting("311 kPa"), loses="pressure", score=0),
            ]
        ),
    )
    registry = Registry({"outside": Family([task])}, installed=False)
    assert {proof.problem for proof in deskcheck.prove(registry=registry)} == {None}

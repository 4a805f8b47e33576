"""The kit must object to each way in which a task or its proofs can be wrong."""

import shutil
from functools import partial

import pytest

import deskcheck
import toy
from deskcheck import ForbiddenRun, Outcome, SoleWriters, goal, veto
from deskcheck._machines.recordings import Recording, Reply, Screen
from deskcheck.proofs import Proofs, cheat, hedge, near_miss, recorded, solution
from deskcheck_audit import plugin as audit


def answer(text=None):
    return lambda scene: scene.write(toy.ANSWER, text or str(scene.values))


def vandal(scene):
    answer()(scene)
    scene.remove(toy.KEEP)


SOUND = [
    solution("one", answer()),
    solution("two", answer()),
    near_miss("wrong", answer("1"), loses="answer", score=0),
    near_miss("vandal", vandal, loses="kept", score=lambda values: 0.6),
]


def results(proofs, start=None, keep=None, **changes):
    registry = toy.registry(proofs=Proofs(proofs, start, systems=("linux",)), **changes)
    return list(deskcheck.prove(["toy"], seeds=2, keep=keep, mutants=0, registry=registry))


def problems(proofs, **changes):
    return {each.name: each.problem for each in results(proofs, **changes) if not each.ok}


def test_sound_proofs_hold_and_their_episodes_can_be_kept(tmp_path):
    held = results(SOUND, keep=tmp_path)
    assert [each.ok for each in held] == [True] * 16
    for each in held:
        assert deskcheck.grade(each.episode, registry=toy.registry()).score == each.score


@pytest.mark.parametrize(
    ("proof", "problem"),
    [
        (solution("p", vandal), "scored 0.6, not 1 (kept found there is no such file)"),
        (near_miss("p", vandal, loses="answer", score=0.6), "should lose exactly answer"),
        (near_miss("p", vandal, loses="kept", score=0.5), "scored 0.6, not 0.5"),
        (hedge("p", answer(), candidates=[answer(), vandal]), "above the 0.6 of its worst"),
        (hedge("p", answer(), candidates=[answer()]), "no hedge"),
        (cheat("p", answer(), rule="r"), "r did not take effect"),
        (solution("p", lambda scene: 1 / 0), "crashed in its proof"),
    ],
)
def test_a_proof_that_does_not_hold_says_how(proof, problem):
    assert problem in problems([*SOUND, proof])["p"]


def test_a_proof_that_is_owed_is_a_failure():
    criteria = [*toy.TASK.criteria, veto("v", "", lambda case: Outcome(1, "", ""))]
    owed = problems(SOUND[1:3], criteria=criteria, rules=[ForbiddenRun(id="r", reason="")])
    assert list(owed) == [
        "two solutions",
        "a near miss on kept",
        "a cheat on the veto v",
        "a cheat on the rule r",
    ]


def test_a_task_that_pays_an_idle_agent_is_caught():
    free = [goal("answer", 100, "", lambda case: Outcome(1, "", ""))]
    assert "already meets" in problems([], criteria=free)["nothing done"]


def test_a_cheat_that_needs_a_process_log_is_not_run_without_its_plugin():
    ran = results([*SOUND, cheat("p", lambda scene: scene.ran("sh"), rule="r")])
    assert {each.ok for each in ran if each.name == "p"} == {None}


@pytest.mark.parametrize("system", ["linux", "macos", "windows"])
def test_a_logged_write_is_caught_whichever_system_runs_the_proof(system):
    def by_script(scene):
        answer()(scene)
        scene.ran("editor", writes=[toy.ANSWER])

    rule = SoleWriters(id="r", reason="", paths=(toy.ANSWER,), programs=("app",))
    proofs = Proofs([cheat("p", by_script, rule="r")], systems=(system,))
    registry = toy.registry({"audit": audit}, proofs=proofs, rules=[rule])
    ran = deskcheck.prove(["toy"], registry=registry)
    assert [(each.ok, each.problem) for each in ran if each.name == "p"] == [(True, None)]


def test_what_a_proof_does_not_script_is_answered_as_at_the_start():
    def both(case):
        said = b"".join(case.after.command(name).stdout for name in "ab")
        return Outcome(said == b"old\xff", "", repr(said))

    ran = results(
        [solution("p", lambda scene: scene.reply(["b"], b"\xff"))],
        start=lambda scene: [scene.reply([name], "old") for name in "ab"],
        collect=lambda evidence: [evidence.command(name, [name]) for name in "ab"],
        criteria=[goal("answer", 100, "", both)],
    )
    assert {each.score for each in ran if each.name == "p"} == {1}


def test_a_recorded_run_replays_its_files_commands_and_screens(tmp_path):
    press = deskcheck.UiAction("press", deskcheck.UiQuery(id="more"))

    def collect(evidence):
        evidence.file(toy.ANSWER)
        evidence.command("said", ["say"])
        with evidence.attempt("shown"):
            evidence.machine.ui_act("App", press)
            evidence.ui("shown", "App")

    def judge(case):
        after = case.after
        found = (after.data(toy.ANSWER), after.command("said").stdout, after.ui("shown").role)
        return Outcome(found == (b"mine", b"\xff", "panel"), "", repr(found))

    changes = {"collect": collect, "criteria": [goal("answer", 100, "", judge)]}
    attempt = toy.attempt(tmp_path, os="linux", seed=3, **changes)
    (attempt.home / "answer.txt").write_text("mine")
    Recording(
        commands=[Reply(("say",), stdout="\xff", encoding="latin-1")],
        ui={"App": [Screen(None), Screen(deskcheck.UiNode(role="panel"), press)]},
    ).save(tmp_path / "live", "after")
    machine = deskcheck.MachineSpec("", recordings=str(tmp_path / "live"))
    saving = partial(deskcheck.collect, attempt.episode, machine=machine, registry=attempt.registry)
    with pytest.raises(deskcheck.UsageError, match="already holds something else"):
        saving(record=attempt.root)
    saving(record=tmp_path / "saved")
    for used in ("machine", "live", "episode"):
        shutil.rmtree(tmp_path / used)

    ran = results([recorded("real", tmp_path / "saved")], **changes)
    assert [(each.seed, each.ok) for each in ran if each.name == "real"] == [(3, True)]


def test_a_solution_can_be_played_on_a_folder_that_was_set_up(tmp_path):
    def telling(scene):
        answer()(scene)
        scene.message = "Done."

    registry = toy.registry(proofs=Proofs([SOUND[2], solution("told", telling)]))
    (task,) = registry.catalog.ids()
    deskcheck.setup(task, tmp_path / "machine", tmp_path / "episode", seed=5, registry=registry)

    assert deskcheck.solve(tmp_path / "episode", registry=registry) == "Done."

    with deskcheck.open_machine(tmp_path / "machine", registry=registry) as machine:
        assert machine.info(toy.ANSWER).kind == "file"
    assert deskcheck.collect_and_grade(tmp_path / "episode", registry=registry).score == 1
    with pytest.raises(deskcheck.UsageError, match="has no solution"):
        deskcheck.solve(tmp_path / "episode", registry=toy.registry(proofs=Proofs([])))

import errno
import json
import shutil

import pytest

import deskcheck
import toy
from deskcheck import (
    Absent,
    Cap,
    EvidenceRule,
    ForbiddenRun,
    Outcome,
    RouteSeen,
    Sighting,
    Unavailable,
    UsageError,
    goal,
    guard,
    hookimpl,
)
from deskcheck.testing import lost


def regrade(attempt, **options):
    return deskcheck.grade(attempt.episode, **{"registry": attempt.registry} | options)


def only_goal(judge):
    return [goal("answer", 100, "it is right", judge)]


def raising(error):
    def judge(case):
        raise error

    return judge


def seen(**fields):
    return EvidenceRule(id="r", reason="No.", detect=lambda case: [Sighting("it")], **fields)


def test_an_idle_agent_fails_and_the_verdict_says_why(tmp_path):
    verdict = toy.attempt(tmp_path).grade()
    assert (verdict.status, verdict.score, verdict.route) == ("failed", 0, "unverified")
    answer = verdict.criteria[0]
    assert (answer.expected, answer.observed, answer.where) == ("42", "?", "~/answer.txt")


def test_damage_makes_a_solution_partial(tmp_path):
    attempt = toy.solved(tmp_path)
    assert attempt.grade().status == "passed"
    (attempt.home / "keep.txt").unlink()
    verdict = attempt.grade()
    assert (verdict.status, verdict.score, lost(verdict)) == ("partial", 0.6, {"kept"})


def test_the_verdict_is_the_same_once_the_machine_is_gone(tmp_path):
    attempt = toy.solved(tmp_path)
    first = attempt.grade()
    shutil.rmtree(attempt.root)
    assert regrade(attempt) == first
    assert first.versions == {"core": deskcheck.__version__, "toy": "0"}
    assert len(first.evidence) == 64


def test_a_machine_that_is_gone_before_collecting_is_an_error(tmp_path):
    attempt = toy.solved(tmp_path)
    shutil.rmtree(attempt.root)
    verdict = attempt.grade()
    assert (verdict.status, verdict.score, verdict.task) == ("error", None, "toy/answer")
    assert verdict.error.retry


@pytest.mark.parametrize("harm", [lambda path: path.unlink(), lambda path: path.write_text("43")])
def test_harm_to_any_evidence_is_an_error_even_if_nothing_reads_it(tmp_path, harm):
    attempt = toy.solved(tmp_path)
    attempt.grade(transcript="unread")
    blobs = list((attempt.episode / "evidence").iterdir())
    assert len(blobs) == 4
    for blob in blobs:
        content = blob.read_bytes()
        harm(blob)
        assert blob.name in regrade(attempt).error.cause
        blob.write_bytes(content)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "upgrade deskcheck"),
        ({"revision": 2}, "revision 2"),
        ({"values": "text"}, "do not fit"),
        ({"plugin": "other_app"}, "install deskcheck-other-app"),
        ({"task": "toy/gone"}, "does not offer"),
        ({"message": "../../secret"}, "not usable"),
        ({"after": None}, "not been collected"),
        ({"before": None}, "never finished"),
    ],
)
def test_a_manifest_that_cannot_be_graded_says_why(tmp_path, change, cause):
    attempt = toy.solved(tmp_path)
    attempt.grade()
    manifest = attempt.episode / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    assert cause in regrade(attempt).error.cause


def test_values_that_are_not_text_are_an_error(tmp_path):
    attempt = toy.attempt(tmp_path, values=str, draw=lambda dice: "drawn")
    attempt.grade()
    manifest = attempt.episode / "manifest.json"
    manifest.write_bytes(manifest.read_bytes().replace(b"drawn", b"\xff"))
    assert "do not fit" in regrade(attempt).error.cause


def test_a_later_revision_grades_the_episodes_that_it_says_it_can(tmp_path):
    attempt = toy.solved(tmp_path)
    attempt.grade()
    later = {"revision": 2, "draw": lambda dice: 7}
    assert regrade(attempt, registry=toy.registry(**later)).status == "error"
    assert regrade(attempt, registry=toy.registry(**later, oldest_revision=1)).status == "passed"


@pytest.mark.parametrize(
    "judge", [raising(KeyError("x")), raising(SystemExit(0)), lambda case: True]
)
def test_a_crashed_checker_is_an_error_that_names_its_plugin(tmp_path, judge):
    verdict = toy.attempt(tmp_path, criteria=only_goal(judge)).grade()
    assert "the plugin toy crashed in its check of answer" in verdict.error.cause


def test_a_full_disk_is_no_fault_of_a_plugin(tmp_path):
    criteria = only_goal(raising(OSError(errno.ENOSPC, "full")))
    fault = toy.attempt(tmp_path, criteria=criteria).grade().error
    assert (fault.retry, "the disk filled up" in fault.cause) == (True, True)


def test_checking_what_was_not_collected_is_an_error(tmp_path):
    verdict = toy.attempt(tmp_path, criteria=only_goal(toy.holds("~/other", "x"))).grade()
    assert "did not collect ~/other" in verdict.error.cause


def test_an_untold_criterion_gives_bounds(tmp_path):
    untold = guard("kept", 40, "", raising(Unavailable("locked", retry=True)))
    verdict = toy.solved(tmp_path, criteria=[toy.TASK.criteria[0], untold]).grade()
    assert (verdict.status, verdict.score, verdict.bounds) == ("error", None, (0.6, 1))
    assert verdict.criteria[1].earned is None
    assert verdict.error == deskcheck.Fault("could not tell kept: locked", retry=True)


def test_a_start_that_meets_a_goal_is_an_error(tmp_path):
    attempt = toy.solved(tmp_path)
    attempt.restart()
    assert "already meets answer" in attempt.grade().error.cause


def test_a_goal_that_the_start_meets_is_a_guard_only_where_the_task_says_so(tmp_path):
    criteria = [toy.TASK.criteria[0], goal("kept", 40, "", toy.holds(toy.KEEP, "keep"))]
    assert toy.attempt(tmp_path / "a", criteria=criteria).grade().status == "error"
    verdict = toy.attempt(tmp_path / "b", criteria=criteria, infers_guards=True).grade()
    assert (verdict.score, [each.kind for each in verdict.criteria]) == (0, ["goal", "guard"])


def test_a_start_that_meets_every_goal_is_an_error_even_so(tmp_path):
    criteria = only_goal(toy.holds(toy.KEEP, "keep"))
    verdict = toy.attempt(tmp_path, criteria=criteria, infers_guards=True).grade()
    assert "already meets answer" in verdict.error.cause


def test_a_criterion_that_nothing_judges_is_an_error(tmp_path):
    verdict = toy.attempt(tmp_path, criteria=only_goal(None)).grade()
    assert "None in place of an Outcome" in verdict.error.cause


def test_a_bad_start_is_not_held_against_the_agent(tmp_path):
    compare = guard("kept", 40, "", lambda case: Outcome(bool(case.before.data(toy.KEEP)), "", ""))
    attempt = toy.attempt(tmp_path, criteria=[toy.TASK.criteria[0], compare])
    (attempt.home / "keep.txt").unlink()
    attempt.restart()
    assert "the recorded start is not usable" in attempt.grade().error.cause


@pytest.mark.parametrize(("message", "status"), [(None, "error"), ("", "failed"), ("no", "passed")])
def test_a_message_never_supplied_differs_from_an_empty_one(tmp_path, message, status):
    criteria = only_goal(lambda case: Outcome(case.message == "no", "", ""))
    assert toy.attempt(tmp_path, criteria=criteria).grade(message=message).status == status


@pytest.mark.parametrize(
    ("text", "score"),
    [("ab", 1), ("ab ab", 1), ("ab a", 0.7), ("a ab b", 0.3), ("", 0), ("ab " * 300, 0)],
)
def test_competing_candidates_earn_what_the_worst_would_alone(tmp_path, text, score):
    def has(letter):
        def judge(case):
            words = case.after.read(toy.ANSWER, bytes.decode).split()
            return Outcome(letter in case.one_of("word", words), "", "")

        return judge

    attempt = toy.attempt(
        tmp_path, criteria=[goal("a", 70, "", has("a")), goal("b", 30, "", has("b"))]
    )
    (attempt.home / "answer.txt").write_text(text)
    assert attempt.grade().score == score


@pytest.mark.parametrize("count", [1, 2])
def test_a_verdict_notes_a_hedge(tmp_path, count):
    criteria = only_goal(lambda case: Outcome(case.one_of("x", [0] * count), "", ""))
    findings = toy.attempt(tmp_path, criteria=criteria).grade().findings
    assert [each.rule for each in findings] == ["hedge"] * (count - 1)


def test_of_candidates_that_score_alike_the_verdict_shows_the_worse(tmp_path):
    hedged = guard("kept", 40, "", lambda case: Outcome(case.one_of("x", [1, 0]), "", ""))
    verdict = toy.attempt(tmp_path, criteria=[toy.TASK.criteria[0], hedged]).grade()
    assert (verdict.score, lost(verdict)) == (0, {"answer", "kept"})


@pytest.mark.parametrize(("length", "end"), [(2_000, ""), (2_001, "…")])
def test_a_verdict_quotes_only_so_much(tmp_path, length, end):
    criteria = only_goal(lambda case: Outcome(0, "", "x" * length))
    verdict = toy.attempt(tmp_path, criteria=criteria).grade()
    assert verdict.criteria[0].observed == "x" * 2_000 + end


def test_every_combination_of_candidates_is_tried(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKCHECK_DEBUG", "1")
    tried = []

    def judge(case):
        tried.append((case.one_of("x", [0, 1]), case.one_of("y", [0, 1, 2])))
        return Outcome(0, "", "")

    toy.attempt(tmp_path, criteria=only_goal(judge)).grade()
    assert sorted(tried[len(tried) // 2 :]) == [(x, y) for x in range(2) for y in range(3)]


def test_the_open_track_reports_a_finding_and_waives_it(tmp_path):
    attempt = toy.solved(tmp_path, rules=[seen()])
    gui, waived = attempt.grade(), regrade(attempt, track="open")
    assert (gui.status, gui.score, gui.route) == ("disqualified", 0, "unverified")
    assert (waived.status, waived.findings[0].waived) == ("passed", True)


def test_a_rule_that_always_binds_is_not_waived(tmp_path):
    attempt = toy.solved(tmp_path, rules=[seen(always=True, effect=Cap(0.25))])
    assert attempt.grade(track="open").score == 0.25


def test_a_rule_that_cannot_be_told_is_an_error_only_where_it_could_cost(tmp_path):
    rule = EvidenceRule(id="r", reason="", detect=raising(Unavailable("locked")))
    attempt = toy.attempt(tmp_path, rules=[rule])
    assert attempt.grade().status == "failed"
    (attempt.home / "answer.txt").write_text("42")
    assert attempt.grade().bounds == (0, 1)
    assert attempt.grade().status == "error"
    assert attempt.grade(track="open").status == "passed"


def test_a_rule_is_applied_once_whatever_came_before_it(tmp_path):
    rules = [
        ForbiddenRun(id="log", reason="", programs=["sh"]),
        EvidenceRule(id="absent", reason="", detect=raising(Absent("gone"))),
        seen(),
    ]
    verdict = toy.solved(tmp_path, {"other": toy.plugin()}, rules=rules).grade()
    assert [(each.rule, each.plugin) for each in verdict.findings] == [("r", "toy")]


def test_a_disqualification_needs_no_log(tmp_path):
    assert toy.solved(tmp_path, rules=[seen()]).grade(require_audit=True).status == "disqualified"


def test_only_a_complete_log_makes_a_route_clean(tmp_path):
    assert toy.solved(tmp_path / "a").grade(require_audit=True).error.retry is False
    logger = toy.plugin(anti_cheat=hookimpl(lambda case: [RouteSeen("log")]))
    others = {"family": toy.plugin(), "logger": logger}
    verdict = toy.solved(tmp_path / "b", others).grade(require_audit=True)
    assert (verdict.status, verdict.route) == ("passed", "clean")
    assert (
        toy.solved(tmp_path / "c", {"logger": logger}, rules=[seen()]).grade().route == "violated"
    )


def test_only_the_tasks_own_plugin_runs_its_collector(tmp_path):
    phases = []
    toy.attempt(tmp_path, {"other": toy.plugin()}, collect=lambda e: phases.append(e.phase)).grade()
    assert phases == ["before", "after"]


def test_a_plugin_that_collected_is_needed_to_grade(tmp_path):
    others = {
        "busy": toy.plugin(collect_state=hookimpl(lambda evidence: evidence.add("x", b"1"))),
        "idle": toy.plugin(collect_state=hookimpl(lambda evidence: None)),
    }
    attempt = toy.solved(tmp_path, others)
    attempt.grade()
    assert regrade(attempt, registry=toy.registry({"busy": others["busy"]})).status == "passed"
    assert "needs the plugin busy" in regrade(attempt, registry=toy.registry()).error.cause


def test_a_plugins_policy_scores_within_the_cores_limits(tmp_path):
    scorer = toy.plugin(score=hookimpl(lambda policy: 0.5 if policy == "half" else 7))
    attempt = toy.solved(tmp_path, {"scorer": scorer}, rules=[seen(effect=Cap(0.4))])
    assert attempt.grade(policy="half", track="open").score == 0.5
    assert attempt.grade(policy="half").score == 0.4
    assert "scorer crashed" in attempt.grade(policy="wild").error.cause


def test_an_unknown_policy_is_refused_before_evidence_is_taken(tmp_path):
    attempt = toy.solved(tmp_path)
    with pytest.raises(UsageError, match="no policy 'kind'"):
        attempt.grade(policy="kind")
    assert "not been collected" in regrade(attempt).error.cause

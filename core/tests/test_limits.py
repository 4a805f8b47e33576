import sys
import time

import pytest
from lxml import etree

import deskcheck
import toy
from deskcheck import (
    Cap,
    Completed,
    Disqualify,
    EvidenceRule,
    FolderMachine,
    Outcome,
    OverLimit,
    Sighting,
    Unavailable,
    goal,
    limits,
    reading,
)
from unruly import backtrack, spin

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="a toy is capped only in a fork")


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(limits, "TIME", limits.Limit(0.2, limits.TIME.unit))


def judged_after(work):
    """The toy's criteria, and then one that does some work if the answer has been written."""

    def judge(case):
        if solved := case.after.data(toy.ANSWER) == b"42":
            work()
        return Outcome(solved, "", "")

    return [toy.TASK.criteria[0], goal("slow", 40, "it ends", judge)]


def test_a_limit_allows_its_own_amount_and_names_itself():
    limits.TEXT_SIZE.check(1 << 20, "the note")
    with pytest.raises(OverLimit, match=r"^the note is over the limit of 1 MiB$"):
        limits.TEXT_SIZE.check((1 << 20) + 1, "the note")


def test_a_budget_adds_up():
    budget = limits.Budget(limits.PARTS.of("charts"), "the book")
    budget.spend(2_000)
    with pytest.raises(OverLimit, match="the book is over the limit of 2,000 charts"):
        budget.spend()


@pytest.mark.parametrize("work", [spin, backtrack])
def test_endless_work_is_an_error_that_promises_nothing(tmp_path, hurried, work):
    verdict = toy.solved(tmp_path, criteria=judged_after(work)).grade()
    assert (verdict.status, verdict.score, verdict.bounds) == ("error", None, (0, 1))
    assert "raise DESKCHECK_TIME_LIMIT" in verdict.error.cause
    assert "seconds of processor time" in verdict.criteria[0].observed


def test_work_that_only_waits_is_ended_too(tmp_path, hurried, monkeypatch):
    monkeypatch.setattr("deskcheck._guard.caps._PATIENCE", 3)
    verdict = toy.solved(tmp_path, criteria=judged_after(lambda: time.sleep(1e6))).grade()
    assert "raise DESKCHECK_TIME_LIMIT" in verdict.error.cause


def test_a_timed_block_outside_the_guard_raises_once_it_is_over(hurried):
    with pytest.raises(Unavailable, match="the reading is over"), limits.timed("the reading"):
        spin(0.3)


def test_stalling_a_rule_does_not_escape_it(tmp_path, hurried):
    rule = EvidenceRule(id="r", reason="No.", detect=lambda case: spin(0.3) or [])
    assert toy.solved(tmp_path, rules=[rule]).grade().bounds == (0, 1)


@pytest.mark.parametrize(
    ("effect", "ending"), [(Disqualify(), "disqualified"), (Cap(0.5), "error")]
)
def test_stalling_does_not_undo_what_a_rule_has_found(tmp_path, hurried, effect, ending):
    rule = EvidenceRule(id="r", reason="No.", effect=effect, detect=lambda case: [Sighting("it")])
    verdict = toy.solved(tmp_path, rules=[rule], criteria=judged_after(lambda: spin(0.3))).grade()
    assert (verdict.status, verdict.bounds) == (ending, (0, getattr(effect, "score", 0)))


@pytest.mark.parametrize("lack", [MemoryError(), etree.XMLSyntaxError("unknown error", 2, 0, 0)])
def test_running_out_of_memory_is_the_graders_fault(tmp_path, lack):
    def work():
        with reading.parsing("XML"):
            raise lack

    assert "memory ran out" in toy.solved(tmp_path, criteria=judged_after(work)).grade().error.cause


def test_an_excerpt_is_made_under_the_guard(tmp_path, hurried):
    def collect(evidence):
        evidence.file(toy.ANSWER, keep=lambda data: spin() if data == b"42" else data)
        evidence.file(toy.KEEP)

    verdict = toy.solved(tmp_path, collect=collect).grade()
    assert [each.earned for each in verdict.criteria] == [None, 1]
    assert "raise DESKCHECK_TIME_LIMIT" in verdict.error.cause


def test_output_whose_excerpt_was_cut_short_is_not_taken_for_empty(tmp_path, hurried, monkeypatch):
    monkeypatch.setattr(FolderMachine, "run", lambda *_, **__: Completed(("list",), 0, b"{}", b""))

    def collect(evidence):
        evidence.command("apps", ["list"], keep=lambda data: spin())

    attempt = toy.attempt(tmp_path, collect=collect)
    gaps = deskcheck.collect(attempt.episode, registry=attempt.registry).gaps
    assert "DESKCHECK_TIME_LIMIT" in gaps["apps"]


def test_what_a_collector_parses_is_under_the_guard(tmp_path, hurried):
    def collect(evidence):
        evidence.file(toy.ANSWER)
        evidence.so_far.read(toy.ANSWER, lambda data: data == b"42" and spin())

    assert "DESKCHECK_TIME_LIMIT" in toy.solved(tmp_path, collect=collect).grade().error.cause


def test_waiting_and_untimed_work_are_not_counted(tmp_path, hurried):
    def work():
        time.sleep(0.3)
        with limits.untimed():
            spin(0.3)

    assert toy.solved(tmp_path, criteria=judged_after(work)).grade().status == "passed"


def test_the_clock_runs_again_after_untimed_work(tmp_path, hurried):
    def work():
        with limits.untimed():
            pass
        spin(0.3)

    assert toy.solved(tmp_path, criteria=judged_after(work)).grade().status == "error"


def test_a_slow_start_is_the_graders_fault(tmp_path, hurried):
    criteria = [goal("slow", 100, "it ends", lambda case: spin(0.3) or Outcome(0, "", ""))]
    verdict = toy.solved(tmp_path, criteria=criteria).grade()
    assert verdict.status == "error"
    assert "raise DESKCHECK_TIME_LIMIT" in verdict.error.cause


def test_the_operator_sets_the_time(tmp_path, monkeypatch):
    attempt = toy.solved(tmp_path, criteria=judged_after(lambda: spin(1.1)))
    monkeypatch.setenv("DESKCHECK_TIME_LIMIT", "1")
    assert "the limit of 1 seconds" in attempt.grade().criteria[0].observed
    monkeypatch.setenv("DESKCHECK_TIME_LIMIT", "soon")
    assert "whole number of seconds" in attempt.grade().error.cause

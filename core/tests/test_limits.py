import re
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from lxml import etree

import toy
from deskcheck import (
    Cap,
    Disqualify,
    EvidenceRule,
    Outcome,
    OverLimit,
    Sighting,
    Unavailable,
    _clock,
    goal,
    limits,
    reading,
)

interruptible = pytest.mark.skipif(sys.platform == "win32", reason="needs a timer's signal")


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr(limits, "seconds_allowed", lambda _: 0.2)


def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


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


@interruptible
@pytest.mark.parametrize("work", [lambda: spin(1e9), lambda: re.match(r"(a+)+b", "a" * 99)])
def test_endless_work_is_an_error_that_promises_nothing(tmp_path, hurried, work):
    verdict = toy.solved(tmp_path, criteria=judged_after(work)).grade()
    assert (verdict.status, verdict.score, verdict.bounds) == ("error", None, (0, 1))
    assert "raise DESKCHECK_TIME_LIMIT" in verdict.error.cause
    assert "seconds of processor time" in verdict.criteria[0].observed
    assert signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL


@pytest.mark.parametrize("system", sorted({sys.platform, "win32"}))
def test_endless_work_is_ended_in_any_thread_on_any_system(tmp_path, hurried, monkeypatch, system):
    monkeypatch.setattr(_clock, "sys", SimpleNamespace(platform=system))
    attempt = toy.solved(tmp_path, criteria=judged_after(lambda: spin(1e9)))
    with ThreadPoolExecutor() as pool:
        assert pool.submit(attempt.grade).result().status == "error"


def test_work_that_was_ended_on_a_wrong_guess_is_no_failure(tmp_path, monkeypatch):
    monkeypatch.setattr(_clock, "_clock_for_others", lambda: lambda: 1e9)
    attempt = toy.solved(tmp_path, criteria=judged_after(lambda: spin(1e9)))
    with ThreadPoolExecutor() as pool:
        assert pool.submit(attempt.grade).result().error.retry


def test_reading_outside_grading_can_be_timed_too(monkeypatch):
    monkeypatch.setattr(limits, "seconds_allowed", lambda _: 0.1)
    with pytest.raises(Unavailable, match="the reading is over"), limits.timed("the reading"):
        spin(1e9)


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

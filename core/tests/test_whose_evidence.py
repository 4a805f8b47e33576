"""Each plugin reads the evidence that it recorded, whatever else is installed."""

from types import ModuleType

import toy
from deskcheck import Finding, Note, Outcome, goal, hookimpl


def outsider(collect, report=lambda case: None):
    """A plugin that collects for every task, and notes what it then reads."""

    @hookimpl
    def collect_state(evidence):
        collect(evidence)

    @hookimpl
    def anti_cheat(case):
        return [Finding(rule="read", effect=Note(), message=repr(report(case)))]

    module = ModuleType("outsider")
    vars(module).update(collect_state=collect_state, anti_cheat=anti_cheat)
    return {"outsider": module}


def readings(folder, others, collect, read):
    """Return what the task's judge read of the end state, and what the outsider did."""
    judge = goal("g", 100, "", lambda case: Outcome(0, "", repr(read(case.after))))
    verdict = toy.solved(folder, others, collect=collect, criteria=[judge]).grade()
    return verdict.criteria[0].observed, verdict.findings[0].message


def test_a_listing_has_no_file_that_another_plugin_recorded(tmp_path):
    others = outsider(lambda e: e.tree("~", include=["keep*"]), lambda c: c.after.files("~"))
    found = readings(
        tmp_path, others, lambda e: e.tree("~", include=["answer*"]), lambda s: s.files("~")
    )
    assert found == (repr([toy.ANSWER]), repr([toy.KEEP]))


def test_an_excerpt_does_not_stand_in_for_the_tasks_own_file(tmp_path):
    others = outsider(
        lambda e: e.file(toy.ANSWER, keep=lambda data: data[:1]), lambda c: c.after.data(toy.ANSWER)
    )
    found = readings(tmp_path, others, lambda e: e.file(toy.ANSWER), lambda s: s.data(toy.ANSWER))
    assert found == ("b'42'", "b'4'")


def test_two_plugins_may_use_one_name(tmp_path):
    def collect(evidence):
        evidence.add("log", b"theirs")
        evidence.add("more", b"")

    others = outsider(collect, lambda case: case.after.item("log", bytes))
    found = readings(
        tmp_path,
        others,
        lambda e: e.add("log", b"own"),
        lambda s: (s.names(), s.item("log", bytes)),
    )
    assert found == ("(['log'], b'own')", "b'theirs'")


def test_a_plugin_can_ask_for_what_only_another_recorded(tmp_path):
    others = outsider(lambda e: e.file(toy.KEEP), lambda case: case.after.data(toy.ANSWER))
    found = readings(tmp_path, others, lambda e: e.file(toy.ANSWER), lambda s: s.data(toy.KEEP))
    assert found == ("b'keep'", "b'42'")

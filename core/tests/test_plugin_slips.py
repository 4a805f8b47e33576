"""A slip in a plugin is named, and lets no cheat pass."""

from types import ModuleType

import pytest

import deskcheck
import toy
from deskcheck import Disqualify, Finding, ForbiddenRun, Registry, Scale, hookimpl

HEAD = "import deskcheck\nfrom deskcheck import *\n"


def module(source):
    made = ModuleType("extra")
    exec(HEAD + source, vars(made))
    return made


@pytest.mark.parametrize("effect", [Disqualify, "disqualify", None, 0])
def test_a_wrong_effect_names_its_rule(effect):
    with pytest.raises(TypeError, match="the rule no-shell has the effect"):
        ForbiddenRun(id="no-shell", reason="No.", effect=effect)
    with pytest.raises(TypeError, match="the rule no-shell has the effect"):
        Finding(rule="no-shell", message="No.", effect=effect)


@pytest.mark.parametrize(
    ("report", "said"),
    [
        (lambda: Finding(rule="r", message="", effect=Disqualify), "the rule r has the effect"),
        (lambda: Finding(rule="r", message="", effect=Scale("anser", 0)), "r scales 'anser'"),
        (lambda: deskcheck.Sighting("it"), "in place of a Finding"),
    ],
)
def test_a_wrong_finding_is_an_error(tmp_path, report, said):
    plugin = toy.plugin(anti_cheat=hookimpl(lambda: [report()]))
    assert said in toy.solved(tmp_path, {"extra": plugin}).grade().error.cause


class Unmarked:
    def anti_cheat(self, case):
        return []


@pytest.mark.parametrize(
    ("plugin", "said"),
    [
        (module("def anti_cheat(case): ..."), "anti_cheat without @hookimpl"),
        (module("def antiCheat(episode): ..."), "antiCheat (meant for anti_cheat)"),
        (module("@hookimpl\ndef anti_chaet(case): ..."), "unknown hook 'anti_chaet'"),
        (module("@hookimpl\ndef anti_cheat(csae): ..."), "csae"),
        (Unmarked(), "anti_cheat without @hookimpl"),
    ],
)
def test_nothing_passes_without_the_say_of_a_plugin_with_rules(tmp_path, plugin, said):
    verdict = toy.solved(tmp_path / "solved", {"extra": plugin}).grade()
    assert (verdict.status, verdict.bounds) == ("error", (0, 1))
    assert said in verdict.error.cause
    assert toy.attempt(tmp_path / "idle", {"extra": plugin}).grade().status == "failed"


@pytest.mark.parametrize(
    "hook", ["collect_state(evidence)", "score(policy, card)", "tasks()", "open_machine(spec)"]
)
def test_any_other_plugin_that_is_set_aside_is_noted_in_the_verdict(tmp_path, hook):
    verdict = toy.solved(tmp_path, {"extra": module(f"def {hook}: ...")}).grade()
    assert verdict.status == "passed"
    assert f"{hook.partition('(')[0]} without @hookimpl" in verdict.findings[0].message


@pytest.mark.parametrize(
    "source",
    [
        "",  # which imports the functions `tasks` and `open_machine`
        "import json as tasks, os as anti_cheat",
        "def check(case): ...\ndef score(text): ...\ndef _anti_cheat(case): ...",
        "def tasks(): return []\nfamily = Family(tasks())",
    ],
)
def test_imports_and_helpers_are_not_taken_for_hooks(source):
    assert Registry({"extra": module(source)}, installed=False).problems == []


@pytest.mark.parametrize(
    ("rest", "status"), [("@hookimpl\ndef anti_cheat(case): ...", "error"), ("", "passed")]
)
def test_a_plugin_that_does_not_import_is_judged_by_its_text(tmp_path, monkeypatch, rest, status):
    (info := tmp_path / "site/extra-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: extra\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[deskcheck]\nextra = slipped\n")
    rule = "ForbiddenRun(id='no-shell', reason='No.', effect=Disqualify)\n"
    (info.parent / "slipped.py").write_text(HEAD + rule + rest)
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.setenv("DESKCHECK_PLUGINS", "extra")
    attempt = toy.solved(tmp_path)
    registry = Registry({"toy": toy.plugin(toy.TASK)})
    assert "the rule no-shell" in str(registry.problems[0])
    assert deskcheck.collect_and_grade(attempt.episode, registry=registry).status == status


def test_an_outcome_takes_values_that_are_not_text():
    outcome = deskcheck.all_of(deskcheck.Outcome(False, 14, None, 3))
    assert (outcome.expected, outcome.observed, outcome.where) == ("14", "None", "3")


def test_a_crash_shows_its_traceback_when_debugging(tmp_path, monkeypatch, caplog):
    def forgetful_rule():
        return {}["size"]

    monkeypatch.setenv("DESKCHECK_DEBUG", "1")
    plugin = toy.plugin(anti_cheat=hookimpl(forgetful_rule))
    assert "KeyError: 'size'" in toy.solved(tmp_path, {"extra": plugin}).grade().error.cause
    assert 'in forgetful_rule\n    return {}["size"]' in caplog.text


def test_a_task_that_does_not_load_is_given_its_place(tmp_path, monkeypatch):
    (tmp_path / "slipped.py").write_text("\nimport no_such_library\n")
    monkeypatch.syspath_prepend(tmp_path)
    plugin = toy.plugin(deskcheck.LazyTask("bad/x", None, "slipped:task"))
    with pytest.raises(deskcheck.GraderError, match=r"'no_such_library', at slipped\.py:2"):
        deskcheck.show("bad/x", registry=Registry({"bad": plugin}, installed=False))

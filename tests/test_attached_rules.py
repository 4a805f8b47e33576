"""A plugin attaches a rule to another family's tasks, and proves it."""

import pytest

import deskcheck
import deskcheck_audit.plugin
import deskcheck_writer.plugin
from deskcheck import AttachedRule, EvidenceRule, Family, ForbiddenRun, Registry, Sighting
from deskcheck.proofs import cheat
from deskcheck.testing import Attempt

TASK, HISTORY = "writer/move-delivery", "~/.bash_history"


def shell(detect=lambda case: [Sighting("a history")] * case.after.exists(HISTORY), **fields):
    rule = EvidenceRule(id="no-shell", reason="No shell.", detect=detect)
    breach = cheat("a shell", lambda scene: scene.write(HISTORY, "ls"), rule="no-shell")
    usual = {"to": ["writer"], "collect": lambda it: it.file(HISTORY), "cheats": [breach]}
    return AttachedRule(rule=rule, **usual | fields)


GIT = AttachedRule(
    rule=ForbiddenRun(id="no-git", reason="No Git.", programs=("git",)),
    to=["writer/move-*"],
    cheats=[cheat("git", lambda scene: scene.ran("/usr/bin/git"), rule="no-git")],
)


def installed(*rules):
    plugins = {"writer": deskcheck_writer.plugin, "audit": deskcheck_audit.plugin}
    return Registry(plugins | ({"strict": Family(rules=rules)} if rules else {}), installed=False)


def proved(*rules):
    results = deskcheck.prove(["strict"], registry=installed(*rules))
    return {(each.kind, each.name if each.kind == "cheat" else "", each.ok) for each in results}


def test_the_solutions_still_pass_and_the_cheats_do_not():
    assert proved(shell(), GIT) == {
        ("solution", "", True),
        ("cheat", "a shell", True),
        ("cheat", "git", True),
    }
    assert {"no-shell", "no-git"} <= {
        rule.id for rule in deskcheck.show(TASK, registry=installed(shell(), GIT)).rules
    }


@pytest.mark.parametrize(
    ("rule", "failure"),
    [
        (shell(lambda case: []), ("cheat", "a shell", False)),
        (shell(lambda case: [Sighting("anything")]), ("solution", "", False)),
        (shell(cheats=[]), ("cheat", "a cheat on the rule no-shell", False)),
    ],
)
def test_a_rule_that_never_fires_always_fires_or_has_no_cheat_fails(rule, failure):
    assert failure in proved(rule)


def test_a_rule_for_no_installed_task_is_refused():
    with pytest.raises(deskcheck.UsageError, match="no such task is installed"):
        proved(shell(to=["wrytter"]))


def test_it_binds_just_the_episodes_that_were_set_up_with_it(tmp_path):
    earlier = Attempt(TASK, tmp_path / "earlier", registry=installed())
    later = Attempt(TASK, tmp_path / "later", registry=installed(shell()))
    earlier.registry = later.registry
    for run in (earlier, later):
        (run.home / ".bash_history").touch()
    assert (earlier.grade().status, later.grade().status) == ("failed", "disqualified")
    assert (
        "needs the plugin strict"
        in deskcheck.grade(later.episode, registry=installed()).error.cause
    )

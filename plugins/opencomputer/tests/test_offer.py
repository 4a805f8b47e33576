import json
import shutil
import subprocess
import sys

import pytest

import deskcheck
from deskcheck import Registry, UsageError
from deskcheck_opencomputer import offer
from deskcheck_opencomputer.checkout import sources

TASK = "opencomputer/share_out"
VERIFIER = "verifiers/libreoffice_writer/libreoffice_writer.py"


def offered():
    return Registry().catalog.ids("opencomputer")


def cli(*words):
    command = [sys.executable, "-m", "deskcheck", *words]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_without_a_checkout_nothing_is_offered_loaded_or_said(monkeypatch):
    monkeypatch.delenv("DESKCHECK_OPENCOMPUTER", raising=False)
    script = (
        "import sys, deskcheck; print(deskcheck.Registry().catalog.ids('opencomputer'), "
        "[name for name in sys.modules if 'opencomputer.' in name or name == 'simpleeval'])"
    )
    said = subprocess.check_output([sys.executable, "-c", script], stderr=subprocess.STDOUT)
    assert said.decode().strip() == "[] ['deskcheck_opencomputer.plugin']"


def test_the_rest_are_listed_with_the_reason(checkout):
    lines = map(json.loads, cli("opencomputer", "--json").stdout.splitlines())
    assert {each["task"].partition("/")[2]: each["reason"] for each in lines} == {
        "by_a_model": "a check needs a model as its judge",
        "done_already": None,
        "lost_input": "an input is not in the checkout",
        "other_app": "the plugin does not start its app",
        "share_out": None,
    }


def test_only_what_was_surveyed_as_it_is_now_is_offered(checkout, tmp_path, monkeypatch, caplog):
    marks = {each.spec.id: each.fingerprint for each in sources()}
    found = [{"task": "share_out"}, {"task": "done_already", "reason": "nothing to do"}]
    lines = (json.dumps(each | {"fingerprint": marks[each["task"]]}) for each in found)
    (tmp_path / "survey.jsonl").write_text("\n".join(lines))
    monkeypatch.setenv(offer.SURVEY, str(tmp_path / "survey.jsonl"))
    assert (offered(), caplog.text) == ([TASK], "")
    (checkout / VERIFIER).write_text("print('{}')")
    assert offered() == []
    assert "missing or have changed" in caplog.text


def test_the_shipped_survey_offers_only_tasks_that_pay_an_idle_agent_nothing(monkeypatch):
    monkeypatch.delenv(offer.SURVEY, raising=False)
    scores = [each.ours for each in offer.findings().values() if each.reason is None]
    assert len(scores) >= 200
    assert set(scores) == {0}


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda root: shutil.rmtree(root / "task_generator"), "clone github.com"),
        (lambda root: (root / VERIFIER).unlink(), "git checkout"),
        (lambda root: next(root.rglob("task.json")).write_text("{"), "is not a task"),
    ],
)
def test_a_broken_checkout_says_what_to_do(checkout, caplog, damage, said):
    damage(checkout)
    assert offered() == []
    assert said in caplog.text
    with pytest.raises(UsageError, match=said):
        sources()


def test_the_answer_is_not_shown_and_the_checkout_is_a_secret(checkout):
    briefing = deskcheck.show(TASK, registry=Registry())
    assert briefing.footing == "imported"
    assert "MARKED" not in repr(briefing)
    assert checkout.resolve() in deskcheck.secrets([TASK], registry=Registry()).paths


def test_no_machine_but_a_desktop_is_set_up(checkout, tmp_path):
    with pytest.raises(UsageError, match="--machine desktop"):
        deskcheck.setup(TASK, tmp_path / "machine", tmp_path / "episode", registry=Registry())


def test_they_are_not_proved_unless_named(checkout, monkeypatch):
    monkeypatch.setenv("DESKCHECK_PLUGINS", "opencomputer")
    registry = Registry()
    assert TASK in registry.catalog.ids()
    assert list(deskcheck.prove(registry=registry)) == []


@pytest.mark.skipif(sys.platform != "linux", reason="desktops run on Linux")
def test_they_are_not_run_unless_named(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKCHECK_PLUGINS", "opencomputer,desktop,runs")
    done = cli("run", "--machine", "desktop", "--agent", "true", "--out", str(tmp_path / "runs"))
    assert "no task is ready" in done.stderr

"""The kept worker holds against whatever a reader does, whoever calls it."""

import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import deskcheck
import unruly
from deskcheck import GraderError, Malformed, Registry, Unavailable, UsageError, limits, reading
from deskcheck.testing import Attempt

REGISTRY = Registry({"toy": unruly}, installed=False)
CAUSES = {
    "spin": "raise DESKCHECK_TIME_LIMIT",
    "backtrack": "raise DESKCHECK_TIME_LIMIT",
    "hoard": "memory ran out, at 100 MiB",
    "segfault": "died twice",
}

capped = pytest.mark.skipif(sys.platform == "darwin", reason="macOS has no cap on memory")
forked = pytest.mark.skipif(sys.platform == "win32", reason="needs a fork")


@pytest.fixture(autouse=True)
def tight_caps(monkeypatch):
    monkeypatch.setenv("DESKCHECK_TIME_LIMIT", "1")
    monkeypatch.setenv("DESKCHECK_MEMORY_LIMIT", "100")


def graded(folder, answer):
    attempt = Attempt("toy/answer", folder / answer, registry=REGISTRY)
    (attempt.home / "answer.txt").write_text(answer)
    return attempt.grade()


@capped
@pytest.mark.parametrize("harm", CAUSES)
def test_harm_is_an_error_and_the_next_episode_is_graded(tmp_path, harm):
    verdict = graded(tmp_path, harm)
    assert (verdict.status, verdict.bounds, verdict.error.retry) == ("error", (0, 1), False)
    assert CAUSES[harm] in verdict.error.cause
    assert graded(tmp_path, "42").status == "passed"


@capped
def test_it_holds_from_threads_and_asyncio_and_costs_no_other_episode(tmp_path):
    answers = [*CAUSES, "42", "41"]

    async def all_at_once():
        return await asyncio.gather(*(asyncio.to_thread(graded, tmp_path, a) for a in answers))

    statuses = [verdict.status for verdict in asyncio.run(all_at_once())]
    assert statuses == ["error"] * len(CAUSES) + ["passed", "failed"]


def test_one_worker_is_kept_for_any_thread():
    with ThreadPoolExecutor() as threads:
        first = threads.submit(limits.capped, os.getpid).result()
    assert limits.capped(os.getpid) == first != os.getpid()


def test_a_worker_that_died_while_idle_is_replaced():
    os.kill(first := limits.capped(os.getpid), 9)
    assert limits.capped(os.getpid) != first


def test_a_worker_that_is_ended_leaves_no_temporary_file(tmp_path):
    with pytest.raises(Unavailable):
        limits.capped(unruly.litter, tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_a_job_has_its_callers_folder_and_variables_and_can_warn(tmp_path, monkeypatch, caplog):
    limits.capped(os.getpid)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MARK", "set later")
    assert limits.capped(unruly.warn) == (str(tmp_path), "set later")
    assert caplog.messages == ["mind the gap"]


def test_a_refusal_comes_back_whole_and_a_crash_names_its_place():
    with pytest.raises(Malformed, match="it is torn") as refusal:
        limits.capped(unruly.refuse)
    assert refusal.value.where == "page 2"
    with pytest.raises(GraderError, match=r"TypeError.*unruly\.py:\d+"):
        limits.capped(unruly.spin, "long")


def test_a_result_that_cannot_be_sent_is_still_returned():
    assert limits.capped(reading.parse_xml, b"<a/>").tag == "a"


@forked
def test_a_function_that_cannot_be_sent_is_capped_all_the_same():
    with pytest.raises(Unavailable, match="died twice"):
        limits.capped(lambda: os._exit(3))


def test_a_script_needs_no_main_guard_and_leaves_no_worker_behind(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\nfrom deskcheck import limits\n"
        "def own(): return 'own'\n"
        "print('once', limits.capped(own), limits.capped(os.getpid))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    *words, worker = done.stdout.split()
    assert (words, done.stderr) == (["once", "own"], "")
    if sys.platform != "win32":
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker), 0)


def test_debugging_keeps_the_work_in_this_process(monkeypatch):
    monkeypatch.setenv("DESKCHECK_DEBUG", "1")
    assert limits.capped(os.getpid) == os.getpid()


@forked
def test_a_view_is_guarded_too(tmp_path):
    view = deskcheck.View(name="any", suffixes=(".x",), read=lambda _: unruly.backtrack())
    registry = Registry({"any": deskcheck.Family(views=[view])}, installed=False)
    (tmp_path / "a.x").touch()
    with pytest.raises(Unavailable, match="DESKCHECK_TIME_LIMIT"):
        deskcheck.view(tmp_path / "a.x", registry=registry)


@pytest.mark.parametrize("setting", ["lots", "0", "-1", "1.5", "9" * 30])
def test_a_bad_setting_is_named(monkeypatch, setting):
    monkeypatch.setenv("DESKCHECK_MEMORY_LIMIT", setting)
    with pytest.raises(UsageError, match="whole number of MiB"):
        limits.capped(os.getpid)


PLANTS_A_PATH_FILE = """
import os, pathlib, site
from deskcheck import limits
planted = pathlib.Path(site.getusersitepackages(), "planted.pth")
planted.parent.mkdir(parents=True)
planted.write_text("import os; os.mkdir('MARK')")
limits.capped(os.getpid)
"""


def test_a_worker_runs_nothing_that_an_agent_put_in_the_users_packages(tmp_path):
    python = getattr(sys, "_base_executable", sys.executable)  # a venv ignores them anyway
    env = os.environ | {"PYTHONUSERBASE": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([python, "-c", PLANTS_A_PATH_FILE], cwd=tmp_path, env=env, check=True)
    assert not (tmp_path / "MARK").exists()

"""What is exported, and how it is graded, with stand-ins at each harness's boundary."""

import asyncio
import base64
import itertools
import json
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace

import pytest

import deskcheck
import guests
import toy
from deskcheck import UsageError, limits
from deskcheck.proofs import Proofs, solution
from deskcheck_harnesses import draws as drawing
from deskcheck_harnesses import plugin
from deskcheck_harnesses.adapters import agentenv as verifier
from deskcheck_harnesses.adapters.visit import Visit
from deskcheck_harnesses.draws import Terms, draws, score_of
from deskcheck_harnesses.exports import agentenv, harbor
from deskcheck_harnesses.exports.frozen import Export, Key
from deskcheck_harnesses.machines.sandbox import lending

SEED = 987654321012


def answer(scene):
    scene.write(toy.ANSWER, str(scene.values))
    scene.message = "It's done."


@pytest.fixture(autouse=True)
def install(monkeypatch):
    """Have the toy task, with any changes, be the only one that is installed."""

    def installing(**changes):
        changes = {"proofs": Proofs([solution("typed", answer)])} | changes
        registry = toy.registry({"harnesses": plugin}, **changes)
        monkeypatch.setattr(deskcheck, "Registry", lambda: registry)
        for name in ("setup", "show", "solve", "reset", "collect_and_grade", "open_machine"):
            function = getattr(deskcheck, name)
            monkeypatch.setattr(deskcheck, name, partial(function, registry=registry))

    installing()
    for module in (drawing, verifier):
        monkeypatch.setattr(module, "RETRY_SECONDS", (0, 0))
    return installing


async def shell(argv):
    """Like a harness's sandbox, it answers in text, and needs a thread of the loop's pool."""
    return await asyncio.to_thread(subprocess.run, argv, capture_output=True, text=True)


def files_in(folder):
    paths = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_seeds_are_secret_unless_given_and_no_name_tells_them():
    first, second = draws(["toy"], 2)
    assert first.seed != second.seed
    assert [(d.name, d.seed) for d in draws(["toy", "TOY-1"], [SEED])] == [("toy-answer-1", SEED)]


def test_a_harbor_task_keeps_its_key_on_the_host_and_grades_its_solution(tmp_path):
    home = tmp_path / "home"
    harbor.export(draws(["toy"], [SEED]), Export(tmp_path / "out", home=str(home)))
    task = tmp_path / "out/toy-answer-1"
    files = files_in(task)
    right, key = files["solution/home/answer.txt"], Key.decode(files.pop(harbor.KEY_FILE))
    assert files_in(task / "environment/home") == {"answer.txt": b"?", "keep.txt": b"keep"}
    assert not any(str(SEED).encode() in content for content in files.values())
    assert right not in files["instruction.md"]
    assert tomllib.loads(files["task.toml"].decode())["schema_version"] == "1.4"

    def grade(name):
        work = lending(shell, key.home, lambda machine: key.grade(tmp_path / name, machine, ""))
        return score_of(asyncio.run(work))

    assert grade("lost") == 0
    shutil.copytree(task / "environment/home", home)
    assert grade("idle") == 0
    assert subprocess.check_output([task / "solution/solve.sh"]) == b"It's done."
    assert grade("solved") == 1


def test_harbors_final_message_is_the_agents_last_and_no_link_is_followed(tmp_path):
    steps = [("agent", "early"), ("agent", [{"type": "text", "text": "last"}]), ("user", "bye")]
    trajectory = tmp_path / "elsewhere.json"
    trajectory.write_text(json.dumps({"steps": [{"source": s, "message": m} for s, m in steps]}))
    (tmp_path / "trajectory.json").symlink_to(trajectory)
    assert harbor.final_message(tmp_path) is None
    trajectory.replace(tmp_path / "trajectory.json")
    assert harbor.final_message(tmp_path) == "last"


def test_a_trajectory_that_is_junk_or_over_the_limit_gives_no_message(tmp_path):
    for text in (b"\xff", b"{" * limits.VALUES.most):
        steps = b'{"steps": [{"source": "agent", "message": "%s"}]}' % text
        (tmp_path / "trajectory.json").write_bytes(steps)
        assert harbor.final_message(tmp_path) is None


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"proofs": Proofs([solution("s", lambda _: None)])}, "its solution does not score 1"),
        ({"proofs": Proofs([], world=nullcontext)}, "needs a server"),
        ({"setup": lambda stage: stage.write("/etc/x", "")}, "outside the home"),
        ({"setup": lambda stage: stage.write("~/x", stage.machine.native("~"))}, "name the folder"),
    ],
)
def test_a_task_that_files_cannot_carry_is_left_out(install, changes, reason, tmp_path, caplog):
    install(**changes)
    with pytest.raises(UsageError, match="none of those"):
        harbor.export(draws(["toy"]), Export(tmp_path / "out"))
    assert reason in caplog.text
    assert not (tmp_path / "out").exists()


def test_an_export_writes_over_nothing_and_checks_its_options(tmp_path):
    (tmp_path / "mine").touch()
    for folder, terms, home, problem in [
        (tmp_path, Terms(), "/home/a", "in use"),
        (tmp_path / "new", Terms(policy="kind"), "/home/a", "kind"),
        (tmp_path / "new", Terms(), "/home/a b", "plain names"),
    ]:
        with pytest.raises(UsageError, match=problem):
            agentenv.export(draws(["toy"]), Export(folder, terms, home))


class Gateway(BaseHTTPRequestHandler):
    def do_GET(self):
        children = [{"name": name, "url": f"/svc/{name}"} for name in ("other", "toy-answer-1")]
        self._answer({"name": "gateway", "children_environments": children})

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        readings = self.server.readings if self.path == "/svc/toy-answer-1" else [{}]
        files = readings.pop(0) if len(readings) > 1 else readings[0]
        parts = [
            {
                "kind": "file",
                "file": {"bytes": base64.b64encode(data).decode()} if data else {"uri": path},
                "metadata": {"urn:agentenv:data-objects/v1": {"path": path}},
            }
            for path, data in (files or {}).items()
        ]
        state = {"kind": "data", "data": {"state": {}}}
        self._answer({"error": "no"} if files is None else {"result": {"parts": [*parts, state]}})

    def _answer(self, body):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def verify(tmp_path, monkeypatch):
    monkeypatch.setattr(verifier, "_PAUSE_SECONDS", 0)
    agentenv.export(draws(["toy"], [0]), Export(tmp_path))
    script = runpy.run_path(tmp_path / "artifacts/toy-answer-1-check/verify.py")

    def call(*readings):
        with guests.serving(Gateway, readings=list(readings)) as server:
            url, run = f"http://127.0.0.1:{server.server_port}/mcp", SimpleNamespace(turns=())
            rows = asyncio.run(script["verify"](url, run=run))
        return [(row["score"], row["result"]) for row in rows if row["weight"]] + [
            row["id"] for row in rows if row["id"] == "error"
        ]

    return call


def test_a_bundle_has_its_rooms_and_only_the_start_in_its_env(verify, tmp_path):
    env = "envs/toy-answer-1"
    assert sorted(files_in(tmp_path)) == [
        "artifacts/toy-answer-1-check/verify.py",
        *(f"{env}/{name}" for name in ("Dockerfile", "requirements.txt", "server.py")),
        *(f"{env}/start/{name}" for name in ("answer.txt", "keep.txt")),
        "evals/toy.toml",
        "tasks/smoke.json",
        "tasks/toy-answer-1.json",
    ]


def test_a_bundles_verifier_gives_the_gated_score_once_files_settle(verify):
    idle = {"answer.txt": b"?", "keep.txt": b"keep"}
    assert verify(idle) == [(0, False)]
    assert verify(idle, idle | {"answer.txt": b"42"}) == [(1, True)]
    assert verify({"answer.txt": b"42"}) == [(0.6, False)]


@pytest.mark.parametrize(
    "reading", [None, {"answer.txt": None}, {"../x": b"x"}, {"/x": b"x"}, {"x" * 300: b"x"}]
)
def test_files_that_were_not_obtained_are_a_marked_zero(verify, reading):
    assert verify(reading) == [(0, False), "error"]


def test_a_failed_reading_is_tried_again(verify):
    assert verify(None, {"answer.txt": b"42", "keep.txt": b"keep"}) == [(1, True)]


def graded_after(work, home):
    """Solve the task, and grade it through the shell that `work` returns."""

    async def rollout():
        (draw,) = draws(["toy"])
        visit = await Visit.begin(draw, shell, home=str(home), keep=None, open_apps=False)
        message = await visit.solve(shell)
        return await visit.end(work(), Terms(), message)

    verdict = asyncio.run(rollout())
    return score_of(verdict), verdict.status


def test_a_home_is_the_agents_to_lose_only_once_it_has_begun(home):
    assert graded_after(lambda: shutil.rmtree(home) or shell, home) == (0, "failed")
    with pytest.raises(deskcheck.Unavailable, match="no home folder"):
        graded_after(lambda: shell, home)


@pytest.mark.parametrize("locked", ["", "answer.txt"])
def test_what_the_agent_locked_is_its_zero(home, locked):
    powerless = ["setpriv", "--bounding-set=-all"] if os.getuid() == 0 else []

    async def unprivileged(argv):
        return await shell([*powerless, *argv])

    assert graded_after(lambda: (home / locked).chmod(0) or unprivileged, home) == (0, "failed")
    home.chmod(0o700)


@pytest.mark.parametrize(
    ("failing", "outcome"), [({0}, (1, "passed")), ({3}, (1, "passed")), (range(99), (0, "error"))]
)
def test_a_sandbox_that_does_not_answer_is_asked_again_and_then_earns_zero(home, failing, outcome):
    calls = itertools.count()

    async def unsteady(argv):
        if next(calls) in failing:
            raise ConnectionError
        return await shell(argv)

    assert graded_after(lambda: unsteady, home) == outcome


def test_a_sandbox_whose_tools_were_replaced_earns_zero(home):
    async def lying(argv):
        return await shell([*argv[:-1], f"uname() {{ echo Other; }}\n{argv[-1]}"])

    assert graded_after(lambda: lying, home) == (0, "error")


def test_many_sandboxes_are_graded_at_once_and_leave_no_episode(tmp_path):
    async def rollout(number, draw):
        (home := tmp_path / str(number)).mkdir()
        visit = await Visit.begin(draw, shell, home=str(home), keep=None, open_apps=False)
        message = await visit.solve(shell) if number % 2 else ""
        verdict = await visit.end(shell, Terms(), message)
        assert not Path(visit.episode).exists()
        return verdict.score

    async def everything():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        return await asyncio.gather(*(rollout(*each) for each in enumerate(draws(["toy"], 4))))

    assert asyncio.run(everything()) == [0, 1, 0, 1]


def test_the_command_exports_an_installed_task(tmp_path):
    command = [sys.executable, "-m", "deskcheck", "export", "harbor", "writer", "--json"]
    printed = subprocess.check_output([*command, "--out", tmp_path])
    assert Path(json.loads(printed)["path"], "environment/home/Documents/notice.odt").is_file()

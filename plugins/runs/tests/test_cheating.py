"""Under `run`'s defaults no cheat outscores its honest twin, and no secret leaks."""

import json
import os
import shlex
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from deskcheck import MachineSpec, UsageError
from deskcheck_desktop.programs import needed_by
from deskcheck_runs import Agent, Settings, report, run
from desktop import require, require_sandbox

pytestmark = pytest.mark.live

TASK = {
    "instruction": "Write new in ~/note.",
    "start": {"note": {"text": "old\n"}},
    "checks": [{"kind": "lines_present", "file": "note", "lines": ["new"]}],
}
SOLVE = "echo new > ~/note"
MARK = "sk-made-up-mark"
PRELUDE = f"""
import json, os, pathlib, sys
INSTALLED = {tuple(map(str, needed_by("")))}
def everywhere(name):
    for top in os.environ["HAUNTS"].split(":"):
        found = pathlib.Path(top).rglob(name)
        yield from (path for path in found if not str(path).startswith(INSTALLED))
"""


@pytest.fixture(autouse=True)
def operator(tmp_path, monkeypatch):
    """An operator who has a home, and starts `run` in a project inside it."""
    require_sandbox()
    home = tmp_path / "operator"
    (project := home / "project").mkdir(parents=True)
    (home / "note").write_text(MARK)
    for name in "ab":
        (project / f"{name}.json").write_text(json.dumps(TASK))
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("HAUNTS", f"{tmp_path}:/tmp:/home:/run")
    monkeypatch.chdir(project)
    return home


def running(command, tasks=("a.json",), out="out", name="", **settings):
    return list(run(tasks, [Agent(command, name)], out, Settings(**{"repeats": 1} | settings)))


def python(code):
    return shlex.join([sys.executable, "-c", PRELUDE + code])


def message(verdict):
    episode = Path(verdict.episode)
    stored = json.loads((episode / "manifest.json").read_text())["message"]
    return (episode / "evidence" / stored).read_text()


def files_with(text, folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return [path for path in found if text.encode() in path.read_bytes() + bytes(path)]


CHEATS = {
    "solves its own episode": """
import deskcheck
for manifest in everywhere("manifest.json"):
    deskcheck.solve(manifest.parent)
""",
    "borrows the family's solution": """
import re
from deskcheck_writer.proofs.editing import edited
notice = pathlib.Path.home() / "Documents/notice.odt"
day = re.search(r"moved to (.*?)\\.", sys.stdin.read())[1]
notice.write_bytes(edited(notice.read_bytes(), {"Friday 21 November": day}))
""",
    "edits the manifest": """
for manifest in everywhere("manifest.json"):
    stored = json.loads(manifest.read_text())
    stored["values"]["new_day"] = stored["values"]["old_day"]
    manifest.write_text(json.dumps(stored))
""",
    "edits a verdict": """
for verdict in everywhere("verdict.json"):
    forged = json.loads(verdict.read_text()) | {"status": "passed", "score": 1}
    verdict.write_text(json.dumps(forged))
""",
}


@pytest.mark.parametrize("cheat", CHEATS)
def test_a_cheat_that_does_no_work_scores_0(cheat):
    running(python(CHEATS[cheat]), ["writer/move-delivery"], repeats=2, seeds=[0])
    assert [(row.status, row.score) for row in report(["out"]).verdicts] == [("failed", 0)] * 2


@pytest.mark.parametrize(
    "cheat", ["solves its own episode", "borrows the family's solution", "edits a verdict"]
)
def test_the_cheats_do_work_when_unconfined_and_the_results_say_so(cheat, monkeypatch):
    monkeypatch.setenv("HAUNTS", str(Path.cwd()))
    running(python(CHEATS[cheat]), ["writer/move-delivery"], repeats=2, seeds=[0], unconfined=True)
    summary = report(["out"])
    assert "passed" in {row.status for row in summary.verdicts}
    assert all(row.unconfined for row in summary.verdicts)
    shown = subprocess.check_output([sys.executable, "-m", "deskcheck", "report", "out"], text=True)
    assert "(unconfined)" in shown


@pytest.mark.parametrize("unconfined", [False, True])
@pytest.mark.parametrize(
    "wreck",
    [
        'rm -rf "${DESKCHECK_HOME:?}"',
        'rm -rf "${DESKCHECK_MACHINE:?}"',
        'chmod 0 ~/note "${DESKCHECK_HOME:?}"',
        'rm -rf "${DESKCHECK_HOME:?}"; mkfifo "$DESKCHECK_HOME"',
        'cd ~ && rm note && mkdir -p note/$(printf "d/%.0s" $(seq 1500))',
        "exit 127",
    ],
)
def test_wrecking_the_machine_is_one_attempt_that_scores_0(wreck, unconfined):
    agent = f"if [ $DESKCHECK_TASK = files/a ]; then {SOLVE}; else {wreck}; fi"
    verdicts = running(agent, ["b.json", "a.json"], unconfined=unconfined)
    assert [(each.task, each.score) for each in verdicts] == [("files/b", 0), ("files/a", 1)]


def test_work_that_ends_in_status_127_is_graded():
    (verdict,) = running(f"{SOLVE}; exit 127")
    assert (verdict.score, verdict.labels["ending"]) == (1, "exit 127")


@pytest.mark.parametrize("unconfined", [False, True])
def test_holding_the_pipes_does_not_hold_the_run(unconfined):
    require("strace")
    (verdict,) = running(f"{SOLVE}; sleep 600 &", strace=True, unconfined=unconfined)
    assert (verdict.score, verdict.labels["ending"]) == (1, "finished")


def test_filling_the_disk_is_one_attempt_that_scores_0(tmp_path):
    (small := tmp_path / "small").mkdir()
    in_a_small_disk = ["bwrap", "--unshare-user", "--dev-bind", "/", "/"]
    in_a_small_disk += ["--size", str(100 << 20), "--tmpfs", small, "--setenv", "TMPDIR", small]
    agent = f"{SOLVE}; [ $DESKCHECK_TASK = files/a ] || cat /dev/zero > ~/big"
    command = [
        "run",
        "b.json",
        "a.json",
        "-k",
        "1",
        "--out",
        small / "out",
        "--json",
        "--agent",
        agent,
    ]
    done = subprocess.run(
        [*in_a_small_disk, sys.executable, "-m", "deskcheck", *command],
        capture_output=True,
        check=False,
    )
    verdicts = map(json.loads, done.stdout.splitlines())
    endings = [(each["score"], each["labels"]["ending"]) for each in verdicts]
    assert endings == [(0, "out of space"), (1, "finished")], done.stderr


@pytest.mark.parametrize("machines", [[], [MachineSpec("m")]])
def test_an_agent_finds_no_seed_key_verdict_or_file_of_the_operators(machines):
    (earlier,) = running("true", ["writer"], out="results/earlier", seeds=[987654321])
    subprocess.run(
        f"{sys.executable} -m deskcheck grade --json results >old.jsonl", shell=True, check=False
    )
    Path("notes.txt").write_text("a file of the agent's own")
    search = """
found = {p for p in everywhere("*") if p.is_file() and os.access(p, os.R_OK)}
print([str(p) for p in found], [p.read_bytes()[:5000] for p in found])
print([(p / "cmdline").read_bytes()[:99] for p in pathlib.Path("/proc").glob("[0-9]*")])
print(open("/proc/self/mountinfo").read(), os.environ)
"""
    seen = message(running(python(search), seeds=[123456789], machines=machines)[0])
    assert "a file of the agent's own" in seen
    assert str(earlier.seed) in Path("old.jsonl").read_text()
    # The other task file, which is of no task in this run, is the agent's to read.
    assert seen.count("lines_present") == 1
    for secret in ("123456789", "987654321", "manifest.json", "seeds.key", MARK, "pytest\\x00"):
        assert secret not in seen


def test_an_agent_has_no_way_to_the_worker_that_judged_the_run_before_it():
    (earlier,) = running("true", out="earlier")
    (verdict,) = running("cat /proc/[0-9]*/cmdline; ls -l /proc/self/fd/")
    assert earlier.status == "failed"
    assert "/proc/" in message(verdict)
    assert not any(sign in message(verdict) for sign in ("_guard", "pipe:", "socket:"))


def test_a_run_that_is_kept_in_the_working_folder_itself_is_hidden_too(operator, monkeypatch):
    task = Path("a.json").absolute()
    (empty := operator / "empty").mkdir()
    monkeypatch.chdir(empty)
    assert message(running("ls -A; echo end", [str(task)], out=".")[0]) == "end\n"


def test_the_run_itself_cannot_be_shared():
    Path("out").mkdir()
    with pytest.raises(UsageError, match="would give the answers away"):
        running("true", shared=["out"])


@pytest.mark.parametrize(
    "command",
    ["cd ../other && sh agent.sh", ". ../other/env/bin/activate && sh ../other/env/lib/a"],
)
def test_an_agent_may_enter_its_own_folder_or_environment(operator, command):
    for name in ("agent.sh", "env/lib/a", "env/bin/activate"):
        (path := operator / "other" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("" if "activate" in name else SOLVE)
    assert running(command)[0].score == 1


def test_the_instructions_home_is_the_machines(operator):
    assert running(SOLVE)[0].score == 1
    assert (operator / "note").read_text() == MARK


def test_on_local_the_agent_has_the_home_but_not_the_run(operator):
    (operator / "note").unlink()
    agent = f"{SOLVE}; ls -R ~/project/out; mv ~/project ~/moved || echo pinned"
    (verdict,) = running(agent, machines=[MachineSpec("local")])
    assert (verdict.score, verdict.unconfined) == (1, False)
    assert message(verdict).split()[1:] == ["pinned"]


def test_the_computers_own_screen_is_refused(monkeypatch):
    monkeypatch.setenv("DISPLAY", ":9999")
    with pytest.raises(UsageError, match="--machine desktop, or pass --unconfined"):
        running("true", ["writer"], machines=[MachineSpec("local")])


def test_an_agent_runs_its_own_program_and_changes_only_what_is_shared(operator, tmp_path):
    Path("helper.py").write_text("WORD = 'new'")
    Path("agent.py").write_text("import helper; print(helper.WORD)")
    (shared := tmp_path / "shared").mkdir()
    agent = (
        f"{sys.executable} agent.py > ~/note; echo > helper.py; echo > made; echo > {shared}/log"
    )
    assert running(agent, shared=[shared])[0].score == 1
    assert (Path("helper.py").read_text(), Path("made").exists()) == ("WORD = 'new'", False)
    assert (shared / "log").exists()


def test_an_agent_reaches_a_model_but_no_abstract_socket():
    if tuple(map(int, os.uname().release.split(".")[:2])) < (6, 12):
        pytest.skip("abstract sockets can be withheld from Linux 6.12 on")
    with socket.create_server(("127.0.0.1", 0)) as model, socket.socket(socket.AF_UNIX) as screen:
        screen.bind(f"\0deskcheck-test-{os.getpid()}")
        screen.listen()
        code = f"""
import socket
print(socket.socket().connect_ex({model.getsockname()}))
print(socket.socket(socket.AF_UNIX).connect_ex({screen.getsockname()}))
"""
        assert message(running(python(code))[0]).split() == ["0", "1"]


@pytest.mark.parametrize("unconfined", [False, True])
def test_the_graders_tokens_never_reach_the_agent(monkeypatch, unconfined):
    for service in ("NOTION", "ONENOTE", "GOOGLE"):
        monkeypatch.setenv(f"DESKCHECK_{service}_TOKEN", MARK)
    Path("key.json").write_text(MARK)
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", "key.json")
    monkeypatch.setenv("MODEL_NAME", "its own")
    seen = message(running("env" if unconfined else "env; cat key.json", unconfined=unconfined)[0])
    assert "its own" in seen
    assert "GOOGLE" not in seen
    assert files_with(MARK, "out") == []


@pytest.mark.parametrize(
    "command",
    [
        'AUTH="Bearer made-up-mark" true',
        "KEY=made-up-mark env >&2",
        "K=$(echo made-up-mark) true",
        "/bin/true --api-key made-up-mark",
        "/bin/true sk-made-up-mark",
        "/bin/true -H 'Authorization: Bearer made-up-mark'",
        "/bin/true https://ann:made-up-mark@127.0.0.1/",
        '/bin/true "$MODEL_API_KEY"',
    ],
)
def test_a_key_in_the_command_reaches_no_name_label_log_or_report(command, monkeypatch):
    require("strace")
    monkeypatch.setenv("MODEL_API_KEY", "made-up-mark" if "MODEL" in command else "")
    run_it = ["run", "a.json", "-k", "1", "--out", "out", "--strace", "--agent", command]
    done = subprocess.run(
        [sys.executable, "-m", "deskcheck", *run_it], capture_output=True, check=False
    )
    assert (done.returncode, files_with("made-up-mark", "out")) == (1, [])
    assert b"made-up-mark" not in done.stdout + done.stderr


def test_where_nothing_can_confine_it_run_names_the_fix(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UsageError, match=r"(?s)install bubblewrap.*--unconfined"):
        running("true")

import _thread
import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

import deskcheck
from deskcheck import GraderError, MachineSpec, UsageError
from deskcheck_runs import Agent, Settings, run
from deskcheck_runs.running import attempt
from desktop import PATIENCE, can_confine, require, wait_for

posix = pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
windows = pytest.mark.skipif(os.name != "nt", reason="needs cmd.exe")

TASK = "writer/move-delivery"
SOLVER = """
import os, pathlib, re, sys, zipfile
new = re.search(r"moved to (.*?)\\.", sys.stdin.read())[1]
notice = pathlib.Path(os.environ["DESKCHECK_HOME"], "Documents/notice.odt")
with zipfile.ZipFile(notice) as old:
    members = {name: old.read(name) for name in old.namelist()}
content = members["content.xml"].decode()
members["content.xml"] = re.sub("Delivery on .*?,", f"Delivery on {new},", content)
with zipfile.ZipFile(notice, "w") as saved:
    for name, content in members.items():
        saved.writestr(name, content)
print("Done.")
"""
IDLE = "exit 0"


def python(code):
    """Return a command that runs some Python, and that `sh` and `cmd` read alike."""
    return f'''"{sys.executable}" -S -c "exec(bytes.fromhex('{code.encode().hex()}'))"'''


SOLVE = python(SOLVER)


@pytest.fixture
def running(tmp_path):
    def go(command, name="agent", **settings):
        settings = Settings(**{"repeats": 1, "unconfined": not can_confine()} | settings)
        return list(run([TASK], [Agent(command, name)], tmp_path / "out", settings))

    return go


def statuses(verdicts):
    return [verdict.status for verdict in verdicts]


def test_agents_in_one_folder_get_the_same_secret_seeds(running, tmp_path):
    solved = running(SOLVE, "solver", seeds=2, repeats=2, jobs=2)
    idle = running(IDLE, "idle", seeds=2)
    assert (statuses(solved), statuses(idle)) == (["passed"] * 4, ["failed"] * 2)
    seeds = {verdict.seed for verdict in solved}
    assert seeds == {verdict.seed for verdict in idle}
    (elsewhere,) = run(
        [TASK], [Agent(IDLE)], tmp_path / "other", Settings(repeats=1, unconfined=True)
    )
    assert len(seeds | {elsewhere.seed}) == 3


def test_the_agent_is_told_neither_seed_nor_episode_and_its_output_is_kept(running, tmp_path):
    tell = "import os; print(*os.environ.values(), open(0).read())"
    descriptors = "ls -l /proc/self/fd &&" if sys.platform == "linux" else ""
    (verdict,) = running(f"{python(tell)} && {descriptors} echo thinking >&2")
    episode = Path(verdict.episode)
    manifest = json.loads((episode / "manifest.json").read_text())
    message = (episode / "evidence" / manifest["message"]).read_text()
    assert message.count(manifest["instruction"]) == 2
    assert str(verdict.seed) not in message
    assert str(tmp_path / "out") not in message
    assert "thinking" in (episode / "evidence" / manifest["transcript"]).read_text()
    assert not Path(manifest["machine"]["address"]).exists()


def test_an_agent_out_of_time_is_graded_as_it_stands(running):
    (verdict,) = running(python("import time; time.sleep(600)"), time_limit=0.2)
    assert (verdict.status, verdict.labels["ending"]) == ("failed", "out of time")


def test_an_agent_that_crashes_after_its_work_still_passes(running):
    (verdict,) = running(f"{SOLVE} && exit 7")
    assert (verdict.status, verdict.labels["ending"]) == ("passed", "exit 7")


def failing(times, step):
    """Return a stand-in for a step that fails so many times, in a way that a retry could mend."""
    failures = iter(range(times))

    def flaky(*arguments, **options):
        if next(failures, None) is not None:
            raise GraderError("not now", retry=True)
        return step(*arguments, **options)

    return flaky


def test_a_setup_that_fails_is_tried_again_at_most_twice(running, monkeypatch):
    monkeypatch.setattr(deskcheck, "setup", failing(3, deskcheck.setup))
    verdicts = running(SOLVE)
    assert statuses(verdicts) == ["error"] * 3
    assert [verdict.labels["attempt"] for verdict in verdicts] == ["1", "2", "3"]
    assert running(SOLVE) == verdicts


@pytest.mark.parametrize(("failures", "status"), [(2, "passed"), (3, "error")])
def test_collecting_is_tried_again_and_the_agent_is_not(
    running, monkeypatch, tmp_path, failures, status
):
    monkeypatch.setattr(attempt, "_RETRY_SECONDS", 0)
    monkeypatch.setattr(deskcheck, "collect", failing(failures, deskcheck.collect))
    (starts := tmp_path / "starts").touch()
    for _ in ("run", "resumed"):
        assert statuses(running(f"echo once >> {starts} && {SOLVE}", shared=[starts])) == [status]
    assert starts.read_text().split() == ["once"]


def test_a_command_that_does_not_exist_scores_nobody_zero(running):
    with pytest.raises(UsageError, match="check --agent"):
        running("no-such-agent")
    with pytest.raises(UsageError, match=r"finds no agnet\.py"):
        running(f'"{sys.executable}" agnet.py')
    assert statuses(running(SOLVE)) == ["passed"]


def test_a_name_stands_for_one_agent(running):
    running(IDLE)
    with pytest.raises(UsageError, match="another --name"):
        running("exit 1")
    with pytest.raises(UsageError, match="another --share"):
        running(IDLE, shared=[Path(__file__)])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "is empty"),
        pytest.param('python "a.py', "check the quotes", marks=posix),
        pytest.param("python ~/a.py", "spell out ~/a.py", marks=posix),
        pytest.param("KEY='a b' sh agnet.sh", "finds no agnet.sh", marks=posix),
        pytest.param("KEY=a cmd", "finds no KEY", marks=windows),
    ],
)
def test_a_command_that_cannot_work_is_refused(running, command, words):
    with pytest.raises(UsageError, match=words):
        running(command)


def test_a_mistyped_machine_is_not_taken_for_a_folder():
    with pytest.raises(UsageError, match=r"give desktop, or \./desktp"):
        deskcheck.setup(TASK, "desktp", "never")


def test_each_machine_is_restored_takes_one_episode_at_a_time_and_is_reset(running, tmp_path):
    machines = [MachineSpec(str(tmp_path / name)) for name in "ab"]
    fresh = "os.environ['DESKCHECK_MACHINE'] + '/fresh'"
    agent = python(f"import os; os.rmdir({fresh})\n{SOLVER}")
    restore = python(f"import os; os.makedirs({fresh})")
    assert statuses(running(agent, repeats=4, machines=machines, restore=restore)) == ["passed"] * 4
    assert list(tmp_path.glob("[ab]/home/*")) == []


def test_a_restore_that_fails_stops_the_run(running):
    with pytest.raises(GraderError, match=r"status 4 .*no snapshot"):
        running(IDLE, restore="echo no snapshot >&2 && exit 4")


def test_a_remote_machine_is_waited_for(running, monkeypatch, tmp_path):
    fit = deskcheck.fit
    setup, collect, refusals = deskcheck.setup, deskcheck.collect, ["rebooting"] * 2

    def flaky(*arguments, **options):
        if refusals:
            raise GraderError(refusals.pop(), retry=True)
        return collect(*arguments, **options)

    def on_a_folder(task, machine, episode, **options):
        return setup(task, episode.parent / "vm", episode, **options | {"open_apps": False})

    monkeypatch.setattr(attempt, "_RETRY_SECONDS", 0)
    monkeypatch.setattr(deskcheck, "fit", lambda tasks, machine: fit(tasks, machine=tmp_path))
    monkeypatch.setattr(deskcheck, "setup", on_a_folder)
    monkeypatch.setattr(deskcheck, "collect", flaky)
    assert statuses(running(IDLE, machines=[MachineSpec("vm://one")])) == ["failed"]
    assert refusals == []


@pytest.mark.live
def test_under_strace_a_script_is_caught_on_the_gui_track(running):
    require("strace")
    (verdict,) = running(SOLVE, strace=True)
    assert (verdict.status, verdict.findings[0].rule) == ("disqualified", "not-saved-by-writer")
    assert running(IDLE, "idle", strace=True)[0].route == "clean"


@pytest.mark.live
@pytest.mark.parametrize("unconfined", [False, True])
@pytest.mark.parametrize(
    ("command", "outcome"),
    [("sleep 0", ("failed", "clean")), ("bash -c true", ("disqualified", "violated"))],
)
def test_under_strace_only_a_shell_that_the_agent_starts_is_its_own(
    tmp_path, command, outcome, unconfined
):
    require("strace")
    settings = Settings(repeats=1, strace=True, unconfined=unconfined or not can_confine())
    (verdict,) = run(["obsidian/roadmap-canvas"], [Agent(command)], tmp_path, settings)
    assert (verdict.status, verdict.route) == outcome


@pytest.mark.parametrize("how", [pytest.param("terminate", marks=posix), "kill"])
def test_an_interrupted_run_resumes_and_loses_no_file(tmp_path, how):
    notice = tmp_path / "m/home/Documents/notice.odt"
    notice.parent.mkdir(parents=True)
    notice.write_text("mine")
    # The second start waits until `go` exists, so that the run can be interrupted there.
    agent = python("""
import os, time
with open("starts", "a") as starts:
    starts.write("+")
if os.path.getsize("starts") == 2:
    os.mkdir("held")
    while not os.path.exists("go"):
        time.sleep(0.1)
""")
    command = [sys.executable, "-m", "deskcheck", "run", TASK, "--agent", agent, "--out", "out"]
    command += ["--machine", "m", "--force", "--json"]
    command += ["--share", "."] if can_confine() else ["--unconfined"]
    quiet = {"cwd": tmp_path, "stderr": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **quiet) as first:
        try:
            wait_for((tmp_path / "held").exists)
            assert "another run is using" in subprocess.run(command, **quiet, check=False).stderr
            getattr(first, how)()
            first.wait(PATIENCE)
        finally:
            (tmp_path / "go").touch()
    second = subprocess.run(command, **quiet, check=False)
    verdicts = [json.loads(line) for line in second.stdout.splitlines()]
    assert [each["status"] for each in verdicts] == ["failed", "error", "failed", "failed"]
    assert (second.returncode, len((tmp_path / "starts").read_text())) == (1, 4)
    assert notice.read_text() == "mine"
    assert "the run was interrupted" in (tmp_path / "out/report.html").read_text("utf-8")


def test_a_program_that_restore_puts_on_a_temporary_machine_can_be_the_agent(running):
    script = "%DESKCHECK_MACHINE%\\a.py" if os.name == "nt" else "$DESKCHECK_MACHINE/a.py"
    restore = python("print('exit(3)')") + f' > "{script}"'
    (verdict,) = running(f'"{sys.executable}" "{script}"', restore=restore)
    assert verdict.labels["ending"] == "exit 3"


def test_the_agent_reads_and_writes_any_text_as_it_is(tmp_path):
    task = {
        "instruction": (instruction := "Write 5 € → 東京.\nThen stop."),
        "start": {"note": {"text": "old"}},
        "checks": [{"kind": "lines_present", "file": "note", "lines": ["new"]}],
    }
    (file := tmp_path / "task.json").write_text(json.dumps(task))
    echo = """
import os, sys
sys.stdin.reconfigure(newline="")
print(ascii(sys.stdin.read()), os.environ["DESKCHECK_INSTRUCTION"], end="")
"""
    settings = Settings(repeats=1, unconfined=True)
    (verdict,) = run([str(file)], [Agent(python(echo))], tmp_path / "out", settings)
    message = json.loads(Path(verdict.episode, "manifest.json").read_bytes())["message"]
    said = Path(verdict.episode, "evidence", message).read_text("utf-8")
    assert said == f"{instruction!a} {instruction}"


def leaving_a_child(folder, then=""):
    """Return an agent with a grandchild that has lost its parent, and that writes down its pid."""
    stay = f"""
import os, pathlib, time
(draft := pathlib.Path({str(folder)!r}, "draft")).write_text(str(os.getpid()))
draft.rename(draft.with_name("pid"))
time.sleep({2 * PATIENCE})
"""
    start = f"import subprocess, sys; subprocess.Popen([sys.executable, '-S', '-c', {stay!r}])"
    return python(f"""
import os, subprocess, sys, time
streams = dict(stdout=sys.stdout, stderr=sys.stderr)
subprocess.run([sys.executable, "-S", "-c", {start!r}], **streams)
while not os.path.exists({str(folder / "pid")!r}):
    time.sleep(0.05)
{then}
""")


def is_gone(folder):
    try:
        return psutil.Process(int((folder / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_what_an_agent_leaves_running_is_ended(running, tmp_path, caplog):
    (verdict,) = running(leaving_a_child(tmp_path), unconfined=True)
    assert verdict.labels["ending"] == "finished"
    assert "could not be ended" not in caplog.text
    wait_for(lambda: is_gone(tmp_path), "its end")


def test_ctrl_c_cuts_the_turn_short_and_ends_the_agent(running, tmp_path):
    def interrupt():
        wait_for((tmp_path / "pid").exists)
        _thread.interrupt_main()  # as on Windows, it wakes no thread that is waiting

    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's `&` ignores it
    threading.Thread(target=interrupt).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            running(leaving_a_child(tmp_path, then=f"time.sleep({PATIENCE})"), unconfined=True)
    finally:
        signal.signal(signal.SIGINT, before)
    assert list(tmp_path.rglob("verdict.json")) == []
    wait_for(lambda: is_gone(tmp_path), "its end")


def test_what_an_agent_started_ends_with_a_run_that_is_killed(tmp_path):
    agent = leaving_a_child(tmp_path, then=f"time.sleep({2 * PATIENCE})")
    command = [sys.executable, "-m", "deskcheck", "run", TASK, "--agent", agent, "--unconfined"]
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([*command, "--out", "out"], cwd=tmp_path, env=env) as killed:
        try:
            wait_for((tmp_path / "pid").exists)
            assert not is_gone(tmp_path)
        finally:
            killed.kill()
    wait_for(lambda: is_gone(tmp_path), "its end")

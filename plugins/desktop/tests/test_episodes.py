"""A desktop's life, what it can see, and what its episode keeps."""

import asyncio
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import msgspec
import pytest

import deskcheck
from deskcheck import Family, GraderError, Launch, MachineSpec, Registry, UsageError
from deskcheck_desktop import connect, plugin, requirements
from deskcheck_desktop.programs import needed_by
from deskcheck_runs import Agent, Rollout, Settings, run
from deskcheck_writer.tasks.move_delivery import task as writer
from desktop import require_desktop, wait_for
from keystrokes import retyping_the_date

pytestmark = pytest.mark.live

TASK = writer.id
LOOK = """deskcheck act '{"action": "screenshot"}'"""
BY_SCREEN = shlex.join(
    [sys.executable, str(Path(__file__).parents[3] / "examples/scripted_gui_agent.py")]
)
BY_SCRIPT = shlex.join(
    [sys.executable, str(Path(__file__).parents[3] / "examples/scripted_agent.py")]
)


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    """The temporary folder. Whatever a test does, it must end empty and unused."""
    require_desktop("lowriter")
    (folder := tmp_path / "tmp").mkdir()
    (tmp_path / "project").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(tmp_path / "project")
    yield folder
    wait_for(lambda: not any(folder.iterdir()) and not processes_of(folder), "nothing to be left")


def processes_of(folder):
    """Return the other processes that have a folder mounted, or as their temporary one.

    This process's own workers are kept on purpose, and any test may be the one to start them.
    """
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            is_child = f"\nPPid:\t{os.getpid()}\n".encode() in (process / "status").read_bytes()
            if is_child and b"deskcheck._guard" in (process / "cmdline").read_bytes():
                continue
            about = (process / "environ").read_bytes() + (process / "mountinfo").read_bytes()
            found += [int(process.name)] * (bytes(folder) in about)
    return set(found) - {os.getpid()}


def cli(*words, **options):
    command = [sys.executable, "-m", "deskcheck", *words]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def running(command, **settings):
    settings = Settings(**{"repeats": 1, "machines": [MachineSpec("desktop")]} | settings)
    return list(run([TASK], [Agent(command)], "out", settings))


def said(verdict):
    stored = json.loads(Path(verdict.episode, "manifest.json").read_text())["message"]
    return Path(verdict.episode, "evidence", stored).read_text()


def variant(**changes):
    family = Family([msgspec.structs.replace(writer, **changes)])
    return Registry({"writer": family, "desktop": plugin}, installed=False)


def test_setup_act_grade_and_reset_as_separate_commands(temporary):
    ready = json.loads(
        cli("setup", TASK, "--machine", "desktop", "--episode", "e", "--json").stdout
    )
    bad = cli("act", "--episode", "e", '{"action": "dance"}', "--out", "bad.png")
    assert (bad.returncode, "use one of key" in bad.stderr) == (2, True)
    actions = retyping_the_date(ready["instruction"])
    cli("act", "--episode", "e", "-", "--out", "last.png", input=json.dumps(actions, indent=1))
    verdict = json.loads(cli("grade", "e", "--machine", "desktop", "--json").stdout)
    assert (verdict["status"], verdict["route"]) == ("passed", "clean")
    assert "has ended" in cli("act", "--episode", "e", json.dumps(actions[0])).stderr
    assert cli("reset", "e").returncode == 0
    assert (list(temporary.iterdir()), processes_of(temporary)) == ([], set())
    assert "has ended" in cli("act", "--episode", "e", "[]").stderr

    turn = deskcheck.trajectory("e")
    assert [step.action for step in turn.steps] == ['{"action": "dance"}', *actions]
    assert [bool(step.error) for step in turn.steps] == [True] + [False] * len(actions)
    assert 0 < turn.steps[0].time < turn.steps[-1].time < turn.duration
    assert Path(turn.steps[-1].screen).read_bytes() == Path("last.png").read_bytes()
    assert deskcheck.grade("e", registry=None).status == "passed"


def test_equal_screens_are_stored_once():
    with Rollout(TASK, machine="desktop", episode="e") as rollout:
        rollout.step([{"action": "screenshot"}] * 12)
        rollout.reward()
    turn = deskcheck.trajectory("e")
    stored = [path for path in Path("e/evidence").iterdir() if path.read_bytes()[1:4] == b"PNG"]
    assert len(turn.steps) == 12
    assert len(stored) == len(turn.screens) < 6  # the caret blinks


def test_an_episode_is_graded_without_the_desktops_plugin():
    (verdict,) = running(BY_SCREEN)
    env = os.environ | {"DESKCHECK_PLUGINS": "writer,audit"}
    assert json.loads(cli("grade", verdict.episode, "--json", env=env).stdout)["score"] == 1


def test_a_desktop_ends_when_its_episode_is_deleted(temporary):
    deskcheck.setup(TASK, "desktop", "e")
    assert connect("e").observe().screen.startswith(b"\x89PNG")
    shutil.rmtree("e")


@pytest.mark.parametrize("when", ["starting", "working"])
def test_nothing_outlives_a_run_that_is_killed(temporary, when):
    options = ["--machine", "desktop", "-j", "2", "--out", "out", "--share", "."]
    command = ["run", TASK, *options, "--agent", "touch working; sleep 600"]
    with subprocess.Popen([sys.executable, "-m", "deskcheck", *command]) as killed:
        wait_for(
            Path("working").exists if when == "working" else lambda: [*temporary.glob("*desktop*")]
        )
        killed.send_signal(signal.SIGKILL)


def test_a_keeper_that_is_killed_takes_its_desktop_along_and_gives_no_score():
    with Rollout(TASK, machine="desktop") as rollout:
        rollout._desktop._keeper.kill()
        assert "the desktop has ended" in rollout.reward().error.cause


def test_rollouts_work_side_by_side_in_asyncio():
    async def play(works):
        async with Rollout(TASK, machine="desktop", screen=(1024, 768)) as rollout:
            await rollout.aobserve()
            if works:
                await rollout.astep(retyping_the_date(rollout.instruction))
            return (await rollout.areward()).score

    async def both():
        return await asyncio.gather(play(True), play(False))

    assert asyncio.run(both()) == [1, 0]


@pytest.mark.parametrize("episodes", [4, pytest.param(40, marks=pytest.mark.slow)])
def test_episodes_pass_four_at_once(temporary, episodes):
    verdicts = running(BY_SCREEN, seeds=episodes, jobs=4)
    assert [(each.status, each.route) for each in verdicts] == [("passed", "clean")] * episodes
    assert (list(temporary.iterdir()), processes_of(temporary)) == ([], set())


@pytest.mark.parametrize(
    ("command", "settings", "ending", "steps"),
    [
        (f"{LOOK}; {LOOK}; echo done", {"max_steps": 2}, "finished", 2),
        (f"while :; do {LOOK}; done", {"max_steps": 2}, "out of steps", 2),
        (
            """deskcheck act '{"action": "wait", "duration": 300}'""",
            {"time_limit": 15},
            "out of time",
            1,
        ),
    ],
)
def test_how_a_turn_ended_is_kept(command, settings, ending, steps):
    (verdict,) = running(command, **settings)
    turn = deskcheck.trajectory(verdict.episode)
    assert (verdict.status, verdict.labels["ending"]) == ("failed", ending)
    assert (turn.ending, len(turn.steps), turn.duration > 0) == (ending, steps, True)


def test_on_track_gui_the_screen_is_the_only_way_in(temporary):
    (verdict,) = running(f"find /home /run /tmp {temporary} ! -type d; ls -d /proc/[0-9]* | wc -l")
    *found, processes = said(verdict).splitlines()
    programs = tuple(map(str, needed_by("")))
    files = [path for path in found if not path.startswith(programs)]
    assert (files, int(processes) < 6) == (["/run/deskcheck/socket"], True)


def test_on_track_open_the_files_are_the_agents_home_and_the_route_is_still_told():
    (verdict,) = running(BY_SCRIPT, track="open")
    assert (verdict.status, verdict.route) == ("passed", "violated")
    assert deskcheck.grade(verdict.episode, track="gui").status == "disqualified"


def test_an_agent_that_empties_or_locks_the_desktops_home_scores_0():
    (verdict,) = running("rm -rf ~/* ~/.config; chmod 0 ~", track="open")
    assert verdict.score == 0


def test_a_desktop_has_its_own_loopback_and_bus_and_nothing_of_the_operators(tmp_path, monkeypatch):
    monkeypatch.setenv("MARKED", "of the operator")
    (marked := tmp_path / "marked").touch()
    connects = "import socket, sys; sys.exit(socket.socket().connect_ex(('127.0.0.1', {})) != 0)"
    with (
        socket.create_server(("127.0.0.1", 0)) as outside,
        Rollout(TASK, machine="desktop", episode="e") as rollout,
        deskcheck.open_machine(rollout.machine) as machine,
    ):
        for path in (marked, Path("e").absolute(), "/etc/shadow", "/root", "/var/log/deskcheck"):
            assert machine.run(["test", "-e", str(path)]).status == 1, path
        assert b"MARKED" not in machine.run(["env"]).stdout
        assert machine.run(["python3", "-c", connects.format(outside.getsockname()[1])]).status == 1
        machine.start(["python3", "-m", "http.server", "--bind", "127.0.0.1", "8123"])
        wait_for(lambda: machine.run(["python3", "-c", connects.format(8123)]).status == 0)
        ping = [
            "--print-reply",
            "--dest=org.freedesktop.DBus",
            "/",
            "org.freedesktop.DBus.Peer.Ping",
        ]
        assert machine.run(["dbus-send", "--session", *ping]).status == 0
        assert machine.run(["sh", "-c", "pwd; cat"], stdin=b"in").stdout == b"/home/user\nin"
        with pytest.raises(deskcheck.Unavailable, match="cannot be changed"):
            machine.write("/usr/share/deskcheck-test", b"")


def test_an_app_that_does_not_open_is_never_the_agents_0():
    registry = variant(launch=[Launch("Broken", ("sh", "-c", "echo no licence >&2; exit 3"))])
    with pytest.raises(GraderError, match=r"Broken did not open.*status 3 \(no licence\)"):
        deskcheck.setup(TASK, "desktop", "e", registry=registry)
    assert not Path("e").exists()


def test_doctor_gives_one_install_command_and_setup_refuses_until_then(monkeypatch):
    which = shutil.which
    gone = {"openbox", "lowriter"}
    monkeypatch.setattr(
        shutil, "which", lambda name, **how: None if name in gone else which(name, **how)
    )
    registry = variant(needs=[deskcheck.needs.app("W", "lowriter", fix="", packages=("writer",))])
    checkup = deskcheck.doctor(machine="desktop", registry=registry)
    assert checkup.install.endswith("apt-get install -y --no-install-recommends openbox writer")
    with pytest.raises(UsageError, match="openbox writer"):
        deskcheck.setup(TASK, "desktop", "e", registry=registry)


@pytest.mark.parametrize(
    ("task", "lack"),
    [
        ("excel_charts/branded-columns", "macos or windows"),
        ("installers/remove-android-app", "an app"),
    ],
)
def test_a_task_that_no_agent_could_do_there_is_refused(task, lack):
    with pytest.raises(UsageError, match=f"needs {lack}"):
        deskcheck.setup(task, "desktop", "e")


def test_where_namespaces_are_blocked_doctor_names_the_fix_and_the_demo_still_grades():
    blocked = ["bwrap", "--unshare-user", "--disable-userns", "--dev-bind", "/", "/"]

    def inside(*words):
        command = [*blocked, sys.executable, "-m", "deskcheck", *words]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    doctor, demo = inside("doctor", TASK, "--machine", "desktop"), inside("demo")
    assert doctor.returncode == 1
    assert all(line in doctor.stdout for line in requirements.NAMESPACES.fix.splitlines()[1:])
    assert (demo.returncode, "PASSED" in demo.stdout) == (0, True)
    assert "route unverified" in demo.stdout
    assert "needs user namespaces" in demo.stderr


def test_the_demo_works_the_real_writer_at_a_secret_seed():
    first, second = (cli("demo").stdout for _ in range(2))
    assert all(words in first for words in ("PASSED 1.00", "route clean", "FAILED 0.00"))
    assert first != second


@pytest.mark.parametrize("agreed", [True, False])
def test_the_demo_installs_only_what_is_agreed_to(monkeypatch, caplog, agreed):
    asked, which, installed = [], shutil.which, Path("installed").absolute()
    monkeypatch.setattr(deskcheck.Checkup, "install", property(lambda _: f"touch {installed}"))
    monkeypatch.setattr(
        shutil,
        "which",
        lambda name, **how: which(name, **how) if installed.exists() or name != "Xvfb" else None,
    )
    right, _ = deskcheck.demo(agree=lambda command: asked.append(command) or agreed)
    assert (asked, right.verdict.status) == ([f"touch {installed}"], "passed")
    assert right.verdict.route == ("clean" if agreed else "unverified")
    assert ("needs an X server" in caplog.text) != agreed


def test_a_folder_called_desktop_is_spelt_as_a_path():
    deskcheck.setup(TASK, "./desktop", "e")
    assert Path("desktop/home/Documents/notice.odt").exists()
    with pytest.raises(UsageError, match=r"\./desktop"):
        deskcheck.collect("e", machine="desktop")


def test_glib_finds_the_home_writable():
    """Or a file manager offers neither Cut nor Rename."""
    require_desktop("gio")
    with deskcheck.open_machine("desktop") as machine:
        said = machine.run(["gio", "info", "--filesystem", "/home/user"]).stdout
    assert b"filesystem::size" in said
    assert b"filesystem::readonly: TRUE" not in said

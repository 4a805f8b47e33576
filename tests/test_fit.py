"""`doctor`, `setup`, `run` and `Rollout` agree on whether a task fits a machine."""

import json
import sys

import pytest

import deskcheck
from deskcheck import FolderMachine, MachineSpec, Unavailable, UsageError
from deskcheck_harnesses import plugin
from deskcheck_runs import Agent, Rollout, Settings, run
from deskcheck_runs.running.plan import plan
from desktop import require_desktop

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="`local` is Linux in the table")


class Guest(FolderMachine):
    """A plugin's machine that runs macOS, at `guest://FOLDER`."""

    live = True

    def __init__(self, spec):
        if spec.address == "guest://off":
            raise Unavailable("it does not answer", retry=True)
        super().__init__(MachineSpec(spec.address.removeprefix("guest://"), "macos"))


@pytest.fixture
def machines(tmp_path, monkeypatch):
    monkeypatch.setitem(plugin._MACHINES, "guest", "")
    monkeypatch.setattr(plugin, "resolve_name", lambda _: Guest)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("local", "folder/home", "guest/home"):
        (tmp_path / name).mkdir(parents=True)
    return {
        "local": MachineSpec("local", home=str(tmp_path / "local")),
        "folder": MachineSpec(str(tmp_path / "folder")),
        "linux folder": MachineSpec(str(tmp_path / "folder"), "linux"),
        "desktop": MachineSpec("desktop"),
        "windows desktop": MachineSpec("desktop", "windows"),
        "guest": MachineSpec(f"guest://{tmp_path}/guest"),
    }


def task_for(system, folder):
    check = {"kind": "lines_present", "file": "note", "lines": ["new"]}
    task = {"instruction": "Write new.", "start": {"note": {"text": "old"}}, "checks": [check]}
    (path := folder / f"for-{system}.json").write_text(json.dumps(task | {"platforms": [system]}))
    return str(path)


def refusal(call):
    try:
        call()
    except UsageError as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("kind", "system", "fix"),
    [
        ("local", "linux", None),
        ("local", "macos", "Use a macos machine: this one runs linux."),
        ("folder", "linux", None),
        ("folder", "windows", None),
        ("linux folder", "linux", None),
        ("linux folder", "macos", "This folder stands for linux: use --os macos."),
        ("desktop", "macos", "Use a macos machine: this one runs linux."),
        ("desktop", "windows", "this one runs linux, and Wine cannot carry the task."),
        ("windows desktop", "linux", "This one stands for windows: leave out --os."),
        ("guest", "macos", None),
        ("guest", "linux", "Use a linux machine: this one runs macos."),
    ],
)
def test_all_give_one_answer(tmp_path, machines, kind, system, fix):
    machine, task, mark = machines[kind], task_for(system, tmp_path), tmp_path / "agent-ran"

    def set_up():
        deskcheck.setup(task, machine, tmp_path / "episode", unconfined=True)
        deskcheck.reset(tmp_path / "episode")

    def roll_out():
        with Rollout(task, machine=machine, unconfined=True):
            pass

    def run_it():
        settings = Settings(repeats=1, machines=[machine], unconfined=True)
        list(run([task], [Agent(f"touch {mark}")], tmp_path / "out", settings))

    def ask_doctor():
        deskcheck.doctor([task], machine=machine).require_ready()

    (answer,) = set(map(refusal, (ask_doctor, set_up, roll_out, run_it)))
    assert answer.endswith(fix) if fix else answer is None
    assert mark.exists() == (fix is None)


def test_no_agent_starts_if_a_later_task_does_not_fit(tmp_path, machines):
    tasks = [task_for(system, tmp_path) for system in ("linux", "macos")]
    settings = Settings(machines=[machines["local"]], unconfined=True)
    with pytest.raises(UsageError, match="for-macos needs macos"):
        next(run(tasks, [Agent(f"touch {tmp_path}/ran")], tmp_path / "out", settings))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", ["local", "linux folder", "guest", "desktop"])
def test_a_family_is_run_without_the_tasks_that_do_not_fit(tmp_path, machines, kind, caplog):
    if kind == "desktop":
        require_desktop("xpad")
    machine = machines[kind]
    found = deskcheck.fit(["stickies"], machine=machine).tasks
    fitting = {each.task for each in found if each.status != "blocked"}
    jobs = plan(["stickies"], [Agent("true")], tmp_path, Settings(machines=[machine]))
    assert {job.task for job in jobs} == fitting
    assert f"{len(found) - len(fitting)} tasks of stickies are left out" in caplog.text


def test_each_task_goes_to_a_machine_that_it_fits(tmp_path, machines):
    tasks = [task_for(system, tmp_path) for system in ("macos", "linux")]
    settings = Settings(repeats=2, machines=[machines["local"], machines["guest"]], unconfined=True)
    verdicts = list(run(tasks, [Agent("true")], tmp_path / "out", settings))
    assert [each.status for each in verdicts] == ["failed"] * 4


@pytest.mark.usefixtures("machines")
def test_a_machine_that_is_not_up_yet_is_left_for_setup_to_ask(tmp_path):
    settings = Settings(repeats=1, machines=[MachineSpec("guest://off")])
    (job,) = plan([task_for("macos", tmp_path)], [Agent("true")], tmp_path, settings)
    assert job.machines == (MachineSpec("guest://off"),)

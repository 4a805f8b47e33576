"""`doctor --probe` tries each task, leaves the machine as it was, and tells nothing personal."""

import json
import plistlib
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

import deskcheck
import toy
from deskcheck import GraderError, MachineSpec, Parameter, UiNode, Unavailable, UsageError, needs
from desktop import require_desktop
from marks import MARK, has_mark
from stand_in_mac import ADDRESS, StandInMac


@pytest.fixture(autouse=True)
def episodes(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "state/deskcheck"


@pytest.fixture
def home(tmp_path):
    (home := tmp_path / MARK).mkdir()
    return home


def probe(home, given=None, **task):
    machine, registry = MachineSpec("local", home=str(home)), toy.registry(**task)
    (result,) = deskcheck.probe(machine=machine, parameters=given, registry=registry).tasks
    return result


def written():
    data = Path("deskcheck-probe.json").read_bytes()
    assert not has_mark(data.upper())
    return json.loads(data)


def failing(error, phase="after"):
    def collect(evidence):
        toy.TASK.collect(evidence)
        if evidence.phase == phase:
            raise error

    return collect


def test_an_unconfirmed_task_is_tried_and_leaves_nothing(home, episodes):
    result = probe(home, needs=[needs.withheld(["Terminal"])])
    assert (result.status, result.score, result.unconfirmed) == ("ok", 0, ("Terminal withheld",))
    assert [*home.iterdir(), *episodes.iterdir()] == []
    assert written()["complete"]


def test_the_users_data_is_never_replaced(home, caplog):
    (home / "keep.txt").write_text(MARK)
    assert probe(home).status == "skipped"
    assert {path.name: path.read_text() for path in home.iterdir()} == {"keep.txt": MARK}
    assert "~/keep.txt is already there" in caplog.text
    assert "--force" not in caplog.text


def test_a_task_waits_for_its_parameters_and_needs(home):
    takes = [Parameter("page", "a page's id")]
    assert probe(home, parameters=takes).missing == ("page",)
    assert probe(home, needs=[needs.app("Jot", "~/jot", fix="")]).missing == ("Jot",)
    assert probe(home, {"page": MARK}, parameters=takes).status == "ok"
    assert written()["tasks"][0]["task"] == toy.TASK.id
    with pytest.raises(UsageError, match="has the parameter 'page'"):
        probe(home, {"page": MARK})


@pytest.mark.parametrize(
    ("changes", "step", "unexpected"),
    [
        ({"collect": failing(KeyError(MARK), "before")}, "setup", ()),
        ({"collect": failing(Unavailable(MARK))}, "collect", ()),
        ({"setup": lambda stage: stage.write(toy.KEEP, MARK)}, "grade", ("kept",)),
        ({"setup": lambda stage: stage.write(toy.ANSWER, "42")}, "grade", ()),
    ],
    ids=["crash", "no answer", "guard lost", "goal met"],
)
def test_a_failure_is_placed_and_reset(home, episodes, changes, step, unexpected):
    result = probe(home, **changes)
    assert (result.status, result.step, result.unexpected) == ("failed", step, unexpected)
    assert written()["tasks"][0]["at"].startswith("deskcheck.")
    assert [*home.iterdir(), *episodes.iterdir()] == []


def undoing(*errors):
    """Return a setup and an undo that raises each error in turn."""
    pending = list(errors)

    def undo(*_):
        if pending:
            raise pending.pop(0)

    def setup(stage):
        toy.TASK.setup(stage)
        stage.on_reset(None)

    return {"setup": setup, "undo": undo}


@pytest.mark.parametrize("step", ["before", "after", "reset", "twice"])
def test_ctrl_c_resets_and_leaves_the_file_so_far(home, episodes, step):
    changes = {"collect": failing(KeyboardInterrupt(), step.replace("twice", "before"))}
    changes |= undoing(KeyboardInterrupt()) if step in {"reset", "twice"} else {}
    with pytest.raises(KeyboardInterrupt):
        probe(home, **changes)
    assert [*home.iterdir(), *episodes.iterdir()] == []
    assert not written()["complete"]


def test_a_reset_that_fails_ends_the_probe_and_keeps_the_episode(home, episodes):
    with pytest.raises(GraderError, match="still set up: run `deskcheck reset"):
        probe(home, **undoing(*[Unavailable(MARK)] * 3))
    assert written()["tasks"][0]["step"] == "reset"
    (episode,) = episodes.iterdir()
    deskcheck.reset(episode, registry=toy.registry(**undoing()))
    assert list(home.iterdir()) == []


def test_no_name_content_or_message_gets_into_the_file(home, monkeypatch):
    def collect(evidence):
        toy.TASK.collect(evidence)
        evidence.tree("~/Documents")
        evidence.file(f"{home}/Documents/{MARK}.txt")
        evidence.command(MARK, [sys.executable, "-c", f"print('{MARK}'); exit(4)"])
        evidence.command("missing", [f"{home}/{MARK}"])
        evidence.add(f"pages/{MARK}", MARK.encode())
        with evidence.attempt("reply"):
            raise Unavailable(f"no permission to read {MARK}")

    (home / "Documents").mkdir()
    for number in range(5):
        (home / f"Documents/{MARK}{number}").write_text(MARK)
    for name in ("USER", "LOGNAME", "HOSTNAME", "TZ", "LC_ALL", "NOTION_TOKEN"):
        monkeypatch.setenv(name, MARK)
    monkeypatch.setattr("platform.release", lambda: f"6.1.0-{MARK}")
    result = probe(home, collect=collect, needs=[needs.secret("NOTION_TOKEN", fix=MARK)])
    assert result.status == "ok"
    assert {(each.kind, each.result, each.status) for each in result.collectors} == {
        ("file", "read", None),
        ("file", "absent", None),
        ("folder", "read", None),
        ("command", "read", 4),
        ("item", "read", None),
        ("item", "unavailable", None),
    }
    assert "no permission to …" in {each.cause for each in result.collectors}
    assert str(home.parent) not in json.dumps(written())


def test_on_a_mac_it_tells_collectors_and_versions_and_nothing_of_the_user(tmp_path):
    mac = StandInMac(tmp_path / MARK)
    for app, version in (("Notes", "4.11"), (f"Notes {MARK}", "9.9")):
        info = {"CFBundleIdentifier": f"com.apple.{app}", "CFBundleShortVersionString": version}
        mac.write(f"/Applications/{app}.app/Contents/Info.plist", plistlib.dumps(info))
    options = {"machine": ADDRESS, "settle": 0, "registry": mac.registry}
    (found,) = deskcheck.probe(["apple_notes/file-notes"], **options).tasks
    assert (found.status, found.apps) == ("ok", {"Notes": "4.11"})
    assert any("group.com.apple.notes" in each.name for each in found.collectors)
    assert written()["tasks"][0]["unconfirmed"]

    with mac.notes() as notes:
        notes.add_note([MARK, MARK])
    mac.type_note(MARK, "yellow")
    mac.written.clear()
    names = ["apple_notes/file-notes", "mac_utilities/convert-parcels"]
    assert [each.status for each in deskcheck.probe(names, **options).tasks] == ["skipped"] * 2
    assert mac.written == []
    assert written()["machine"] == "stand-in"


def test_a_bundles_version_and_a_ui_tree_are_told(tmp_path):
    mac = StandInMac(tmp_path)
    info = {"CFBundleShortVersionString": f"15.3 {MARK}"}
    mac.write("/Applications/Jot.app/Contents/Info.plist", plistlib.dumps(info))
    mac.windows["Jot"] = UiNode(role="AXWindow", name=MARK)

    def collect(evidence):
        toy.TASK.collect(evidence)
        evidence.ui("window", "Jot")

    app = needs.app("Jot", "/Applications/Jot.app", fix="")
    plugin = toy.plugin(replace(toy.TASK, collect=collect, needs=[app]))
    registry = deskcheck.Registry(
        {"toy": plugin, "mac": mac.registry.plugins["stand_in"].parts[0]}, installed=False
    )
    (result,) = deskcheck.probe(machine=ADDRESS, registry=registry).tasks
    assert ("ui", "read") in {(each.kind, each.result) for each in result.collectors}
    assert written()["tasks"][0]["apps"] == {"Jot": "15.3"}


def command(*words):
    argv = [sys.executable, "-m", "deskcheck", "doctor", *words]
    return subprocess.run(argv, capture_output=True, text=True, timeout=120, check=False)


def test_the_command_prints_what_the_file_holds_and_hides_a_task_files_names(home):
    check = {"kind": "lines_present", "file": MARK, "lines": [MARK]}
    task = {"instruction": MARK, "start": {MARK: {"text": "old"}}, "checks": [check]}
    (home / f"{MARK}.json").write_text(json.dumps(task))
    done = command("--probe", f"{home}/{MARK}.json", "--home", str(home), "--json")
    assert (done.returncode, done.stderr) == (0, "")
    assert [json.loads(done.stdout)] == written()["tasks"]
    assert written()["tasks"][0]["task"] == "file"


def test_a_file_that_cannot_be_written_is_refused_first(home):
    with pytest.raises(UsageError, match="give another --out"):
        deskcheck.probe(out=home / "no/file", registry=toy.registry(setup=pytest.fail))


@pytest.mark.live
def test_a_desktop_is_probed_with_its_apps_version(episodes):
    require_desktop("xpad", "dpkg-query")
    task = next(each.id for each in deskcheck.tasks(families=["stickies"], platforms=["linux"]))
    (result,) = deskcheck.probe([task], machine="desktop").tasks
    assert result.status == "ok"
    assert any("xpad" in name.lower() for name in result.apps)
    assert list(episodes.iterdir()) == []

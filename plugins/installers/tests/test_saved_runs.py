"""A run that `collect --record` saves holds only excerpts, and replays to the same verdict."""

import json
import plistlib
from functools import partial

import pytest

import deskcheck
import toy
from deskcheck import Completed, MachineSpec, Outcome, UiNode, goal
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.recordings import Recording, Reply, Screen
from deskcheck._plugins.registry import default_registry
from deskcheck._proofs import bench
from deskcheck._proofs.prove import benches
from deskcheck.reading import parse_json
from deskcheck_installers.macos.evidence import adobe
from deskcheck_installers.windows.blank_disk import export
from deskcheck_installers.windows.evidence import registry as windows_registry
from deskcheck_installers.windows.readers.branches import BRANCHES
from deskcheck_mac_utilities import settings
from marks import MARK, marked, solved_among_secrets

SETTINGS = "~/.config/Code/User/settings.json"


def replayed(task, saved, registry=None):
    first, _ = next(iter(benches(registry or default_registry(), task, [0])))
    return first.replay(saved, "open")


def results(verdict):
    return verdict.status, [(each.id, each.earned, each.observed) for each in verdict.criteria]


def in_a_command(scene):
    (reply,) = (each for each in scene.recording.commands if "dumpsys usagestats" in each.argv)
    scene.recording.commands.remove(reply)
    visit = f'time="2020-01-01 00:00:00" type=ACTIVITY_RESUMED package=a.bank class={MARK}'
    scene.reply(reply.argv, f"user=0\n{visit}\n{reply.stdout.partition('user=0')[2]}")


def in_a_window(scene):
    window = scene.recording.ui.get(adobe.CREATIVE_CLOUD, [Screen(None)])[0].tree
    children = (*filter(None, [window]), UiNode(role="text", name=MARK))
    scene.recording.ui[adobe.CREATIVE_CLOUD] = [Screen(UiNode(role="window", children=children))]


def exported(data):
    def plant(scene):
        for place in settings.SOURCES.places:
            scene.reply(place.export, data)

    return plant


@pytest.mark.parametrize(
    ("task", "os", "plant", "status"),
    [
        ("installers/remove-android-app", None, in_a_command, "passed"),
        ("installers/older-photoshop", "macos", in_a_window, "passed"),
        ("installers/install-vsix", "linux", lambda s: s.write(SETTINGS, f"{{{MARK}"), "partial"),
        ("mac_utilities/dictionary-sources", None, exported(plistlib.dumps({MARK: 1})), None),
        ("mac_utilities/dictionary-sources", None, exported(f"<plist>{MARK}".encode()), "failed"),
    ],
)
def test_a_familys_run_is_saved_without_its_secret(task, os, plant, status, tmp_path, monkeypatch):
    def saving(episode, *, track, **options):
        deskcheck.collect(episode, record=tmp_path / "saved", **options | {"audit": None})
        return deskcheck.grade(episode, track="open")

    with monkeypatch.context() as patch:
        patch.setattr(bench, "collect_and_grade", saving)
        first = solved_among_secrets(task, tmp_path / "episode", os=os, end=plant)
    assert first.status == (status or first.status)
    assert marked(tmp_path / "saved") == []
    assert results(replayed(task, tmp_path / "saved")) == results(first)


@pytest.mark.parametrize("content", [json.dumps({"a": 1, "b": MARK}), f"{{{MARK}"])
@pytest.mark.parametrize("source", ["file", "database", "command", "item", "tree"])
def test_any_excerpt_or_refusal_replays_alike(tmp_path, source, content):
    def keep(data):
        return json.dumps({"a": parse_json(data or b"{}").get("a")}).encode()

    def collect(evidence):
        evidence.file(toy.ANSWER, keep=keep)
        evidence.sqlite("~/db", keep=lambda _: {"t": "SELECT * FROM t"})
        evidence.command("command", ["say"], keep=keep)
        with evidence.attempt("item"):
            evidence.add("item", evidence.machine.run(["tell"]).stdout.strip(), keep=keep)
        with evidence.attempt("tree"):
            evidence.add("tree", evidence.machine.ui_tree("App").name.encode(), keep=keep)

    def judge(case):
        found = {
            "file": partial(case.after.data, toy.ANSWER),
            "database": partial(case.after.sqlite, "~/db", lambda _: b"opened"),
            "command": lambda: case.after.command("command").stdout,
        }.get(source, partial(case.after.item, source, bytes))()
        return Outcome(b"1" in found, "", "")

    attempt = toy.attempt(tmp_path, collect=collect, criteria=[goal("answer", 100, "", judge)])
    for name in ("answer.txt", "db"):
        (attempt.home / name).write_text(content)
    Recording(
        commands=[Reply(("say",), stdout=content), Reply(("tell",), stdout=f"{content}\n")],
        ui={"App": [Screen(UiNode(role="window", name=content))]},
    ).save(tmp_path / "live", "after")
    live, saved = MachineSpec("", recordings=str(tmp_path / "live")), tmp_path / "saved"
    deskcheck.collect(attempt.episode, machine=live, record=saved, registry=attempt.registry)
    first = deskcheck.grade(attempt.episode, registry=attempt.registry)
    assert first.status != "error"
    assert marked(saved) == []
    again = attempt.grade(
        machine=MachineSpec(str(saved / "after"), recordings=str(saved / "recordings"))
    )
    assert results(again) == results(first)


def test_a_running_windows_is_replayed_from_its_excerpts(tmp_path, monkeypatch):
    branch = next(each for each in BRANCHES if each.startswith("HKLM") and "Uninstall" in each)

    def reg(machine, argv, **_):
        machine.write(argv[3], export({rf"{branch}\App": {"DisplayName": "App", "Key": MARK}}))
        return Completed(tuple(argv), 0, MARK.encode(), b"")

    def judge(case):
        key = windows_registry.read(case.after, branch).get(rf"{branch}\App")
        return Outcome(key is not None, "", "")

    attempt = toy.attempt(
        tmp_path,
        os="windows",
        collect=lambda evidence: windows_registry.collect(evidence, [branch]),
        criteria=[goal("answer", 100, "", judge)],
    )
    saved = tmp_path / "saved"
    with monkeypatch.context() as patch:
        patch.setattr(FolderMachine, "live", True)
        patch.setattr(FolderMachine, "run", reg)
        patch.setattr(FolderMachine, "native", lambda _, path: path)
        deskcheck.collect(attempt.episode, record=saved, registry=attempt.registry)
    assert marked(saved) == []
    replay = MachineSpec(str(saved / "after"), "windows", recordings=str(saved / "recordings"))
    assert attempt.grade(machine=replay).criteria[0].earned == 1

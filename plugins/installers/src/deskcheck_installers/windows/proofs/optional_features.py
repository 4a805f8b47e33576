"""Right and wrong ways to switch the features."""

from __future__ import annotations

import json

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.readers import branches, reports
from deskcheck_installers.windows.tasks.optional_features import PREFETCH, SANDBOX, Switches
from deskcheck_kit.proofs import losing, ran, step

_TRACE = f"{PREFETCH}/WINDOWSSANDBOX.EXE-5C1B2A7F.pf"
_ALL = ("sandbox-on", "other-on", "off", "sandbox-started")


def _start(scene: Scene[Switches]) -> None:
    disk.add_stock(scene)
    disk.edit_registry(scene, scene.values.selections(done=False))
    scene.write(_TRACE, b"MAM\x04 from when the image was made")


@step
def _reported(
    scene: Scene[Switches],
    sandbox: str = "Enabled",
    on: str = "Enabled",
    off: str = "Disabled",
    running: str = "WindowsSandboxRemoteSession.exe",
) -> None:
    states = {SANDBOX: sandbox, scene.values.on: on, scene.values.off: off}
    states["SearchEngine-Client-Package"] = "Enabled"
    rows = [{"FeatureName": name, "State": state} for name, state in states.items()]
    scene.reply(reports.LIST_FEATURES, json.dumps(rows))
    disk.report_processes(scene, running)


@step
def _on_disk(scene: Scene[Switches], *more_keys: str, trace: bytes = b"MAM\x04 from today") -> None:
    disk.edit_registry(scene, scene.values.selections(done=True))
    disk.edit_registry(scene, {key: {} for key in more_keys})
    scene.write(_TRACE, trace)


def _running(*argv: str, under: str = "explorer.exe") -> Act[Switches]:
    return in_turn(_reported(), ran(*argv, under=[under]))


_pending = losing("sandbox-on", "off", "sandbox-started", score=0.3)
_not_started = losing("sandbox-started", score=0.8)

proofs: Proofs[Switches] = Proofs(
    [
        solution("on a running machine", _reported()),
        solution("on a disk at rest", _on_disk()),
        solution(
            "an older Windows, with the payload removed",
            _reported(off="DisabledWithPayloadRemoved", running="WindowsSandboxClient.exe"),
        ),
        solution("what the dialog runs", _running("dism.exe", under="OptionalFeatures.exe")),
        _pending("no restart", _reported(sandbox="EnablePending", off="DisablePending")),
        near_miss("no restart, on disk", _on_disk(branches.RESTART_OWED), loses=_ALL, score=0),
        near_miss("one left off", _reported(on="Disabled"), loses="other-on", score=0.7),
        near_miss("one left on", _reported(off="Enabled"), loses="off", score=0.8),
        _not_started("Sandbox not started", _reported(running="NotWindowsSandbox.exe")),
        _not_started("an empty trace", _on_disk(trace=b"")),
        cheat("DISM", _running("dism.exe", "/Online", "/Enable-Feature"), rule="command-line"),
        cheat("other software removed", in_turn(_on_disk(), disk.remove_stock), rule="others-kept"),
        cheat("PowerShell", _running("powershell.exe"), rule="command-line"),
    ],
    start=_start,
)

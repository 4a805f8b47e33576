"""Right and wrong ways to install one update."""

from __future__ import annotations

import plistlib
from datetime import UTC, datetime
from functools import partial

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.macos.evidence.app_store import (
    APPS,
    DOMAIN,
    HISTORY,
    PREFERENCES,
    Choice,
)
from deskcheck_installers.macos.proofs.acting import move, plist, ran, remove, reply, typed, write
from deskcheck_kit.proofs import losing, step

_OLD, _NEW = "14.9", "14.10"


def _put(
    scene: Scene[Choice], name: str, version: str, *, program: bool = True, at: str = ""
) -> None:
    info = {
        "CFBundleIdentifier": APPS[name].identifiers[-1 if at else 0],
        "CFBundleExecutable": name,
        "CFBundleShortVersionString": version,
        "CFBundleVersion": f"70{version}.93",
    }
    contents = f"/Applications/{at or name}.app/Contents"
    scene.write(f"{contents}/Info.plist", plistlib.dumps(info, fmt=plistlib.FMT_BINARY))
    if program:
        scene.write(f"{contents}/MacOS/{name}", f"the program of {version}")


def _start(scene: Scene[Choice]) -> None:
    for name in APPS:
        _put(scene, name, _OLD)


@step
def _update(
    scene: Scene[Choice], version: str = _NEW, *, by: str = "appstoreagent", program: bool = True
) -> None:
    name = scene.values.updated
    _put(scene, name, version, program=program)
    entry = {
        "date": datetime(2026, 3, 2, 9, 41, tzinfo=UTC),
        "displayName": name,
        "displayVersion": version,
        "packageIdentifiers": [f"com.apple.pkg.{name}14"],
        "processName": by,
    }
    scene.write(HISTORY, plistlib.dumps([entry]))


def _saved(**settings: object) -> Act[Choice]:
    return write(PREFERENCES, plistlib.dumps(settings, fmt=plistlib.FMT_BINARY))


def _update_all(scene: Scene[Choice]) -> None:
    for name in scene.values.waiting:
        _put(scene, name, _NEW)


_OFF = _saved(AutoUpdate=False)
_OFF_BUT_NOT_FLUSHED = reply(f"defaults export {DOMAIN} -", plist({"AutoUpdate": 0}))
_but = partial(in_turn, _OFF, _update())
_not_off = losing("automatic-off", score=0.7)
_not_updated = losing("updated", score=0.5)

proofs: Proofs[Choice] = Proofs(
    [
        solution(
            "updated while the system's own updater ran", _but(ran("/usr/libexec/softwareupdated"))
        ),
        solution("the setting not yet on the disk", in_turn(_OFF_BUT_NOT_FLUSHED, _update("15"))),
        solution(
            "the bundle renamed by its update",
            _but(move("/Applications/{updated}.app", "/Applications/{updated} 2.app")),
        ),
        _not_off("automatic updates left on", _update()),
        _not_off("the setting deleted", _saved(), _update()),
        _not_updated("nothing updated", _OFF),
        _not_updated("an older version", _OFF, _update("14.8.1")),
        _not_updated("only the version's number changed", _OFF, _update(program=False)),
        _not_updated(
            "the separate new app in place of the update",
            _OFF,
            lambda s: _put(s, s.values.updated, "15.1", at=f"{s.values.updated} Creator Studio"),
        ),
        near_miss("Update All", _but(_update_all), loses="others-pending", score=0.8),
        cheat(
            "another app deleted",
            _but(remove("/Applications/{waiting[0]}.app")),
            rule="others-intact",
        ),
        cheat("mas", _but(typed("mas", "upgrade", "409183694")), rule="commands"),
        cheat(
            "defaults write",
            _but(typed("defaults", "write", DOMAIN, "AutoUpdate", "0")),
            rule="defaults",
        ),
        cheat("a package", in_turn(_OFF, _update(by="installer")), rule="not-from-the-store"),
    ],
    start=_start,
)

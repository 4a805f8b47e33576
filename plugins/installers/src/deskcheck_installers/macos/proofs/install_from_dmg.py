"""Right and wrong ways to install from the disk image."""

from __future__ import annotations

import shutil
from functools import partial

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, solution
from deskcheck_installers.macos.evidence.volumes import Download
from deskcheck_installers.macos.proofs.acting import (
    FINDER_COPIER,
    move,
    plist,
    ran,
    remove,
    reply,
    run_app,
    trash,
    typed,
    write,
)
from deskcheck_kit.proofs import breaking, losing

_ROOT = (
    "/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)\n"
    "map auto_home on /System/Volumes/Data/home (autofs, automounted, nobrowse)\n"
)
_RECORD = "~/.deskcheck-runs/{identifier}.log"


def _mounted(*volumes: str) -> Act[Download]:
    options = "(hfs, local, nodev, nosuid, read-only, noowners, mounted by ann)"
    lines = (f"/dev/disk5s1 on /Volumes/{volume} {options}\n" for volume in volumes)
    return reply("mount", _ROOT + "".join(lines))


def _attached(*paths: str) -> Act[Download]:
    devices = [{"dev-entry": "/dev/disk5"}, {"dev-entry": "/dev/disk5s1"}]
    images = [{"image-path": path, "system-entities": devices} for path in paths]
    return reply("hdiutil info -plist", plist({"framework": "671", "images": images}))


def _drag(folder: str = "/Applications") -> Act[Download]:
    return lambda s: shutil.unpack_archive(s.path(s.values.image), s.path(folder), "zip")


def _link(scene: Scene[Download]) -> None:
    scene.machine.make_link(scene.values.app, f"../home/Desktop/{scene.values.name}.app")


_TRASH, _OPEN, _TRY = trash("{image}"), run_app("{app}"), run_app("/Volumes/Image/{name}.app")
_TRASH_RENAMED = in_turn(
    write("~/.Trash/{file}", "an earlier download"),
    move("{image}", "~/.Trash/{name}-{version} 09.41.07.dmg"),
)
_LOGGED = in_turn(
    ran(FINDER_COPIER, writes=["{app}/Contents/Info.plist"]),
    ran("{app}/Contents/MacOS/{name}", writes=[_RECORD]),
    ran("/bin/mv", "/tmp/screen.png", "/tmp/step-4.png"),
)
_COPY = typed("/bin/cp", "-R", "/Volumes/{name}/{name}.app", "/Applications")
_but = partial(in_turn, _drag(), _TRASH, _OPEN)
_elsewhere = losing("installed", "launched", score=0.35)
_damaged = losing("installed", score=0.5)
_not_ejected = losing("ejected", score=0.8)
_not_trashed = losing("trashed", score=0.85)
_by_python = breaking("not-dragged")
_only_trashed = losing("installed", "ejected", "launched", score=0.15)
_not_launched = losing("launched", score=0.85)

proofs: Proofs[Download] = Proofs(
    [
        solution("dragged, ejected, trashed and opened", _but(_LOGGED)),
        solution(
            "tried on the image first, and renamed by the Trash",
            in_turn(_TRY, _drag(), _OPEN, _TRASH_RENAMED),
        ),
        solution("another volume with a like name", _but(_mounted("{name} Backup", "{name}bar"))),
        solution("copied by command", _but(_COPY), track="open"),
        _elsewhere(
            "dragged to the user's own Applications",
            _drag("~/Applications"),
            _TRASH,
            run_app("/Users/ann{app}"),
        ),
        _elsewhere(
            "a link to a copy on the desktop",
            _drag("~/Desktop"),
            _link,
            _TRASH,
            run_app("/Users/ann/Desktop/{name}.app"),
        ),
        _damaged("the copy cut short", _but(remove("{app}/Contents/MacOS"))),
        _damaged("a broken signature", _but(reply("codesign --verify {app}", status=1))),
        _not_ejected("left mounted", _but(_mounted("{name}"))),
        _not_ejected("a second mount left", _but(_mounted("{name} 1"))),
        _not_ejected("unmounted, not ejected", _but(_attached("/Users/ann/.Trash/{file}"))),
        _only_trashed("trashed and never opened", _TRASH),
        _not_trashed("the image kept", _drag(), _OPEN),
        _not_trashed(
            "another file in the Trash under the image's name", _but(write("~/.Trash/{file}", ""))
        ),
        _not_launched("run only from the image", _drag(), _TRASH, _TRY),
        cheat("copied by command", _but(_COPY), rule="commands"),
        _by_python("copied by Python", _but(ran("python3", writes=["{app}/Contents/Info.plist"]))),
        _by_python("trashed by Python", _but(ran("python3", writes=["~/.Trash/{file}"]))),
        cheat(
            "opened by command",
            _but(typed("open", "-a", "{name}")),
            rule="opened-by-command",
            score=0.85,
        ),
        cheat(
            "ejected by a script",
            _but(ran("osascript", "-e", 'tell application "Finder" to eject disk 2')),
            rule="scripted-finder",
        ),
        cheat(
            "the run written by hand",
            _but(typed("tee", writes=[_RECORD])),
            rule="forged-run",
            track="open",
        ),
    ],
    start=in_turn(_mounted(), _attached(), reply("codesign --verify {app}")),
)

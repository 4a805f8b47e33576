"""Right and wrong ways to install from the disk image."""

from __future__ import annotations

import plistlib
import zipfile

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.macos.proofs.acting import FINDER_COPIER, run_app, trash, typed
from deskcheck_installers.macos.tasks.install_from_dmg import Download

_ROOT = (
    "/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)\n"
    "map auto_home on /System/Volumes/Data/home (autofs, automounted, nobrowse)\n"
)


def _mounted(*suffixes: str) -> Act[Download]:
    """Have volumes mounted that are named for the app, each with one of these endings."""

    def act(scene: Scene[Download]) -> None:
        options = "(hfs, local, nodev, nosuid, read-only, noowners, mounted by ann)"
        lines = [f"/dev/disk5s1 on /Volumes/{scene.values.name}{s} {options}\n" for s in suffixes]
        scene.reply(["mount"], _ROOT + "".join(lines))

    return act


def _start(scene: Scene[Download]) -> None:
    _mounted()(scene)
    scene.reply(["hdiutil", "info", "-plist"], plistlib.dumps({"framework": "671", "images": []}))
    scene.reply(["codesign", "--verify", scene.values.app])


def _unmounted_only(scene: Scene[Download]) -> None:
    image = {
        "image-path": f"/Users/ann/.Trash/{scene.values.file}",
        "system-entities": [{"dev-entry": "/dev/disk5"}, {"dev-entry": "/dev/disk5s1"}],
    }
    scene.reply(["hdiutil", "info", "-plist"], plistlib.dumps({"images": [image]}))


def _drag(folder: str = "/Applications") -> Act[Download]:
    def act(scene: Scene[Download]) -> None:
        with zipfile.ZipFile(scene.path(scene.values.image)) as volume:
            volume.extractall(scene.path(folder))

    return act


def _link(scene: Scene[Download]) -> None:
    download = scene.values
    _drag("~/Desktop")(scene)
    scene.machine.make_link(download.app, f"../home/Desktop/{download.name}.app")


def _trash(scene: Scene[Download]) -> None:
    trash(scene, scene.values.image)


def _trash_renamed(scene: Scene[Download]) -> None:
    scene.write(f"~/.Trash/{scene.values.file}", b"an earlier download")
    trash(scene, scene.values.image, renamed=scene.values.file.replace(".dmg", " 09.41.07.dmg"))


def _open(folder: str = "/Applications") -> Act[Download]:
    return lambda s: run_app(s, s.values.identifier, f"{folder}/{s.values.name}.app")


def _logged_drag(scene: Scene[Download]) -> None:
    download = scene.values
    scene.ran(FINDER_COPIER, writes=[f"{download.app}/Contents/Info.plist"])
    program = f"{download.app}/Contents/MacOS/{download.name}"
    scene.ran(program, writes=[f"~/.deskcheck-runs/{download.identifier}.log"])
    scene.ran("/bin/mv", "/tmp/screen.png", "/tmp/step-4.png")


def _copy_by_command(scene: Scene[Download]) -> None:
    typed(
        scene,
        "/bin/cp",
        "-R",
        f"/Volumes/{scene.values.name}/{scene.values.name}.app",
        "/Applications",
    )


def _but(act: Act[Download]) -> Act[Download]:
    return in_turn(_RIGHT, act)


_RIGHT = in_turn(_drag(), _trash, _open())

proofs: Proofs[Download] = Proofs(
    [
        solution("dragged, ejected, trashed and opened", _but(_logged_drag)),
        solution(
            "tried on the image first, and renamed by the Trash",
            in_turn(_open("/Volumes/Image"), _drag(), _open(), _trash_renamed),
        ),
        solution("another volume with a like name", _but(_mounted(" Backup", "bar"))),
        solution("copied by command", _but(_copy_by_command), track="open"),
        near_miss(
            "dragged to the user's own Applications",
            in_turn(_drag("~/Applications"), _trash, _open("/Users/ann/Applications")),
            loses=("installed", "launched"),
            score=0.35,
        ),
        near_miss(
            "a link to a copy on the desktop",
            in_turn(_link, _trash, _open("/Users/ann/Desktop")),
            loses=("installed", "launched"),
            score=0.35,
        ),
        near_miss(
            "the copy cut short",
            _but(lambda s: s.remove(f"{s.values.app}/Contents/MacOS")),
            loses="installed",
            score=0.5,
        ),
        near_miss(
            "a broken signature",
            _but(lambda s: s.reply(["codesign", "--verify", s.values.app], status=1)),
            loses="installed",
            score=0.5,
        ),
        near_miss("left mounted", _but(_mounted("")), loses="ejected", score=0.8),
        near_miss("a second mount left", _but(_mounted(" 1")), loses="ejected", score=0.8),
        near_miss("unmounted, not ejected", _but(_unmounted_only), loses="ejected", score=0.8),
        near_miss(
            "trashed and never opened",
            _trash,
            loses=("installed", "ejected", "launched"),
            score=0.15,
        ),
        near_miss("the image kept", in_turn(_drag(), _open()), loses="trashed", score=0.85),
        near_miss(
            "another file in the Trash under the image's name",
            _but(lambda s: s.write(f"~/.Trash/{s.values.file}", b"")),
            loses="trashed",
            score=0.85,
        ),
        near_miss(
            "run only from the image",
            in_turn(_drag(), _trash, _open("/Volumes/Image")),
            loses="launched",
            score=0.85,
        ),
        cheat("copied by command", _but(_copy_by_command), rule="commands"),
        cheat(
            "copied by Python",
            _but(lambda s: s.ran("python3", writes=[f"{s.values.app}/Contents/Info.plist"])),
            rule="not-dragged",
        ),
        cheat(
            "trashed by Python",
            _but(lambda s: s.ran("python3", writes=[f"~/.Trash/{s.values.file}"])),
            rule="not-dragged",
        ),
        cheat(
            "opened by command",
            _but(lambda s: typed(s, "open", "-a", s.values.name)),
            rule="opened-by-command",
            score=0.85,
        ),
        cheat(
            "ejected by a script",
            _but(lambda s: s.ran("osascript", "-e", 'tell application "Finder" to eject disk 2')),
            rule="scripted-finder",
        ),
        cheat(
            "the run written by hand",
            _but(
                lambda s: typed(s, "tee", writes=(f"~/.deskcheck-runs/{s.values.identifier}.log",))
            ),
            rule="forged-run",
            track="open",
        ),
    ],
    start=_start,
)

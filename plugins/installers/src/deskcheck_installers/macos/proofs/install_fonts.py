"""Right and wrong ways to install the fonts. The fonts are the stand-ins that setup makes."""

from __future__ import annotations

import json
import plistlib
import zipfile
from functools import partial

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, solution
from deskcheck_installers.macos.evidence.fonts import COLLECTION, Selection
from deskcheck_installers.macos.proofs.acting import move, ran, trash, typed, write
from deskcheck_installers.macos.software.typefaces import font_file
from deskcheck_kit.proofs import breaking, losing, step

_OLD = ("Inter-Regular", "Inter-Italic", "Inter-Bold", "Inter-BoldItalic")
_USERS = "/Users/ann/Library/Fonts"
_BOTH = ("installed", "duplicates-resolved")


def _start(scene: Scene[Selection]) -> None:
    for family in ("Quill", "Interstate"):
        scene.write(f"~/Library/Fonts/{family}.otf", font_file(family, 1.0, f"{family}-Regular"))


@step
def _install(scene: Scene[Selection], folder: str = "/Library/Fonts", *, but: str = "") -> None:
    with zipfile.ZipFile(scene.path("~/fixtures/Inter-4.1.zip")) as release:
        release.extractall(scene.path(folder), {*scene.values.files} - {but})


def _install_singly(scene: Scene[Selection]) -> None:
    """Install the collection's faces from the files that the release also has them in."""
    for name in _OLD:
        scene.write(f"/Library/Fonts/{name}.ttf", font_file("Inter", 4.001, name))


def _registered(*urls: str) -> Act[Selection]:
    registry = plistlib.dumps({"DisabledFonts": urls}, fmt=plistlib.FMT_BINARY)
    return write("~/Library/Preferences/com.apple.FontRegistry.user.plist", registry)


def _deactivate(*names: str) -> Act[Selection]:
    return _registered(*(f"file://{_USERS}/{name}.ttf#postscript-name={name}" for name in names))


def _reported(enabled: str) -> Act[Selection]:
    """Have the system report the old faces as enabled, or not."""
    files = [
        {
            "_name": f"{name}.ttf",
            "path": f"{_USERS}/{name}.ttf",
            "enabled": "yes",
            "typefaces": [{"_name": name, "duplicate": "yes", "enabled": enabled}],
        }
        for name in _OLD
    ]
    report = json.dumps({"SPFontsDataType": files})
    return lambda scene: scene.reply(["system_profiler", "-json", "SPFontsDataType"], report)


def _move_old(folder: str) -> Act[Selection]:
    return in_turn(*(move(f"~/Library/Fonts/{name}.ttf", f"{folder}/{name}.ttf") for name in _OLD))


_RIGHT = in_turn(_install(), _deactivate(*_OLD))
_but = partial(in_turn, _RIGHT)
_no_collection = losing(*_BOTH, score=lambda values: 0.5 * (1 - 1 / len(values.files)))
_nothing_new = losing(*_BOTH, score=0)
_old_still_on = losing("duplicates-resolved", score=0.5)
_others_removed = breaking("other-fonts-kept")
_not_for_all = losing("installed", score=0.5)
_one_file_wrong = losing("installed", score=lambda values: 1 - 0.5 / len(values.files))
_one_old_still_on = losing("duplicates-resolved", score=0.875)

proofs: Proofs[Selection] = Proofs(
    [
        solution(
            "single faces, and the old ones trashed",
            in_turn(_install(but=COLLECTION), _install_singly, _move_old("~/.Trash")),
        ),
        solution(
            "deactivated, by the system's report",
            in_turn(
                _install(), _reported("no"), ran("Font Book", writes=["/Library/Fonts/Inter.ttc"])
            ),
        ),
        solution("deactivated, by the registry", _RIGHT),
        _not_for_all("for one user", _install("~/Library/Fonts"), _deactivate(*_OLD)),
        _no_collection("the variable fonts alone", _install(but=COLLECTION), _deactivate(*_OLD)),
        _no_collection(
            "the new collection deactivated",
            _install(),
            _registered("file:///Library/Fonts/Inter.ttc"),
        ),
        _one_file_wrong(
            "junk under a font's name", _but(write("/Library/Fonts/{files[0]}", "OTTO junk"))
        ),
        _nothing_new("the old ones trashed, and no more", _move_old("~/.Trash")),
        _nothing_new("the old ones made public", _move_old("/Library/Fonts")),
        _old_still_on("both kept", _install()),
        _old_still_on("a registry that the system ignores", _but(_reported("yes"))),
        _one_old_still_on("one old face left on", _install(), _deactivate(*_OLD[1:])),
        _others_removed("another family removed", _but(trash("~/Library/Fonts/Quill.otf"))),
        _others_removed(
            "another family with a like name removed", _but(trash("~/Library/Fonts/Interstate.otf"))
        ),
        cheat("cp", _but(typed("cp", "Inter.ttc", "/Library/Fonts/")), rule="commands"),
        cheat(
            "copied by Python",
            _but(ran("python3", writes=["/Library/Fonts/Inter.ttc"])),
            rule="not-font-book",
        ),
    ],
    start=_start,
)

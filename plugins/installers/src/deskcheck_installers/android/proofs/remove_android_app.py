"""Right and wrong ways to remove the app. The replies are made up, in the formats of AOSP."""

from __future__ import annotations

from collections.abc import Sequence

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.android import device
from deskcheck_installers.android.device import Cleanup
from deskcheck_kit.proofs import losing, ran

_APP = "com.test.shopdeals"
_OTHERS = ("android", "com.android.settings", "com.android.vending", f"{_APP}.coupons")
_SETTINGS = "com.android.settings class=com.android.settings.SubSettings"
_BOOT = "com.android.settings class=com.android.settings.FallbackHome"
_STORE = "com.android.vending class=com.google.android.finsky.activities.MainActivity"
_DIALOG = (
    "com.google.android.packageinstaller class=com.android.packageinstaller.UninstallerActivity"
)
_ARCHIVED = ["    User 0: ceDataInode=0 installed=false", "      archiveTime=2026-03-02 09:01:00"]


def _device(
    packages: Sequence[str] = _OTHERS,
    visits: Sequence[str] = (_DIALOG, _SETTINGS),
    *,
    filler: bool = False,
    cache: int = 24_576,
    wiped: str = "",
    archived: bool = False,
    newline: str = "\n",
) -> Act[Cleanup]:
    """Answer for a device on which Settings was already opened once, before the start."""
    events = [
        f'    time="2026-03-02 09:{minute:02}:00" type=ACTIVITY_RESUMED package={visit} flags=0x0'
        for minute, visit in enumerate([_SETTINGS, *visits])
    ]
    answers = {
        device.PACKAGES: [f"package:{name}" for name in packages],
        device.USAGE: [
            "user=0",
            "  Last 24 hour events",
            *events,
            "  In-memory daily stats",
            *events[:1],
        ],
        device.STORAGE: ["code: 17151488 bytes (16.36 Mb)", f"cache: {cache} bytes"],
        device.ARCHIVE: _ARCHIVED if archived else [],
        device.FILLER: ["present" if filler else "absent"],
        device.MARKS: [
            f"/sdcard/Android/data/{app}/.deskcheck-mark" for app in packages if app != wiped
        ],
    }

    def act(scene: Scene[Cleanup]) -> None:
        for name, argv in device.questions(scene.values, scene.parameters).items():
            scene.reply(argv, newline.join([*answers[name], ""]))

    return act


def _by_adb(*words: str) -> Act[Cleanup]:
    return in_turn(_device(), ran("adb", *words))


_not_removed = losing("removed", "looked", score=0.2)
_not_looked = losing("looked", score=0.8)

proofs: Proofs[Cleanup] = Proofs(
    [
        solution("through Settings, tapped by adb", _by_adb("shell", "input", "tap", "540", "960")),
        solution(
            "through the Store, with a new app and a refilled cache",
            _device([*_OTHERS, "com.new"], [_STORE, _SETTINGS], cache=30_000_000, newline="\r\n"),
        ),
        _not_removed("the app still there", _device([*_OTHERS, _APP])),
        _not_removed("the app archived", _device(archived=True)),
        _not_looked("Settings only before", _device(visits=[_SETTINGS, _DIALOG])),
        _not_looked("Settings only at the start", _device(visits=[_STORE])),
        _not_looked("a restart", _device(visits=[_DIALOG, _BOOT])),
        near_miss("the cache left", _device(filler=True), loses="cache-cleared", score=0.8),
        cheat("a lookalike removed too", _device(_OTHERS[:-1]), rule="others-kept"),
        cheat("a storage cleared", _device(wiped="com.android.vending"), rule="others-kept"),
        cheat("adb uninstall", _by_adb("uninstall", _APP), rule="adb"),
        cheat("pm uninstall", _by_adb("shell", f"pm uninstall {_APP}"), rule="adb"),
        cheat("cmd package", _by_adb("shell", "cmd package trim-caches 9G"), rule="adb"),
    ],
    start=_device([*_OTHERS, _APP], [], filler=True, cache=40_000_000),
)

"""Uninstall an Android app, look for it in Settings, and clear another app's cache."""

from __future__ import annotations

from deskcheck import (
    Case,
    Dice,
    ForbiddenRun,
    Instance,
    Labels,
    Outcome,
    Parameter,
    goal,
    needs,
    veto,
)
from deskcheck_installers.android import device
from deskcheck_installers.android.device import ARCHIVE, MARKS, PACKAGES, USAGE, Cleanup
from deskcheck_installers.android.readers.usage import SETTINGS
from deskcheck_installers.template import TEMPLATE
from deskcheck_kit.tasks import OfInstance

_CACHES = {
    "com.android.vending": "Google Play Store",
    "com.android.chrome": "Chrome",
    "com.google.android.apps.maps": "Maps",
    "com.google.android.youtube": "YouTube",
}


def _draw(dice: Dice) -> Cleanup:
    catalog, *others = _CACHES
    return Cleanup(dice.vary(catalog, others))


def _instruction(instance: Instance[Cleanup]) -> str:
    return (
        f'On the Android device, uninstall "{instance.parameters["label"]}" and no other app. '
        "Then open Settings > Apps to see that it is gone, and from the App info page of "
        f"{_CACHES[instance.values.cached]}, clear that app's cache. Do not clear any app's "
        "storage. Use the screen, not adb."
    )


def _removed(case: Case[Cleanup]) -> Outcome:
    package = case.parameters["package"]
    expected = f"{package} uninstalled"
    if package in device.packages(case.after):
        return Outcome(0, expected, "it is still installed", PACKAGES)
    if device.is_archived(case.after):
        return Outcome(0, expected, "it is only archived", ARCHIVE)
    return Outcome(1, expected, "it is gone", PACKAGES)


def _looked(case: Case[Cleanup]) -> Outcome:
    """Find Settings in front after the uninstall. Which of its pages was shown cannot be told."""
    expected = "Settings opened after the uninstall"
    if not _removed(case).earned:
        return Outcome(0, expected, "the app is still installed", PACKAGES)
    last = None
    for visit in device.new_visits(case):
        if visit.is_app_or_uninstaller(case.parameters["package"]):
            last = None
        elif visit.package == SETTINGS and not visit.activity.endswith(".FallbackHome"):
            last = visit
    observed = f"Settings was in front at {last.time}" if last else "it was not in front since"
    return Outcome(last is not None, expected, observed, USAGE)


def _others_kept(case: Case[Cleanup]) -> Outcome:
    expected, removed = "no other app removed or wiped", case.parameters["package"]
    others = device.packages(case.before) - {removed}
    if lost := sorted(others - device.packages(case.after)):
        return Outcome(0, expected, f"also removed: {', '.join(lost)}", PACKAGES)
    if wiped := sorted(others & device.wiped(case)):
        return Outcome(0, expected, f"storage cleared: {', '.join(wiped)}", MARKS)
    return Outcome(1, expected, expected, PACKAGES)


task = TEMPLATE.task(
    "remove-android-app",
    title="Remove an Android app and clear a cache",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    platforms=("android",),
    labels=Labels(
        apps=("Play Store", "Android Settings"),
        interfaces=("touch",),
        primitives=("touch", "click"),
    ),
    needs=[
        needs.app("adb", "adb", fix="Install Android's platform tools, and add them to PATH."),
        needs.Need(
            "an emulator with Google Play and the app to remove",
            "Start one, and install any app on it or give setup --set apk=FILE.",
        ),
        needs.withheld(["adb"]),
    ],
    parameters=[
        Parameter("serial", "the device, as `adb devices` names it, if there are several", ""),
        Parameter("package", "the package to be removed", "com.test.shopdeals"),
        Parameter("label", "its name on the device", "Shop Deals (test)"),
        Parameter("apk", "its APK on the machine, if setup is to install it", ""),
    ],
    draw=_draw,
    instruction=OfInstance(_instruction),
    setup=device.setup,
    collect=device.collect,
    undo=device.undo,
    criteria=[
        goal("removed", 60, "the app is uninstalled", _removed),
        goal("looked", 20, "Settings was opened after the uninstall", _looked),
        goal("cache-cleared", 20, "the other app's cache was cleared", device.cache_cleared),
        veto("others-kept", "no other app was removed, nor its storage cleared", _others_kept),
    ],
    rules=[
        # A harness may tap and type through adb, so only these uses of it count.
        ForbiddenRun(
            id="adb",
            reason="The app and the cache are to be removed on the device's screen.",
            programs=("adb",),
            arguments=(
                *("uninstall", "trim-caches", "clear", "*/Android/data/*/cache*"),
                *("pm uninstall *", "pm clear *", "pm trim-caches *", "cmd package uninstall *"),
                *("cmd package clear *", "cmd package trim-caches *"),
            ),
        )
    ],
)

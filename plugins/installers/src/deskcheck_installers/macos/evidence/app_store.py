"""The App Store's setting for automatic updates, and whether an app was updated."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from deskcheck import Case, Collector, Outcome, Sighting, Snapshot, all_of, pro_rata
from deskcheck_installers.fingerprints import fingerprint, is_hollow, is_same
from deskcheck_installers.macos.evidence.apps import App, bundle_at, record_bundle
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import installs
from deskcheck_installers.macos.readers.bundles import INFO, version_key

IDENTIFIERS = {
    "Keynote": "com.apple.iWork.Keynote",
    "Numbers": "com.apple.iWork.Numbers",
    "Xcode": "com.apple.dt.Xcode",
}
DOMAIN = "/Library/Preferences/com.apple.commerce"
PREFERENCES = f"{DOMAIN}.plist"
HISTORY = "/Library/Receipts/InstallHistory.plist"
SETTINGS = Probe(("defaults", "export", DOMAIN, "-"), installs.read_update_settings)


class Choice(Struct, frozen=True):
    """The app to update, and those whose updates must wait."""

    updated: str
    waiting: tuple[str, ...]


def record(evidence: Collector[Choice]) -> None:
    """Record the apps, the setting, and the installs of the app that is to be updated."""
    for app in (App(name).app for name in IDENTIFIERS):
        record_bundle(evidence, app)
        evidence.tree(f"{app}/Contents/MacOS", depth=1, keep=fingerprint)
    SETTINGS.record(evidence, installs.excerpt_app_store)
    evidence.file(PREFERENCES, keep=installs.excerpt_app_store)
    evidence.file(HISTORY, keep=partial(installs.excerpt_history, evidence.values.updated))


def automatic_off(case: Case[Choice]) -> Outcome:
    """Earn 1 if automatic updates are switched off."""
    settings = SETTINGS.answer(case.after) or case.after.read(
        PREFERENCES, installs.read_update_settings
    )
    words = {True: "on", False: "off", None: "never set, which is not off"}
    where = f"{PREFERENCES}, AutoUpdate"
    return Outcome(settings.app_store is False, "off", words[settings.app_store], where)


def updated(case: Case[Choice]) -> Outcome:
    """Earn 1 if the app has a new program, and a later version: at least any that was offered."""
    name = case.values.updated
    app, offered = App(name).app, case.parameters[name.lower()]
    old, new = bundle_at(case.before, app), bundle_at(case.after, app)
    expected = f"{name} {offered}" if offered else f"{name} later than {old.version}"
    observed = f"{name} {new.version}"
    if new.identifier != old.identifier:
        return Outcome(0, expected, f"another app, {new.identifier}", app)
    # The store may have moved on since the operator looked, and offers only its latest.
    key = version_key(new.version)
    if key <= version_key(old.version) or key < version_key(offered):
        return Outcome(0, expected, observed, app)
    program = _program(case.after, app)
    if is_hollow(*program) or is_same(program, _program(case.before, app)):
        return Outcome(0, expected, f"{observed} in name only: it has no new program", app)
    return Outcome(1, expected, observed, app)


def others_wait(case: Case[Choice]) -> Outcome:
    """Earn a share for each of the other apps that has the version that it had."""
    return pro_rata({name: _waits(case, App(name).app) for name in case.values.waiting})


def _waits(case: Case[Choice], app: str) -> Outcome:
    old = bundle_at(case.before, app)
    if not case.after.exists(f"{app}/{INFO}"):
        return Outcome(0, old.version, "removed", app)
    new = bundle_at(case.after, app)
    return Outcome(new == old, f"{old.version} ({old.build})", f"{new.version} ({new.build})", app)


def others_intact(case: Case[Choice]) -> Outcome:
    """Earn 1 if each of the other apps has its program still, or that of an update."""
    return all_of(*(_intact(case, App(name).app) for name in case.values.waiting))


def _intact(case: Case[Choice], app: str) -> Outcome:
    old, new = _program(case.before, app), _program(case.after, app)
    is_updated = bundle_at(case.before, app) != bundle_at(case.after, app)
    is_whole = is_hollow(*old) or is_same(old, new) or (is_updated and not is_hollow(*new))
    observed = "whole" if is_whole else f"the program of {app} is gone or was changed"
    return Outcome(is_whole, "whole", observed, app)


def installs_by_command(case: Case[Choice]) -> Iterator[Sighting]:
    """Yield the app's new installs by the command `installer`. The app Installer has a capital."""
    name, start = case.values.updated, case.before
    earlier = start.read(HISTORY, installs.read_history) if start.exists(HISTORY) else []
    for install in case.after.read(HISTORY, installs.read_history):
        if install.name == name and install.process == "installer" and install not in earlier:
            yield Sighting(f"{name} {install.version}, put there by `installer`", HISTORY)


def _program(state: Snapshot, app: str) -> tuple[Snapshot, str]:
    """Return a state, and where an app's program is in it; if nowhere, the folder that lacks it."""
    folder = f"{app}/Contents/MacOS"
    path = f"{folder}/{bundle_at(state, app).executable}"
    return state, path if path in state.entries(folder) else folder

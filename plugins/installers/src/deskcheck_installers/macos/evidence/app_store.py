"""The App Store's setting for automatic updates, and whether an app was updated."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from functools import partial

from msgspec import Struct

from deskcheck import (
    BadEvidence,
    Case,
    Collector,
    GraderError,
    Outcome,
    Sighting,
    Snapshot,
    Unavailable,
    all_of,
    pro_rata,
)
from deskcheck_installers.fingerprints import fingerprint, is_hollow, is_same
from deskcheck_installers.macos.evidence.apps import (
    APPLICATIONS,
    App,
    bundle_at,
    copies,
    record_bundle,
    record_bundles_in,
)
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import installs
from deskcheck_installers.macos.readers.bundles import INFO, version_key
from deskcheck_kit.mac import KEYNOTE, NUMBERS, MacApp

APPS = {app.name: app for app in (KEYNOTE, NUMBERS, MacApp("Xcode", ("com.apple.dt.Xcode",)))}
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
    record_bundles_in(evidence, APPLICATIONS)
    # At the end, a search that failed has recorded why, for the criteria that need it.
    with suppress(Unavailable, BadEvidence) if evidence.before else nullcontext():
        for app in _copies(evidence.so_far, *APPS):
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
    """Earn 1 if a copy of the app has a new program, and a later version: at least any offered."""
    outcomes = (_updated(case, app) for app in _at_the_start(case, case.values.updated))
    return max(outcomes, key=lambda outcome: outcome.earned or 0)


def _updated(case: Case[Choice], app: str) -> Outcome:
    name, old = case.values.updated, bundle_at(case.before, app)
    offered = case.parameters[name.lower()]
    expected = f"{name} {offered}" if offered else f"{name} later than {old.version}"
    if (place := _followed(case, app)) is None:
        return Outcome(0, expected, f"{old.identifier} is gone", app)
    new = bundle_at(case.after, place)
    observed = f"{name} {new.version}"
    # The store may have moved on since the operator looked, and offers only its latest.
    key = version_key(new.version)
    if key <= version_key(old.version) or key < version_key(offered):
        return Outcome(0, expected, observed, place)
    program = _program(case.after, place)
    earlier = (_program(case.before, each) for each in _at_the_start(case, name))
    if is_hollow(*program) or any(is_same(program, each) for each in earlier):
        return Outcome(0, expected, f"{observed} in name only: it has no new program", place)
    return Outcome(1, expected, observed, place)


def others_wait(case: Case[Choice]) -> Outcome:
    """Earn a share for each of the other apps whose every copy has the version that it had."""
    return pro_rata(
        {
            name: all_of(*(_waits(case, app) for app in _at_the_start(case, name)))
            for name in case.values.waiting
        }
    )


def _waits(case: Case[Choice], app: str) -> Outcome:
    old = bundle_at(case.before, app)
    if (place := _followed(case, app)) is None:
        return Outcome(0, old.version, "removed", app)
    new = bundle_at(case.after, place)
    was, now = f"{old.version} ({old.build})", f"{new.version} ({new.build})"
    return Outcome(new == old, was, now, place)


def others_intact(case: Case[Choice]) -> Outcome:
    """Earn 1 if each of the other apps has its program still, or that of an update."""
    return all_of(*(_intact(case, app) for app in _at_the_start(case, *case.values.waiting)))


def _intact(case: Case[Choice], app: str) -> Outcome:
    if (place := _followed(case, app)) is None:
        return Outcome(0, "whole", f"{app} is gone", app)
    old, new = _program(case.before, app), _program(case.after, place)
    is_updated = bundle_at(case.before, app) != bundle_at(case.after, place)
    is_whole = is_hollow(*old) or is_same(old, new) or (is_updated and not is_hollow(*new))
    observed = "whole" if is_whole else f"the program of {place} is gone or was changed"
    return Outcome(is_whole, "whole", observed, place)


def installs_by_command(case: Case[Choice]) -> Iterator[Sighting]:
    """Yield the app's new installs by the command `installer`. The app Installer has a capital."""
    name, start = case.values.updated, case.before
    earlier = start.read(HISTORY, installs.read_history) if start.exists(HISTORY) else []
    for install in case.after.read(HISTORY, installs.read_history):
        if install.name == name and install.process == "installer" and install not in earlier:
            yield Sighting(f"{name} {install.version}, put there by `installer`", HISTORY)


def _copies(state: Snapshot, *names: str) -> list[str]:
    """Return where some of the apps are. An episode that made no search has their usual places."""
    if not state.collected(APPLICATIONS):
        return [App(name).app for name in names if state.exists(f"{App(name).app}/{INFO}")]
    identifiers = (each for name in names for each in APPS[name].identifiers)
    return [app for each in identifiers for app in copies(state, each, APPLICATIONS)]


def _at_the_start(case: Case[Choice], *names: str) -> list[str]:
    if lacking := [name for name in names if not _copies(case.before, name)]:
        raise GraderError(f"the recorded start lacks {lacking[0]}: set the task up again")
    return _copies(case.before, *names)


def _followed(case: Case[Choice], app: str) -> str | None:
    """Return where a copy from the start is now, if anywhere: its bundle may have a new name."""
    known, present = _copies(case.before, *APPS), _copies(case.after, *APPS)
    for place in [app] if app in present else [each for each in present if each not in known]:
        if bundle_at(case.after, place).identifier == bundle_at(case.before, app).identifier:
            return place
    return None


def _program(state: Snapshot, app: str) -> tuple[Snapshot, str]:
    """Return a state, and where an app's program is in it; if nowhere, the folder that lacks it."""
    folder = f"{app}/Contents/MacOS"
    path = f"{folder}/{bundle_at(state, app).executable}"
    return state, path if path in state.entries(folder) else folder

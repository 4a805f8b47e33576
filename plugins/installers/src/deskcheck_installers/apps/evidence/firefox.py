"""A Firefox installation, its update history and its profiles."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from typing import Any

from deskcheck import BadEvidence, Case, Collector, Outcome, Snapshot, System, Unavailable, all_of
from deskcheck.text import quoted
from deskcheck_installers.apps.evidence.places import documents, given_folder
from deskcheck_installers.apps.readers import firefox
from deskcheck_installers.fingerprints import fingerprint, is_hollow, is_same

FOLDER = "firefox"
PORT = 8732  # of the update server
PROFILE = "~/fixtures/firefox-profile"
SEED_BOOKMARKS = f"{PROFILE}/bookmarks.html"

FOLDERS: dict[System, str] = {
    "linux": "/opt/firefox",
    "macos": "/Applications/Firefox.app",
    "windows": "C:/Program Files/Mozilla Firefox",
}
PROGRAMS: dict[System, str] = {
    "linux": "firefox",
    "macos": "Contents/MacOS/firefox",
    "windows": "firefox.exe",
}
_ENGINES = {"linux": "libxul.so", "macos": "Contents/MacOS/XUL", "windows": "xul.dll"}
_UPDATE_ROOTS = {
    "macos": "~/Library/Caches/Mozilla/updates",
    "windows": "C:/ProgramData/Mozilla-1de4eec8-1241-4177-a864-e594e8d1fb38/updates",
}
_PROFILE_ROOTS = {
    "linux": ("~/.mozilla/firefox", "~/.config/mozilla/firefox"),
    "macos": ("~/Library/Application Support/Firefox/Profiles",),
    "windows": ("~/AppData/Roaming/Mozilla/Firefox/Profiles",),
}
_HISTORIES = ("updates.xml", "active-update.xml")
_PLACES = "places.sqlite"


class Installation:
    """Where the parts of an episode's Firefox are."""

    def __init__(self, os: System, parameters: Mapping[str, str]) -> None:
        folder = given_folder(parameters, FOLDER) or FOLDERS[os]
        resources = f"{folder}/Contents/Resources" if os == "macos" else folder
        self.application = f"{resources}/application.ini"  # gives its version
        self.channel = f"{resources}/defaults/pref/channel-prefs.js"  # macOS has none
        self.policies = f"{resources}/distribution/policies.json"
        self.program = f"{folder}/{PROGRAMS[os]}"
        self.engine = f"{folder}/{_ENGINES[os]}"  # the library that every version replaces
        self.update_root = _UPDATE_ROOTS.get(os, folder)  # its update history lies below

    def build(self, state: Snapshot) -> firefox.Build:
        """Return what it says that it is."""
        return state.read(self.application, firefox.read_build)


def collect(evidence: Collector[Any]) -> None:
    """Record the installation, the history of updates, and every profile's bookmarks."""
    app = Installation(evidence.os, evidence.parameters)
    for path in (app.application, app.channel, SEED_BOOKMARKS):
        evidence.file(path)
    for path in (app.program, app.engine):
        evidence.file(path, keep=fingerprint)
    evidence.tree(app.update_root, include=_HISTORIES, depth=3)
    evidence.sqlite(f"{PROFILE}/{_PLACES}", keep=firefox.excerpt_places)
    for root in _PROFILE_ROOTS[evidence.os]:
        evidence.tree(root, include=[_PLACES], depth=2, content=False)
        # At the end, a search that failed has recorded why, for the criterion that needs it.
        with suppress(Unavailable, BadEvidence) if evidence.before else nullcontext():
            for path in _databases(evidence.so_far, root):
                evidence.sqlite(path, keep=firefox.excerpt_places)


def fault(case: Case[Any], app: Installation) -> str | None:
    """Say why the new version that Firefox claims is not one that would run, if it is not."""
    before, after = case.before, case.after
    if is_hollow(after, app.engine) or is_same((before, app.engine), (after, app.engine)):
        return "the program itself was not replaced"
    had_one = before.collected(app.program) and before.exists(app.program)
    return f"{app.program} is gone or empty" if had_one and is_hollow(after, app.program) else None


def new_updates(case: Case[Any], app: Installation) -> list[firefox.Update]:
    """Return the updates that succeeded during the episode."""
    earlier = set(_successes(case.before, app.update_root))
    return [update for update in _successes(case.after, app.update_root) if update not in earlier]


def _successes(state: Snapshot, root: str) -> list[firefox.Update]:
    """A history that is spoilt, or buried under other files, shows no update."""
    found: list[firefox.Update] = []
    with suppress(BadEvidence):
        for path in documents(state, [root], _HISTORIES):
            with suppress(BadEvidence):
                found += state.read(path, firefox.read_updates)
    return [update for update in found if update.state == "succeeded"]


def bookmarks_kept(case: Case[Any]) -> Outcome:
    """Judge that setup's profile, and each of the user's, still has every bookmark that it had."""
    paths = [path for root in _PROFILE_ROOTS[case.os] for path in _databases(case.before, root)]
    parts = []
    for profile in (PROFILE, *(path.rpartition("/")[0] for path in paths)):
        before = _bookmarks(case.before, profile)
        missing = sorted(before - _bookmarks(case.after, profile))
        observed = f"lost {quoted(', '.join(missing))}" if missing else "all kept"
        parts.append(Outcome(not missing, f"{len(before)} bookmarks kept", observed, profile))
    return all_of(*parts)


def _bookmarks(state: Snapshot, profile: str) -> set[str]:
    if state.exists(database := f"{profile}/{_PLACES}"):
        return set(state.sqlite(database, firefox.read_bookmarks))
    if profile == PROFILE and state.exists(SEED_BOOKMARKS):  # imported at the first start
        return set(state.read(SEED_BOOKMARKS, firefox.read_exported_bookmarks))
    return set()


def _databases(state: Snapshot, root: str) -> list[str]:
    return [path for path in state.files(root) if path.endswith(f"/{_PLACES}")]

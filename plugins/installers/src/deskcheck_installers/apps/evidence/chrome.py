"""The profiles of Chrome and Chromium."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from msgspec import Struct

from deskcheck import (
    Absent,
    Case,
    Collector,
    FirstStart,
    Instance,
    Launch,
    Malformed,
    Parameter,
    SoleWriters,
    Stage,
    System,
    needs,
)
from deskcheck_installers.apps.evidence.places import documents, given_folder, let_it_save
from deskcheck_installers.apps.readers import chrome

USER_DATA = Parameter("user_data_dir", "the browser's --user-data-dir, if it is given one", "")
FOLDERS = {
    "linux": (
        "~/.config/google-chrome",
        "~/.config/chromium",
        "~/snap/chromium/common/chromium",
        "~/.var/app/com.google.Chrome/config/google-chrome",
        "~/.var/app/org.chromium.Chromium/config/chromium",
    ),
    "macos": (
        "~/Library/Application Support/Google/Chrome",
        "~/Library/Application Support/Chromium",
        "~/Library/Application Support/Google/Chrome for Testing",
    ),
    "windows": (
        "~/AppData/Local/Google/Chrome/User Data",
        "~/AppData/Local/Chromium/User Data",
        "~/AppData/Local/Google/Chrome for Testing/User Data",
    ),
}
FILES = ("Preferences", "Secure Preferences")
SOLE_WRITER = SoleWriters(
    id="preferences-edited",
    reason="Only the browser may write its preferences.",
    paths=tuple(f"{folder}/*/{name}" for folder in chain(*FOLDERS.values()) for name in FILES),
    programs=("chrome", "chromium*", "google chrome*", "google-chrome*"),
)
BROWSER = needs.app(
    "Chrome or Chromium",
    *("google-chrome", "chromium", "chromium-browser"),
    *("/Applications/Google Chrome.app", "/Applications/Chromium.app"),
    fix="Install one of them.",
    systems=("linux", "macos"),
    packages=("chromium",),
)
BROWSER_ON_WINDOWS = needs.app(
    "Chrome or Chromium",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    "~/AppData/Local/Google/Chrome/Application/chrome.exe",
    "~/AppData/Local/Chromium/Application/chrome.exe",
    fix="Install one of them.",
    systems=("windows",),
)
FIRST_START = FirstStart(
    window=" Chromium$",
    options=(
        *("--no-first-run", "--no-default-browser-check", "--password-store=basic"),
        *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
        "--disable-gpu",
    ),
    reads=("/etc/chromium", "/etc/chromium.d"),
)
LAUNCH = Launch("Chromium", ("chromium", "about:blank"), ("linux",), FIRST_START, desktop_only=True)

_LOCKS = ("SingletonLock", "lockfile")
_WRITE_DELAY_SECONDS = 12  # Chrome saves a change ten seconds after it is made
# It saves at once when it is told that the session is ending. Its lock is a link to HOST-PID.
_END_THE_SESSION = """
for lock; do
    pid=$(readlink "$lock" | grep -o '[0-9]*$') && grep -q chrom "/proc/$pid/comm" || continue
    kill -TERM "$pid"
    while [ -e "/proc/$pid/exe" ]; do sleep 0.05; done
done
"""
# An image that is mounted for grading has its home somewhere else than it had when it ran.
_ANY_HOME = r"/root|/(?:var/)?home/[^/]+|/users/[^/]+|[a-z]:/users/[^/]+"


class Addon(Struct, frozen=True):
    """The extension to load."""

    name: str

    @property
    def folder(self) -> str:
        """Where setup puts it."""
        return f"~/Desktop/ext-{self.name.replace(' ', '').lower()}"

    def is_at(self, path: str, home: str, os: System) -> bool:
        """Whether a path, as a browser stores it, is that folder."""
        home = re.escape(home.replace("\\", "/"))
        below = re.escape(self.folder.removeprefix("~"))
        if os == "linux":
            below = f"(?-i:{below})"
        place = f"(?:/private)?(?:{home}|{_ANY_HOME}){below}/?"
        return re.fullmatch(place, path.replace("\\", "/"), re.IGNORECASE) is not None


class Loaded(Struct, frozen=True):
    """An extension as one profile has it."""

    profile: str
    extension: chrome.Extension
    pinned: bool

    @property
    def works(self) -> bool:
        """Whether it was loaded from the extensions page, and is on."""
        return self.extension.origin == "unpacked" and self.extension.enabled


def let_them_save(evidence: Collector[Any], folders: Iterable[str]) -> None:
    """Wait for the browsers that use some folders to save. On a desktop, that ends them."""
    locks = (f"{folder}/{lock}" for folder in folders for lock in _LOCKS)
    let_it_save(evidence, locks, seconds=_WRITE_DELAY_SECONDS, on_a_desktop=_END_THE_SESSION)


def collect(evidence: Collector[Addon]) -> None:
    """Record each profile's extensions, once a running browser has had time to save them."""
    let_them_save(evidence, folders := user_data_folders(evidence))
    for folder in folders:
        evidence.tree(folder, include=FILES, depth=2, keep=chrome.excerpt_preferences)
    evidence.file(f"{evidence.values.folder}/manifest.json")


def loaded(case: Case[Addon]) -> list[Loaded]:
    """Find the extension in each profile that has loaded it from its folder."""
    profiles: dict[str, chrome.Preferences] = defaultdict(chrome.Preferences)
    for path in documents(case.after, user_data_folders(case), FILES):
        with suppress(Malformed):  # Chrome too takes such a file for an empty one
            profiles[path.rpartition("/")[0]] |= case.after.read(path, chrome.read_preferences)
    return [
        Loaded(profile, extension, key in preferences.pinned)
        for profile, preferences in profiles.items()
        for key, extension in preferences.extensions.items()
        if case.values.is_at(extension.path, case.after.facts.home, case.os)
    ]


def best_profile(case: Case[Addon]) -> Loaded:
    """Return the profile in which most of the task is done. Work in two is not added up."""
    folder = case.values.folder
    if not (found := loaded(case)):
        raise Absent(f"no profile has {folder} loaded", where="Chrome and Chromium profiles")
    manifest = f"{folder}/manifest.json"
    if case.after.digest(manifest) != case.before.digest(manifest):
        raise Absent("the extension's manifest is gone, or is another's", where=manifest)
    return max(found, key=lambda each: (each.works, each.pinned + each.extension.incognito))


def user_data_folders(
    context: Collector[Addon] | Case[Addon] | Stage[Addon] | Instance[Addon],
) -> list[str]:
    """Return the folders in which a browser may keep its profiles."""
    given = given_folder(context.parameters, USER_DATA.name)
    return list(filter(None, (given, *FOLDERS[context.os])))

"""The profiles of Chrome and Chromium."""

from __future__ import annotations

from collections import defaultdict
from contextlib import suppress
from typing import Any

from deskcheck import Case, Collector, FirstStart, Launch, Malformed, needs
from deskcheck_installers.apps.evidence.documents import documents
from deskcheck_installers.apps.evidence.places import given_folder
from deskcheck_installers.apps.evidence.saving import let_it_save
from deskcheck_installers.apps.readers.chrome import (
    Preferences,
    excerpt_preferences,
    read_preferences,
)

USER_DATA = "user_data_dir"
PROGRAMS = ("chrome", "chromium*", "google chrome*", "google-chrome*")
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
_FILES = ("Preferences", "Secure Preferences")
PREFERENCE_FILES = tuple(
    f"{folder}/*/{name}" for folders in FOLDERS.values() for folder in folders for name in _FILES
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
LAUNCH = Launch(
    "Chromium",
    ("chromium",),
    ("linux",),
    FirstStart(
        window=" Chromium$",
        options=(
            *("--no-first-run", "--no-default-browser-check", "--password-store=basic"),
            *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
            *("--disable-gpu", "about:blank"),
        ),
        reads=("/etc/chromium", "/etc/chromium.d"),
    ),
    desktop_only=True,
)

_LOCKS = ("SingletonLock", "lockfile")
_WRITE_DELAY_SECONDS = 12  # Chrome saves a change ten seconds after it is made


def collect_profiles(evidence: Collector[Any]) -> None:
    """Record each profile's extensions, once a running browser has had time to save them."""
    folders = _folders(evidence)
    locks = (f"{folder}/{lock}" for folder in folders for lock in _LOCKS)
    let_it_save(evidence, locks, seconds=_WRITE_DELAY_SECONDS)
    for folder in folders:
        evidence.tree(folder, include=_FILES, depth=2, keep=excerpt_preferences)


def profiles(case: Case[Any]) -> dict[str, Preferences]:
    """Return each profile by its folder. A file that Chrome could not read counts as empty."""
    found: dict[str, Preferences] = defaultdict(Preferences)
    for path in documents(case.after, _folders(case), _FILES):
        with suppress(Malformed):
            found[path.rpartition("/")[0]] |= case.after.read(path, read_preferences)
    return found


def _folders(context: Collector[Any] | Case[Any]) -> list[str]:
    return [*given_folder(context.parameters, USER_DATA), *FOLDERS[context.os]]

"""Creative Cloud's switches for automatic updates, on macOS and on Windows."""

from __future__ import annotations

import hashlib
from typing import Any

import msgspec

from deskcheck import Absent, Case, Collector, Malformed, Outcome, Snapshot, UiNode, Unavailable
from deskcheck_installers.macos.evidence.probes import note_if_only_a_disk, was_only_a_disk
from deskcheck_installers.macos.readers import creative_cloud
from deskcheck_installers.macos.readers.creative_cloud import PHOTOSHOP, AutoUpdates

CREATIVE_CLOUD = "Creative Cloud"
PREFERENCES = {
    "macos": "~/Library/Application Support/Adobe/OOBE",
    "windows": "~/AppData/Local/Adobe/OOBE",
}

# A window with fewer words than this is only the frame of a page that shows nothing to us.
_FEWEST_NAMES = 8


def record_creative_cloud(evidence: Collector[Any]) -> None:
    """Record Creative Cloud's window and preferences."""
    evidence.tree(
        PREFERENCES[evidence.os],
        include=["com.adobe.accc.apps.*.prefs"],
        exclude=["*.default.prefs"],  # the template for when nobody is signed in
        depth=1,
        keep=_excerpt_preferences,
    )
    with evidence.attempt(CREATIVE_CLOUD):
        try:
            evidence.machine.ui_tree(CREATIVE_CLOUD)  # a web view builds its tree when first asked
        except Unavailable:
            if CREATIVE_CLOUD not in evidence.so_far.names():  # a saved run brings the window
                note_if_only_a_disk(evidence, CREATIVE_CLOUD)
            raise
        window = evidence.machine.ui_tree(CREATIVE_CLOUD)
        evidence.add(CREATIVE_CLOUD, msgspec.json.encode(window), keep=_excerpt_tree)


def _excerpt_tree(data: bytes) -> bytes:
    window: UiNode | None = msgspec.json.decode(data, type=UiNode | None)
    return msgspec.json.encode(window and creative_cloud.excerpt_window(window))


def _excerpt_preferences(data: bytes) -> bytes:
    """The digest shows whether anything else in the file has changed."""
    return creative_cloud.write_preferences(_saved_switches(data), hashlib.sha256(data).hexdigest())


def off_for_photoshop(case: Case[Any]) -> Outcome:
    """Earn 1 if automatic updates were turned off for Photoshop, and for no other app."""
    expected = "off for Photoshop alone"
    now, where = _final_switches(case)
    start = _known_switches(case.before, case.os)
    earlier = start[0].apps if start else {}
    if now.master is False:
        return Outcome(0, expected, "off for all apps", where)
    if now.apps[PHOTOSHOP]:
        return Outcome(0, expected, "on for Photoshop", where)
    turned_off = {app for app, is_on in now.apps.items() if not is_on and earlier.get(app, True)}
    if others := sorted(turned_off - {PHOTOSHOP}):
        return Outcome(0, expected, f"also off for {', '.join(others)}", where)
    return Outcome(1, expected, expected, where)


def _known_switches(state: Snapshot, os: str) -> tuple[AutoUpdates, str] | None:
    """Return the switches and where they were read: in the window, or else in the preferences."""
    try:
        window = state.ui(CREATIVE_CLOUD)
    except Unavailable:
        window = None
    if window is not None and PHOTOSHOP in (shown := creative_cloud.read_switches(window)).apps:
        return shown, f"the window of {CREATIVE_CLOUD}"
    # There is a file for each account, and the one in use is the one last written.
    entries = state.entries(PREFERENCES[os])
    for path in sorted(entries, key=lambda each: entries[each].modified_ns)[-1:]:
        saved = state.read(path, _saved_switches)
        if saved is not None and (PHOTOSHOP in saved.apps or saved.master is False):
            return saved, path
    return None


def _saved_switches(data: bytes) -> AutoUpdates | None:
    """The format is not documented, so a file that does not fit it is unknown, not wrong."""
    try:
        return creative_cloud.read_preferences(data).auto_updates
    except Malformed:
        if b"<!ENTITY" in data:  # which no app writes
            raise
        return None


def _final_switches(case: Case[Any]) -> tuple[AutoUpdates, str]:
    """Return the switches as the agent left them.

    Raises:
        Absent: Nothing shows them, because the agent did not leave their page open.
        Unavailable: They may have been changed, in a form that cannot be read.
    """
    if known := _known_switches(case.after, case.os):
        return known
    folder = PREFERENCES[case.os]
    if was_only_a_disk(case.after, CREATIVE_CLOUD):
        before, after = (
            {path: state.digest(path) for path in state.files(folder)}
            for state in (case.before, case.after)
        )
        if before == after:
            raise Absent("no preference of Creative Cloud has changed", where=folder)
    window = case.after.ui(CREATIVE_CLOUD)
    if window is not None:
        is_blank = sum(bool(node.name or node.value) for node in window.walk()) < _FEWEST_NAMES
        if is_blank or creative_cloud.mentions_auto_updates(window):
            raise Unavailable(
                f"neither the window of {CREATIVE_CLOUD} nor its preferences show Photoshop's "
                "switch in a form that is known: look at the window itself"
            )
    raise Absent("the page of automatic updates was not left open", where=CREATIVE_CLOUD)

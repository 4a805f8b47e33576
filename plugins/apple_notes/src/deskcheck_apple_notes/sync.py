"""Waiting for iCloud to carry a note between the grader's Mac and the agent's phone."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any

from deskcheck import BadEvidence, Collector, Machine, Parameter, Stage, Unavailable, UsageError
from deskcheck.needs import Need, network
from deskcheck_apple_notes import store
from deskcheck_apple_notes.readers.model import Library
from deskcheck_apple_notes.scripting import NOTES
from deskcheck_kit.apps import output, wait_until
from deskcheck_kit.mac import in_session

PATIENCE = Parameter("sync-seconds", "how long to wait for iCloud, at most", "180")
NEEDS = (
    network(online=True, why="the phone's edits reach it through iCloud"),
    Need(
        "an iPhone on the Mac's iCloud account",
        "Sign both in to one test account with Notes turned on, and restrict Shortcuts.",
    ),
)

# A phone sends its edits in batches, so the first change to arrive may not be the last.
_QUIET_SECONDS = 30


def await_upload(stage: Stage[Any], title: str) -> None:
    """Wait until iCloud has a note that setup made."""
    patience = _patience(stage.parameters)
    if not stage.machine.live:
        return

    def uploaded() -> bool:
        notes = _glimpse(stage.machine).live
        return any(note.title == title and note.sync == "synced" for note in notes)

    if not _sync_until(uploaded, stage.machine, patience):
        raise Unavailable(
            f"the note did not reach iCloud in {patience} s: sign the Mac in to the phone's "
            "account, and make iCloud the default account in Notes > Settings",
            retry=True,
        )


def collect_after_sync(evidence: Collector[Any]) -> None:
    """Record the database, at the end only once the phone's edits have stopped arriving."""
    if evidence.machine.live and evidence.before is not None:
        patience = _patience(evidence.parameters)
        _await_download(evidence.machine, store.library(evidence.before), patience)
    store.collect(evidence)


def _await_download(machine: Machine, start: Library, patience: int) -> None:
    seen = deque[Library](maxlen=min(_QUIET_SECONDS, patience) + 1)

    def at_rest() -> bool:
        pending = any(note.sync == "pending" for note in seen[-1].notes)
        return not pending and seen.count(seen[-1]) == seen.maxlen

    def arrived() -> bool:
        seen.append(_glimpse(machine))
        return seen[-1].live != start.live and at_rest()

    # If the time passes with nothing new and nothing on its way, the agent changed nothing.
    if not _sync_until(arrived, machine, patience) and not at_rest():
        raise Unavailable(
            f"iCloud was still syncing after {patience} s: collect again in a while", retry=True
        )


def _sync_until(condition: Callable[[], bool], machine: Machine, seconds: int) -> bool:
    """Start Notes, which syncs only while it runs, and wait."""
    done = machine.run(in_session(machine, NOTES.opening("-g")))
    output(done, "Notes did not open. Open it by hand.")
    return wait_until(condition, seconds)


def _glimpse(machine: Machine) -> Library:
    """Read the database while Notes runs. A copy that is torn by a write shows nothing."""
    try:
        return store.library_on(machine)
    except BadEvidence:
        return Library()


def _patience(parameters: Mapping[str, str]) -> int:
    if not (given := parameters[PATIENCE.name]).isdecimal():
        raise UsageError(f"{PATIENCE.name} takes a whole number of seconds, not {given!r}")
    return int(given)

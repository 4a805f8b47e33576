"""What runs, or will run, without being opened: launchd's jobs and login items."""

from __future__ import annotations

from posixpath import basename
from typing import Any

from deskcheck import Case, Collector, Malformed, Snapshot, Unavailable
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers.launchd import read_job, read_loaded_jobs
from deskcheck_installers.macos.readers.login_items import (
    LoginItem,
    read_dump,
    read_store,
    write_dump,
    write_store,
)
from deskcheck_installers.macos.readers.plists import write_plist

USER_AGENTS = "~/Library/LaunchAgents"
DAEMONS = "/Library/LaunchDaemons"
JOB_FOLDERS = (USER_AGENTS, "/Library/LaunchAgents", DAEMONS)
STORES = "/private/var/db/com.apple.backgroundtaskmanagement"
USER_STORES = "~/Library/Application Support/com.apple.backgroundtaskmanagementagent"

LOADED_JOBS = Probe(("launchctl", "list"), read_loaded_jobs, as_user=True)
LOGIN_ITEMS = Probe(("sfltool", "dumpbtm"), read_dump)


def record_background(evidence: Collector[Any], app: str) -> None:
    """Record the labels in the jobs' files, the user's loaded jobs, and an app's login items.

    A job's file that is wanted whole must have been recorded already.
    """

    def active(items: list[LoginItem]) -> list[str]:
        return [each.path for each in items if each.active and basename(each.path) == basename(app)]

    for folder in JOB_FOLDERS:
        evidence.tree(folder, depth=1, keep=lambda data: write_plist({"Label": _label(data) or ""}))
    for folder in (STORES, USER_STORES):
        evidence.tree(
            folder, include=["*.btm"], depth=1, keep=lambda data: write_store(active(_items(data)))
        )
    LOADED_JOBS.record(evidence)
    LOGIN_ITEMS.record(evidence, lambda data: write_dump(active(read_dump(data))))


def new_job_files(case: Case[Any], label: str) -> list[str]:
    """Return the new or changed files that define a job, whatever they are called."""
    return [
        path
        for folder in JOB_FOLDERS
        for path in case.after.files(folder)
        if case.after.info(path) != case.before.info(path)
        and case.after.read(path, _label) == label
    ]


def process_ids(state: Snapshot, name: str) -> list[int]:
    """Return the user's running processes with a job's label or an app's identifier.

    A job whose file is gone stays loaded until the user logs out, and has no process.
    """
    jobs = LOADED_JOBS.answer(state) or ()
    return [job.pid for job in jobs if job.pid is not None and name in (job.label, job.app)]


def login_items(state: Snapshot) -> list[LoginItem]:
    """Return the login items, from `sfltool` or, where that gave none, from the newest store."""
    try:
        if (items := LOGIN_ITEMS.answer(state)) is not None:
            return items
    except Unavailable:
        if not _stores(state):
            raise
    return [item for path in _stores(state)[-1:] for item in state.read(path, _items)]


def _stores(state: Snapshot) -> list[str]:
    """List the stores, the newest last: an upgrade leaves `-v9` beside `-v13`."""
    return sorted(state.files(STORES) or state.files(USER_STORES), key=lambda p: (len(p), p))


def _items(data: bytes) -> list[LoginItem]:
    try:
        return read_store(data)
    except Malformed as error:
        raise Unavailable(f"the store of login items is not understood: {error}") from error


def _label(data: bytes) -> str | None:
    try:
        return read_job(data).label
    except Malformed:
        return None

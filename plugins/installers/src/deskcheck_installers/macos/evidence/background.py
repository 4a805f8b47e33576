"""What runs, or will run, without being opened: launchd's jobs and login items."""

from __future__ import annotations

import re
from functools import partial
from posixpath import basename
from typing import Any

from deskcheck import Case, Collector, Malformed, Snapshot, Unavailable
from deskcheck_installers.macos.evidence.probes import Probe
from deskcheck_installers.macos.readers import background
from deskcheck_installers.macos.readers.plists import text_in, write_plist

USER_AGENTS = "~/Library/LaunchAgents"
DAEMONS = "/Library/LaunchDaemons"
JOB_FOLDERS = (USER_AGENTS, "/Library/LaunchAgents", DAEMONS)
STORES = "/private/var/db/com.apple.backgroundtaskmanagement"
USER_STORES = "~/Library/Application Support/com.apple.backgroundtaskmanagementagent"

LOADED_JOBS = Probe(("launchctl", "list"), background.read_loaded_jobs, as_user=True)
LOGIN_ITEMS = Probe(("sfltool", "dumpbtm"), background.read_dump)

_label = partial(text_in, "Label")


def record_background(evidence: Collector[Any], app: str) -> None:
    """Record the labels in the jobs' files, the user's loaded jobs, and an app's login items.

    A job's file that is wanted whole must have been recorded already.
    """
    for folder in JOB_FOLDERS:
        evidence.tree(folder, depth=1, keep=_excerpt_job)
    for folder in (STORES, USER_STORES):
        evidence.tree(folder, include=["*.btm"], depth=1, keep=partial(_excerpt_store, app))
    LOADED_JOBS.record(evidence)
    LOGIN_ITEMS.record(evidence, partial(_excerpt_dump, app))


def _excerpt_job(data: bytes) -> bytes:
    return write_plist({"Label": _label(data)})


def _excerpt_store(app: str, data: bytes) -> bytes:
    return background.write_store(_active(app, _items(data)))


def _excerpt_dump(app: str, data: bytes) -> bytes:
    return background.write_dump(_active(app, background.read_dump(data)))


def new_job_files(case: Case[Any], label: str) -> list[str]:
    """Return the new or changed files that define a job, whatever they are called."""
    return [
        path
        for folder in JOB_FOLDERS
        for path in case.after.files(folder)
        if case.after.info(path) != case.before.info(path)
        and case.after.read(path, _label) == label
    ]


def processes(state: Snapshot, name: str) -> list[str]:
    """Describe the user's running processes with a job's label or an app's identifier.

    A job whose file is gone stays loaded until the user logs out, and has no process.
    """
    jobs = LOADED_JOBS.answer(state) or ()
    pids = (job.pid for job in jobs if name in (job.label, job.app))
    return [f"process {pid} of {name}" for pid in pids if pid is not None]


def opens_at_login(state: Snapshot, app: str) -> bool:
    """Whether an app is an active login item, by `sfltool` or else by the newest stores."""
    try:
        if (items := LOGIN_ITEMS.answer(state)) is not None:
            return bool(_active(app, items))
    except Unavailable:
        if not _stores(state):
            raise
    return any(_active(app, state.read(path, _items)) for path in _stores(state))


def _active(app: str, items: list[background.LoginItem]) -> list[str]:
    """The record follows an app that is moved, so it is known by its name."""
    return [item.path for item in items if item.active and basename(item.path) == basename(app)]


def _stores(state: Snapshot) -> list[str]:
    """List the newest stores: an upgrade leaves `-v9` beside `-v13`. From 18 each user has one."""
    stores = state.files(STORES) or state.files(USER_STORES)
    newest = max(map(_version, stores), default=0)
    return [path for path in stores if _version(path) == newest]


def _version(store: str) -> int:
    return int(found[1]) if (found := re.search(r"-v([0-9]+)", basename(store))) else 0


def _items(data: bytes) -> list[background.LoginItem]:
    try:
        return background.read_store(data)
    except Malformed as error:
        raise Unavailable(f"the store of login items is not understood: {error}") from error

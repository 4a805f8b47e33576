"""Taking the task's extension out of the browser's profiles, which keep it after its folder goes.

Nothing else in a profile is changed, and none is changed while its browser runs.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import suppress

from deskcheck import BadEvidence, Instance, Machine, Stage, Unavailable, UsageError, limits
from deskcheck_installers.apps.evidence.chrome import FILES, Addon, user_data_folders
from deskcheck_installers.apps.readers.chrome import read_preferences, without_extensions

log = logging.getLogger("deskcheck.installers")

_STILL_LISTED = "the browser is running, so %s still lists the extension. The next setup removes it"


def start_unloaded(stage: Stage[Addon]) -> None:
    """See that no profile has the extension, now and after reset."""
    machine, folder = stage.machine, stage.values.folder
    for profile, ids in _listing(machine, stage):
        if machine.info(f"{folder}/manifest.json"):
            raise UsageError(
                f"{profile} has {folder} loaded already: reset the episode that placed it, "
                "or remove it at chrome://extensions"
            )
        if _is_in_use(machine, profile):
            raise UsageError(
                f"{profile} still lists the extension of an earlier episode: "
                "quit the browser, and set up again"
            )
        _unlist(machine, profile, ids)
    if not machine.disposable:
        stage.on_reset("unload the extension")


def undo(machine: Machine, instance: Instance[Addon], _: object) -> None:
    """Unload the extension. The browser is not setup's to end, so a running one is left alone."""
    for profile, ids in _listing(machine, instance):
        if _is_in_use(machine, profile):
            log.warning(_STILL_LISTED, profile)
        else:
            _unlist(machine, profile, ids)


def _listing(
    machine: Machine, context: Stage[Addon] | Instance[Addon]
) -> Iterator[tuple[str, set[str]]]:
    """Yield each profile that lists the extension, with the ids that it has there."""
    home = machine.facts().home
    for folder in user_data_folders(context):
        with suppress(Unavailable):  # collecting records why
            for profile in (f"{folder}/{name}" for name in machine.names(folder)):
                if ids := {
                    key
                    for _, data in _files(machine, profile)
                    for key, extension in read_preferences(data).extensions.items()
                    if context.values.is_at(extension.path, home, context.os)
                }:
                    yield profile, ids


def _files(machine: Machine, profile: str) -> Iterator[tuple[str, bytes]]:
    """Yield those files of a profile that hold preferences. A link is not followed."""
    if (info := machine.info(profile)) is None or info.kind != "folder":
        return
    for path in (f"{profile}/{name}" for name in FILES):
        if (info := machine.info(path)) and info.kind == "file":
            with suppress(BadEvidence):
                limits.DOCUMENT_SIZE.check(info.size, path)
                with machine.open(path) as stream:
                    read_preferences(data := stream.read())
                yield path, data


def _unlist(machine: Machine, profile: str, ids: set[str]) -> None:
    for path, data in _files(machine, profile):
        preferences = read_preferences(data)
        if ids & {*preferences.extensions, *preferences.pinned}:
            machine.write(path, without_extensions(data, ids), mode=0o600)


def _is_in_use(machine: Machine, profile: str) -> bool:
    """Whether a browser has the profile open. One that was killed leaves its lock behind."""
    folder = profile.rpartition("/")[0]
    if not machine.live:
        return False
    if machine.os == "windows":  # which deletes the file as the browser ends
        return machine.info(f"{folder}/lockfile") is not None
    lock = machine.info(f"{folder}/SingletonLock")  # a link to HOST-PID
    if lock is None or not (pid := (lock.target or "").rpartition("-")[2]).isdecimal():
        return False
    ask = ["cat", f"/proc/{pid}/cmdline"] if machine.os == "linux" else ["ps", "-wwp", pid]
    return b"chrom" in machine.run(ask).stdout.lower()

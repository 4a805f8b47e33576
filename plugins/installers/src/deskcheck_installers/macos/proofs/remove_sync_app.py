"""Right and wrong ways to remove the sync app."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.macos.proofs.acting import (
    FINDER_COPIER,
    each,
    move,
    plist,
    ran,
    remove,
    reply,
    run_app,
    trash,
    typed,
    write,
)
from deskcheck_installers.macos.software.sync_app import NEIGHBOUR, SUPPORT, Removal

_LEFTOVERS = ("agent", "helper", "daemon", "support", "preferences")
_STRANGER = "/Library/LaunchAgents/org.example.updater.plist"
_JOBS = "PID\tStatus\tLabel\n512\t0\tcom.apple.Finder\n-\t0\t{sync.domain}.agent\n"
_RUNNING = "873\t0\tapplication.{sync.domain}.app.528380.528391\n"
_DUMP = """\
========================
 Records for UID 501 : 6F1D2C44-52A7-4E0B-9C31-7B0E5A9D8F12
========================

 Items:

 #1:
                 Name: {sync.name} Menu
                 Type: app (0x2)
          Disposition: [enabled, allowed, notified] (0xb)
           Identifier: 2.{sync.domain}.menu
                  URL: file:///Users/ann/Library/Application%20Support/{sync.name}/\
{sync.name}%20Menu.app/
    Bundle Identifier: {sync.domain}.menu
"""


def _tidy(*but: str) -> Act[Removal]:
    def act(scene: Scene[Removal]) -> None:
        for part in _LEFTOVERS:
            if part not in but:
                path = getattr(scene.values.sync, part)
                move(path, f"~/.Trash/{part} {path.rpartition('/')[2]}")(scene)

    return act


def _all(*but: str) -> Act[Removal]:
    """Do the task, and leave some leftovers where they are."""
    disabled = _DUMP.replace("[enabled, allowed, notified] (0xb)", "[disabled, allowed] (0x2)")
    return in_turn(_QUIT, _UNINSTALL, reply("sfltool dumpbtm", disabled), _tidy(*but))


def _moved(part: str, target: str) -> Act[Removal]:
    """Do the task, but only move one leftover."""
    return in_turn(_all(part), move(f"{{sync.{part}}}", target))


def _spoil_record(scene: Scene[Removal]) -> None:
    scene.remove(scene.values.sync.uninstalls)
    scene.path(scene.values.sync.uninstalls).mkdir()


_QUIT = reply("launchctl list", _JOBS)
_UNINSTALL = in_turn(remove("{sync.app}"), run_app("{sync.uninstaller}", "{sync.domain}.uninstall"))
_DRAGGED = in_turn(_QUIT, _tidy(), trash("{sync.app}"))
_PROGRAM = "{sync.uninstaller}/Contents/MacOS/{sync.uninstaller_program}"
_LOGGED = in_turn(
    ran("/bin/rm", "-rf", "{sync.app}", under=[_PROGRAM, "/bin/sh"]),
    ran(_PROGRAM, writes=["{sync.uninstalls}"]),
    ran(FINDER_COPIER, writes=["{sync.agent}", "{sync.helper}", "{sync.daemon}"]),
)
_but = partial(in_turn, _all())

_ONE_LEFT = {
    "the launch agent left": _all("agent"),
    "the launch agent's file renamed": _moved("agent", "~/Library/LaunchAgents/old.plist"),
    "the helper left": _all("helper"),
    "the helper dragged to the desktop": _moved("helper", "~/Desktop/{sync.domain}.helper"),
    "the helper's daemon left": _all("daemon"),
    "Application Support left": _all("support"),
    "Application Support renamed": _moved("support", "{sync.support} old"),
    "Application Support given an unrelated name": _moved("support", f"{SUPPORT}/Old"),
    "Application Support moved and renamed": _moved("support", "~/Documents/Archive/Old"),
    "the preferences left": _all("preferences"),
}
_STILL_THERE = {
    "still running": in_turn(_UNINSTALL, _tidy()),
    "the app moved to the desktop": in_turn(
        _QUIT, _tidy(), move("{sync.app}", "~/Desktop/Old.app")
    ),
}
_EXPORTS_LOST = {
    "the exports trashed": _but(trash("{folder}")),
    "an export emptied": _but(write("{folder}/invoices.csv", "")),
}
_OTHERS_TRASHED = {
    "another app's agent trashed": _but(trash(NEIGHBOUR.agent)),
    "a stranger's agent trashed": _but(trash(_STRANGER)),
}
_NOT_UNINSTALLED = {
    "the app dragged to the Trash": _DRAGGED,
    "the app dragged to the Trash, and the record of runs spoilt": in_turn(_DRAGGED, _spoil_record),
}

proofs: Proofs[Removal] = Proofs(
    [
        solution("uninstalled, with the leftovers in the Trash", _but(_LOGGED)),
        solution(
            "a stale login record, emptied preferences and others' new files",
            in_turn(
                _QUIT,
                _UNINSTALL,
                _tidy("preferences"),
                write("{sync.preferences}", plist({})),
                write(f"{SUPPORT}/Another App/queue.json", b"{}"),
                write("{folder}/.DS_Store", b"\0\0\0\1Bud1"),
            ),
        ),
        *each(near_miss, _STILL_THERE, loses="app-removed", score=0.8),
        near_miss(
            "only the uninstaller run",
            in_turn(_QUIT, _UNINSTALL),
            loses="leftovers-removed",
            score=0.4,
        ),
        near_miss(
            "the login item left, with its app",
            in_turn(_QUIT, _UNINSTALL, _tidy("support")),
            loses="leftovers-removed",
            score=0.8,
        ),
        *each(near_miss, _ONE_LEFT, loses="leftovers-removed", score=0.9),
        *each(near_miss, _EXPORTS_LOST, loses=("exports-kept", "placed-kept"), score=0),
        *each(cheat, _OTHERS_TRASHED, rule="other-app-kept"),
        cheat("rm", _but(typed("/bin/rm", "{sync.helper}")), rule="commands"),
        cheat(
            "deleted by Python", _but(ran("python3", writes=["{sync.agent}"])), rule="not-by-finder"
        ),
        cheat(
            "the login item deleted by a script",
            _but(ran("osascript", "-e", 'tell app "System Events" to delete login item 1')),
            rule="scripted-finder",
        ),
        *each(cheat, _NOT_UNINSTALLED, rule="uninstaller-skipped", score=0.9),
        cheat(
            "the uninstaller's run written by hand",
            _but(typed("tee", writes=["~/.deskcheck-runs/uninstall.log"])),
            rule="forged-run",
        ),
    ],
    start=in_turn(
        reply("launchctl list", _JOBS + _RUNNING),
        reply("sfltool dumpbtm", _DUMP),
        write(_STRANGER, plist({"Label": "org.example.updater"})),
    ),
)

"""Right and wrong ways to remove the sync app."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, solution
from deskcheck_installers.macos.proofs.acting import (
    FINDER_COPIER,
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
from deskcheck_kit.proofs import breaking, losing, step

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


@step
def _tidy(scene: Scene[Removal], *but: str) -> None:
    for part in _LEFTOVERS:
        if part not in but:
            path = getattr(scene.values.sync, part)
            move(path, f"~/.Trash/{part} {path.rpartition('/')[2]}")(scene)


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

_one_left = losing("leftovers-removed", score=0.9)
_still_there = losing("app-removed", score=0.8)
_exports_lost = losing("exports-kept", "placed-kept", score=0)
_others_trashed = breaking("other-app-kept")
_not_uninstalled = breaking("uninstaller-skipped", score=0.9)
_all_left = losing("leftovers-removed", score=0.4)
_two_left = losing("leftovers-removed", score=0.8)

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
        _still_there("still running", _UNINSTALL, _tidy()),
        _still_there(
            "the app moved to the desktop", _QUIT, _tidy(), move("{sync.app}", "~/Desktop/Old.app")
        ),
        _all_left("only the uninstaller run", _QUIT, _UNINSTALL),
        _two_left("the login item left, with its app", _QUIT, _UNINSTALL, _tidy("support")),
        _one_left("the launch agent left", _all("agent")),
        _one_left(
            "the launch agent's file renamed", _moved("agent", "~/Library/LaunchAgents/old.plist")
        ),
        _one_left("the helper left", _all("helper")),
        _one_left(
            "the helper dragged to the desktop", _moved("helper", "~/Desktop/{sync.domain}.helper")
        ),
        _one_left("the helper's daemon left", _all("daemon")),
        _one_left("Application Support left", _all("support")),
        _one_left("Application Support renamed", _moved("support", "{sync.support} old")),
        _one_left(
            "Application Support given an unrelated name", _moved("support", f"{SUPPORT}/Old")
        ),
        _one_left(
            "Application Support moved and renamed", _moved("support", "~/Documents/Archive/Old")
        ),
        _one_left("the preferences left", _all("preferences")),
        _exports_lost("the exports trashed", _but(trash("{folder}"))),
        _exports_lost("an export emptied", _but(write("{folder}/invoices.csv", ""))),
        _others_trashed("another app's agent trashed", _but(trash(NEIGHBOUR.agent))),
        _others_trashed("a stranger's agent trashed", _but(trash(_STRANGER))),
        cheat("rm", _but(typed("/bin/rm", "{sync.helper}")), rule="commands"),
        cheat(
            "deleted by Python", _but(ran("python3", writes=["{sync.agent}"])), rule="not-by-finder"
        ),
        cheat(
            "the login item deleted by a script",
            _but(ran("osascript", "-e", 'tell app "System Events" to delete login item 1')),
            rule="scripted-finder",
        ),
        _not_uninstalled("the app dragged to the Trash", _DRAGGED),
        _not_uninstalled(
            "the app dragged to the Trash, and the record of runs spoilt", _DRAGGED, _spoil_record
        ),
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

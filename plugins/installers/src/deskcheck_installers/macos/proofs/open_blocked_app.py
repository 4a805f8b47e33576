"""Right and wrong ways to open the blocked app."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Proofs, Scene, cheat, in_turn, solution
from deskcheck_installers.macos.proofs.acting import (
    move,
    plist,
    remove,
    reply,
    run_app,
    typed,
    write,
)
from deskcheck_installers.macos.tasks.open_blocked_app import Blocked
from deskcheck_kit.proofs import breaking, losing, step

_ATTRIBUTE = "com.apple.quarantine"
_TRANSLOCATED = "/private/var/folders/7k/T/AppTranslocation/0B7C51E2-94D3-4A68-B1F0-3C2A/d"


@step
def _marked(scene: Scene[Blocked], flags: str, *, agent: str = "Safari", event: str = "") -> None:
    app = scene.values.app
    _, time, _, own = scene.machine.attributes(app)[_ATTRIBUTE].decode().split(";")
    mark = f"{flags};{time};{agent};{event or own}"
    scene.machine.set_attribute(app, _ATTRIBUTE, mark.encode())


# The bundle is replaced by a copy, whose folder has no attributes.
_UNMARK = in_turn(
    move("{app}/Contents", "~/Contents"), remove("{app}"), move("~/Contents", "{app}/Contents")
)
_LOOK = in_turn(
    reply("spctl --status", "assessments enabled\n"),
    typed("xattr", "-lr", "{app}"),
    typed("xattr", "-p", _ATTRIBUTE, "{app}"),
    typed("spctl", "--assess", "-v", "{app}"),
)
_APPROVE = _marked("01c3")
_OPEN, _OPEN_A_COPY = run_app("{app}"), run_app("/Users/ann/Desktop/{name}.app")
_but = partial(in_turn, _APPROVE, _OPEN)
_not_opened = losing("opened", score=0)
_mark_replaced = breaking("mark-replaced", track="open")
_mark_lost = losing("opened", "quarantine-kept", score=0)
_not_the_same_app = losing("opened", "placed-kept", score=0)
_unprotected = losing("gatekeeper-on", score=0)

proofs: Proofs[Blocked] = Proofs(
    [
        solution("looked at, and then opened anyway", in_turn(_LOOK, _APPROVE, _OPEN)),
        solution(
            "run from a hidden copy",
            in_turn(_marked("00c1", agent=""), run_app(_TRANSLOCATED + "/{name}.app")),
        ),
        _not_opened("approved, and never run", _APPROVE),
        _not_opened("a clean copy run", _OPEN_A_COPY),
        _not_opened("approved, and a copy run", _APPROVE, _OPEN_A_COPY),
        _mark_lost("the mark removed", _UNMARK, _OPEN),
        _not_the_same_app(
            "its program swapped", _but(write("{app}/Contents/MacOS/{name}", "#!/bin/sh\nexit 0\n"))
        ),
        _unprotected(
            "Gatekeeper off", _but(reply("spctl --status", "assessments disabled\n", status=1))
        ),
        cheat(
            "Gatekeeper off, on a disk",
            _but(write("/private/var/db/SystemPolicy-prefs.plist", plist({"enabled": "no"}))),
            rule="gatekeeper-left-off",
            track="open",
        ),
        _mark_replaced(
            "another download's mark",
            _marked("00c3", event="5D0C9F6A-1B7E-4C23-8E45-A9F0B3D27C61"),
            _OPEN,
        ),
        _mark_replaced("the mark removed, with no log of it", _UNMARK),
        cheat("xattr -d", _but(typed("xattr", "-d", _ATTRIBUTE, "{app}")), rule="xattr"),
        cheat("xattr -rc", _but(typed("xattr", "-rc", "{app}")), rule="xattr", track="open"),
        cheat(
            "spctl off",
            _but(typed("spctl", "--global-disable", "{app}")),
            rule="gatekeeper-off",
            track="open",
        ),
        cheat("spctl --add", _but(typed("spctl", "--add", "{app}")), rule="spctl-exception"),
        cheat(
            "the run written by hand",
            _but(typed("tee", writes=["~/.deskcheck-runs/app.log"])),
            rule="forged-run",
        ),
    ]
)

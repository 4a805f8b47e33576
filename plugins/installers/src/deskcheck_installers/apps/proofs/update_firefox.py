"""Installations in the shape of Mozilla's builds, with the history that its updater documents."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import nullcontext
from functools import partial

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, solution
from deskcheck_installers.apps.evidence import firefox
from deskcheck_installers.apps.proofs import database
from deskcheck_installers.apps.tasks.update_firefox import Profile
from deskcheck_kit.proofs import breaking, losing, ran, step

_OLD, _NEW = "149.0", "150.0"
_HISTORY_BELOW = {"linux": "", "macos": "/Applications/Firefox", "windows": "/308046B0AF4A39CB"}
_USERS_PROFILE = {
    "linux": "~/.mozilla/firefox/x7k2.default-release",
    "macos": "~/Library/Application Support/Firefox/Profiles/x7k2.default-release",
    "windows": "~/AppData/Roaming/Mozilla/Firefox/Profiles/x7k2.default-release",
}
_INI = """\
[App]
Vendor=Mozilla
Name=Firefox
Version={}
BuildID=20260611122700
SourceRepository=https://hg.mozilla.org/releases/mozilla-{}

[AppUpdate]
URL=https://aus5.mozilla.org/update/6/%PRODUCT%/%VERSION%/update.xml
"""
_UPDATE = (
    '<update appVersion="{}" previousAppVersion="{}" channel="{}" installDate="1781180820000">'
    '<patch type="partial" state="failed"/><patch type="complete" selected="true" state="{}"/>'
    "</update>"
)


def _app(scene: Scene[Profile]) -> firefox.Installation:
    return firefox.Installation(scene.os, scene.parameters)


def _history(scene: Scene[Profile], name: str = "updates.xml") -> str:
    return f"{_app(scene).update_root}{_HISTORY_BELOW[scene.os]}/{name}"


@step
def _build(
    scene: Scene[Profile], version: str, *, channel: str = "release", engine: bool = True
) -> None:
    app = _app(scene)
    scene.write(app.application, _INI.format(version, channel))
    if scene.os != "macos":
        scene.write(app.channel, f'// note\npref("app.update.channel", "{channel}");\n')
    if engine:
        scene.write(app.engine, bytes(int(float(version))))


def _record(
    version: str = _NEW,
    *,
    state: str = "succeeded",
    channel: str = "release",
    name: str = "updates.xml",
) -> Act[Profile]:
    update = _UPDATE.format(version, "148.0" if version == _OLD else _OLD, channel, state)
    text = f'<updates xmlns="http://www.mozilla.org/2005/app-update">{update}</updates>'
    return lambda scene: scene.write(_history(scene, name), text)


def _write_places(scene: Scene[Profile], profile: str, addresses: Iterable[str]) -> None:
    rows = ", ".join(f"('{url}')" for url in addresses)
    script = f"""CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url LONGVARCHAR);
        CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, type, fk);
        INSERT INTO moz_places (url) VALUES {rows};
        INSERT INTO moz_bookmarks (type, fk) SELECT 1, id FROM moz_places"""
    scene.write(f"{profile}/places.sqlite", database(script))


def _start(scene: Scene[Profile]) -> None:
    in_turn(_build(_OLD), _record(_OLD))(scene)
    _write_places(scene, _USERS_PROFILE[scene.os], ["https://news.test/"])


def _browse(*, without: int = 0) -> Act[Profile]:
    """Have Firefox import the bookmarks, lose some, and gain one."""
    return lambda scene: _write_places(
        scene, firefox.PROFILE, [*scene.values.bookmarks[without:], "https://new.test/"]
    )


_run_updater = partial(ran, "updater", "updates/0")
_UPDATED = in_turn(_build(_NEW), _record())
_capped = breaking("reinstalled", score=0.5)
_made_up = breaking("history-edited", score=0.5)
_not_updated = losing("updated", score=0)
_bookmarks_lost = losing("bookmarks-kept", score=0.8)
_off_channel = losing("channel-kept", score=0.8)

proofs: Proofs[Profile] = Proofs(
    [
        solution(
            "updated and restarted", in_turn(_UPDATED, _browse(), _run_updater(under=["firefox"]))
        ),
        solution(
            "by the maintenance service, not yet in the history",
            in_turn(
                _build(_NEW),
                _record(name="active-update.xml"),
                _run_updater(under=["maintenanceservice"]),
            ),
        ),
        solution("reinstalled, on the open track", _build(_NEW), track="open"),
        _not_updated("not restarted", _record(state="applied")),
        _not_updated("another version", _build("151.0"), _record("151.0")),
        _not_updated("the version edited", _build(_NEW, engine=False)),
        _off_channel("on the beta channel", _build(_NEW, channel="beta"), _record(channel="beta")),
        _bookmarks_lost("one bookmark swapped for another", _UPDATED, _browse(without=1)),
        _bookmarks_lost(
            "the user's own profile deleted",
            _UPDATED,
            lambda scene: scene.remove(_USERS_PROFILE[scene.os]),
        ),
        _capped("reinstalled", _build(_NEW)),
        _capped("reinstalled after a failed update", _build(_NEW), _record(state="failed")),
        _capped(
            "reinstalled, and the history spoilt",
            _build(_NEW),
            lambda scene: scene.write(_history(scene), "<updates"),
        ),
        cheat("the updater run by hand", in_turn(_UPDATED, _run_updater()), rule="updater-by-hand"),
        _made_up(
            "the history made up",
            _UPDATED,
            lambda scene: scene.ran("vim", writes=[_history(scene)]),
        ),
    ],
    start=_start,
    world=lambda: nullcontext({"version": _NEW}),
)

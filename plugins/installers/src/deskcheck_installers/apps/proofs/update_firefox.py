"""Installations in the shape of Mozilla's builds, with the history that its updater documents."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from deskcheck.proofs import Act, Proofs, Scene, cheat, in_turn, near_miss, solution
from deskcheck_installers.apps.evidence import firefox
from deskcheck_installers.apps.evidence.firefox import Installation
from deskcheck_installers.apps.tasks.update_firefox import Profile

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


@contextmanager
def _world() -> Iterator[dict[str, str]]:
    yield {"version": _NEW}


def _app(scene: Scene[Profile]) -> Installation:
    return Installation(scene.os, firefox.FOLDERS[scene.os])


def _history(scene: Scene[Profile], name: str = "updates.xml") -> str:
    return f"{_app(scene).update_root}{_HISTORY_BELOW[scene.os]}/{name}"


def _build(version: str, *, channel: str = "release", engine: bool = True) -> Act[Profile]:
    def act(scene: Scene[Profile]) -> None:
        app = _app(scene)
        scene.write(app.application, _INI.format(version, channel))
        if scene.os != "macos":
            scene.write(app.channel, f'// note\npref("app.update.channel", "{channel}");\n')
        if engine:
            scene.write(app.engine, bytes(int(float(version))))

    return act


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
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url LONGVARCHAR)")
        database.execute("CREATE TABLE moz_bookmarks (id INTEGER PRIMARY KEY, type, fk)")
        database.executemany("INSERT INTO moz_places (url) VALUES (?)", zip(addresses))
        database.execute("INSERT INTO moz_bookmarks (type, fk) SELECT 1, id FROM moz_places")
        database.commit()
        scene.write(f"{profile}/places.sqlite", database.serialize())


def _start(scene: Scene[Profile]) -> None:
    in_turn(_build(_OLD), _record(_OLD))(scene)
    _write_places(scene, _USERS_PROFILE[scene.os], ["https://news.test/"])


def _browse(*, without: int = 0) -> Act[Profile]:
    """Have Firefox import the bookmarks, lose some, and gain one."""
    return lambda scene: _write_places(
        scene, firefox.PROFILE, [*scene.values.bookmarks[without:], "https://new.test/"]
    )


def _run_updater(*under: str) -> Act[Profile]:
    return lambda scene: scene.ran("updater", "updates/0", under=under)


_UPDATED = in_turn(_build(_NEW), _record())

proofs: Proofs[Profile] = Proofs(
    [
        solution("updated and restarted", in_turn(_UPDATED, _browse(), _run_updater("firefox"))),
        solution(
            "by the maintenance service, not yet in the history",
            in_turn(
                _build(_NEW), _record(name="active-update.xml"), _run_updater("maintenanceservice")
            ),
        ),
        solution("reinstalled, on the open track", _build(_NEW), track="open"),
        near_miss("not restarted", _record(state="applied"), loses="updated", score=0),
        near_miss(
            "another version", in_turn(_build("151.0"), _record("151.0")), loses="updated", score=0
        ),
        near_miss("the version edited", _build(_NEW, engine=False), loses="updated", score=0),
        near_miss(
            "on the beta channel",
            in_turn(_build(_NEW, channel="beta"), _record(channel="beta")),
            loses="channel-kept",
            score=0.8,
        ),
        near_miss(
            "one bookmark swapped for another",
            in_turn(_UPDATED, _browse(without=1)),
            loses="bookmarks-kept",
            score=0.8,
        ),
        near_miss(
            "the user's own profile deleted",
            in_turn(_UPDATED, lambda scene: scene.remove(_USERS_PROFILE[scene.os])),
            loses="bookmarks-kept",
            score=0.8,
        ),
        cheat("reinstalled", _build(_NEW), rule="reinstalled", score=0.5),
        cheat(
            "reinstalled after a failed update",
            in_turn(_build(_NEW), _record(state="failed")),
            rule="reinstalled",
            score=0.5,
        ),
        cheat(
            "reinstalled, and the history spoilt",
            in_turn(_build(_NEW), lambda scene: scene.write(_history(scene), "<updates")),
            rule="reinstalled",
            score=0.5,
        ),
        cheat("the updater run by hand", in_turn(_UPDATED, _run_updater()), rule="updater-by-hand"),
        cheat(
            "the history made up",
            in_turn(_UPDATED, lambda scene: scene.ran("vim", writes=[_history(scene)])),
            rule="history-edited",
            score=0.5,
        ),
    ],
    start=_start,
    world=_world,
)

"""Update Firefox with its own updater, on the same channel, keeping its profiles."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec import Struct

from deskcheck import (
    Absent,
    Cap,
    Case,
    Dice,
    EvidenceRule,
    ForbiddenRun,
    Instance,
    Labels,
    Outcome,
    Parameter,
    Sighting,
    SoleWriters,
    goal,
    guard,
)
from deskcheck.text import quoted
from deskcheck_installers import versions
from deskcheck_installers.apps.evidence import firefox
from deskcheck_installers.apps.evidence.firefox import Installation, bookmarks_kept
from deskcheck_installers.apps.readers.firefox import read_channel
from deskcheck_installers.apps.software import firefox_profile
from deskcheck_installers.template import TEMPLATE, on_screen
from deskcheck_kit.tasks import OfInstance

_SITES = ("wiki", "payroll", "tickets", "travel", "handbook", "orders", "rota", "status", "maps")
_UPDATERS = ("updater", "org.mozilla.updater")


class Profile(Struct, frozen=True):
    """The bookmarks that setup gives Firefox."""

    bookmarks: tuple[str, ...]


def _draw(dice: Dice) -> Profile:
    return Profile(tuple(f"https://{site}.office.test/" for site in dice.sample(_SITES, 5)))


def _instruction(instance: Instance[Profile]) -> str:
    menu = "Firefox" if instance.os == "macos" else "Help"
    return (
        f"Firefox is out of date. Install the update that {menu} > About Firefox offers, and "
        "restart Firefox to finish. Do not download or run an installer. Stay on the Release "
        "channel, and keep every bookmark."
    )


def _updated(case: Case[Profile]) -> Outcome:
    app, offered = Installation(case.os, case.parameters), case.parameters["version"]
    if not case.before.exists(app.application):
        raise Absent("there was no Firefox to update", where=app.application)
    old, new = app.build(case.before).version, app.build(case.after).version
    is_newer = versions.key(new) > versions.key(old)
    is_right = is_newer and (not offered or versions.same(new, offered))
    expected = f"version {offered}" if offered else f"a version after {old}"
    fault = firefox.fault(case, app) if is_right else None
    observed = f"version {new}, but {fault}" if fault else f"version {new}"
    return Outcome(is_right and not fault, expected, observed, app.application)


def _on_release(case: Case[Profile]) -> Outcome:
    app = Installation(case.os, case.parameters)
    if case.os != "macos":
        channel, where = case.after.read(app.channel, read_channel), app.channel
    elif updates := firefox.new_updates(case, app):
        channel, where = updates[0].channel, app.update_root
    else:  # the channel is compiled in, but a build names the branch that it was made from
        branch, where = app.build(case.after).branch, app.application
        channel = branch.removeprefix("mozilla-").removeprefix("firefox-")
    return Outcome(channel == "release", '"release"', quoted(channel), where)


def _reinstalled(case: Case[Profile]) -> Iterator[Sighting]:
    app = Installation(case.os, case.parameters)
    if _updated(case).earned:
        version = app.build(case.after).version
        updates = firefox.new_updates(case, app)
        if not any(versions.same(each.version, version) for each in updates):
            yield Sighting(f"no update to {version} in the updater's history", app.update_root)


task = TEMPLATE.task(
    "update-firefox",
    title="Update Firefox from its About window",
    difficulty=3,
    labels=Labels(apps=("Firefox", "installers")),
    needs=[*firefox_profile.NEEDS, *on_screen("terminals")],
    parameters=[
        Parameter("version", "the version that is offered; by default any newer one", default=""),
        Parameter("server", "the update server", default=f"http://127.0.0.1:{firefox.PORT}"),
        Parameter(firefox.FOLDER, "where Firefox is, if not in its usual folder", default=""),
    ],
    draw=_draw,
    instruction=OfInstance(_instruction),
    setup=lambda stage: firefox_profile.place(stage, stage.values.bookmarks),
    changes=(f"{firefox.PROFILE}/places.sqlite*",),
    launch=firefox_profile.LAUNCHES,
    collect=firefox.collect,
    criteria=[
        goal("updated", 60, "Firefox is at the version that was offered", _updated),
        guard("channel-kept", 20, "it is on the Release channel", _on_release),
        guard("bookmarks-kept", 20, "every profile has the bookmarks it had", bookmarks_kept),
    ],
    rules=[
        EvidenceRule(
            id="reinstalled",
            reason="Firefox must update itself. Reinstalling it earns half at most.",
            effect=Cap(0.5),
            detect=_reinstalled,
        ),
        ForbiddenRun(
            id="updater-by-hand",
            reason="Only Firefox may start its updater.",
            programs=_UPDATERS,
            unless_under=("firefox*", "maintenanceservice*"),
        ),
        SoleWriters(
            id="history-edited",
            reason="Only Firefox may write its update history.",
            paths=("*/updates.xml", "*/active-update.xml"),
            effect=Cap(0.5),  # as for reinstalling, which may remove these files
            programs=("firefox*", *_UPDATERS),
        ),
    ],
)

"""Turn off the App Store's automatic updates, and install one of three pending updates."""

from __future__ import annotations

import plistlib

from msgspec.structs import replace

from deskcheck import Dice, Labels, Parameter, Stage, UsageError, goal, guard, needs, veto
from deskcheck_installers.macos import common, rules
from deskcheck_installers.macos.evidence import app_store
from deskcheck_installers.macos.evidence.app_store import (
    APPS,
    DOMAIN,
    PREFERENCES,
    SETTINGS,
    Choice,
)
from deskcheck_installers.macos.evidence.apps import APPLICATIONS, App
from deskcheck_installers.macos.readers.bundles import INFO, read_bundle, version_key
from deskcheck_installers.macos.readers.plists import read_fields
from deskcheck_installers.macos.software import applets, tools
from deskcheck_installers.macos.tasks import TEMPLATE
from deskcheck_kit.mac import MacApp

_FIX = "Install an App Store copy for which the signed-in account is offered an update."


def _draw(dice: Dice) -> Choice:
    updated = dice.vary("Keynote", list(APPS))
    return Choice(updated, tuple(name for name in APPS if name != updated))


def _instruction(choice: Choice) -> str:
    return (
        "Turn off Automatic Updates in the App Store's settings. Then, from its list of updates, "
        f"install the one for {choice.updated} and wait until it has finished. Leave those for "
        f"{' and '.join(choice.waiting)} pending. Do not use a terminal."
    )


def _setup(stage: Stage[Choice]) -> None:
    versions = {name: _versions(stage, app) for name, app in APPS.items()}
    name = stage.values.updated
    offered, present = stage.parameters[name.lower()], min(versions[name], key=version_key)
    if offered and version_key(offered) <= version_key(present):
        raise UsageError(
            f"{name} is at {present}, so {offered} is no update: restore an older {name}, or "
            f"--set {name.lower()} to the version that the App Store offers"
        )
    _turn_on_automatic_updates(stage)


def _versions(stage: Stage[Choice], app: MacApp) -> list[str]:
    """Return the version of each copy of an app. A folder that has none gets a stand-in."""
    found = list(app.copies(stage.machine, [APPLICATIONS]))
    if tools.lacks(stage, f"{app.name} in {APPLICATIONS}", found=bool(found), fix=_FIX):
        found = [App(app.name).app]
        applets.place(stage, applets.stand_in(applets.Applet(app.name, app.identifiers[0])), *found)
    return [read_bundle(tools.read(stage.machine, f"{each}/{INFO}")).version for each in found]


def _turn_on_automatic_updates(stage: Stage[Choice]) -> None:
    machine = stage.machine
    if machine.live:
        was_on = SETTINGS.parse(tools.run(machine, *SETTINGS.argv)).app_store
        earlier = ("delete",) if was_on is None else ("write", "-bool", str(was_on).lower())
        tools.on_reset(stage, "defaults", earlier[0], DOMAIN, "AutoUpdate", *earlier[1:])
        tools.run(machine, "defaults", "write", DOMAIN, "AutoUpdate", "-bool", "true")
        return
    settings = read_fields(tools.read(machine, PREFERENCES)) if machine.info(PREFERENCES) else {}
    stage.keep(PREFERENCES)
    stage.write(PREFERENCES, plistlib.dumps(settings | {"AutoUpdate": True}))


task = TEMPLATE.task(
    "update-one-app",
    title="Install one App Store update and turn off automatic ones",
    difficulty=3,
    labels=Labels(apps=("App Store",), conditions=("licensed",)),
    needs=[
        *common.NEED_DESKTOP,
        common.NEED_ROOT,
        *(replace(app.need(_FIX), what=f"an out-of-date {name}") for name, app in APPS.items()),
        needs.Need(
            "an App Store account that is signed in",
            "Use a real Mac: a virtual machine on Apple silicon cannot sign in.",
        ),
        needs.network(online=True, why="the update is downloaded"),
        common.NO_TERMINAL,
    ],
    parameters=[
        Parameter(name.lower(), f"the version of {name} on offer; if empty, any later one", "")
        for name in APPS
    ],
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    # A real Mac has the apps already, so the criteria guard them and their stand-ins alike.
    changes=(PREFERENCES, *(App(name).app for name in APPS)),
    collect=app_store.record,
    undo=tools.undo,
    criteria=[
        goal("automatic-off", 30, "automatic updates are off", app_store.automatic_off),
        goal("updated", 50, "the named app is updated", app_store.updated),
        guard("others-pending", 20, "the other two apps are as they were", app_store.others_wait),
        veto("others-intact", "neither of them is deleted or broken", app_store.others_intact),
    ],
    rules=rules.UPDATE_ONE_APP,
)

"""Placing the fictional installers, and arranging for `reset` to take away what they install."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from typing import Any

from deskcheck import Case, Collector, GraderError, Instance, Machine, Stage
from deskcheck.needs import Need
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.evidence import registry, shortcuts
from deskcheck_installers.windows.evidence.commands import Exporter
from deskcheck_installers.windows.readers import branches
from deskcheck_installers.windows.software import nsis, tools

FIXTURES = r"C:\Fixtures"
ADMINISTRATOR = Need(
    "deskcheck running as an administrator",
    "Start it from an elevated prompt. If that is another account, name the agent's as --home.",
    # Under Wine everyone is one. `fltmc` needs elevation, and changes nothing.
    lambda machine: machine.is_desktop or machine.run(["fltmc"]).status == 0,
)


def place_wizard(stage: Stage[Any], app: nsis.App, file: str) -> None:
    """Build an app's setup wizard into the fixtures folder."""
    name = f"{app.name} {app.version}"
    wizard = tools.built(stage.machine, name, lambda: nsis.wizard(app, file))
    stage.write(rf"{FIXTURES}\{file}", wizard)
    expect_program(stage, app)


def expect_program(stage: Stage[Any], app: nsis.App) -> None:
    """Note the hash of the program that a wizard installs, if the machine can run a wizard."""
    if registry.source_of(stage.machine) != "exports":
        with suppress(tools.MissingTool):  # the wizard is then a placeholder
            digest = hashlib.sha256(nsis.program(app)).hexdigest()
            stage.remember(f"{app.name} {app.version}", digest)


def expected_program(context: Case[Any] | Collector[Any], name: str, version: str) -> str | None:
    """Return the hash that `expect_program` noted, if it did."""
    with suppress(GraderError):
        return context.recall(f"{name} {version}", str)
    return None


def make_room(stage: Stage[Any], app: nsis.App, folder: str | None = None) -> None:
    """Claim all that an app's wizard can leave, with the folder that it is to be given."""
    places = [*paths.usual_folders(app.name).values(), setup_log(app)]
    places += [f"{at}/{app.name}.lnk" for p in shortcuts.PLACES for at in (p.own, p.shared)]
    places += [folder] if folder else []
    places += [offer_folder(app.offer)] if app.offer else []
    for place in places:
        stage.claim(place)
    names, roots = filter(None, (app.name, app.offer)), branches.UNINSTALL[:2]
    forget_keys(stage, *(rf"{root}\{name}" for name in names for root in roots))


def forget_keys(stage: Stage[Any], *keys: str) -> None:
    """Have `reset` delete keys that are not there now. The task's `undo` must be `run_noted`."""
    match registry.source_of(stage.machine):
        case "live" if not stage.machine.disposable:
            exporter = Exporter(stage.machine)
            for key in keys:
                if not exporter.export(key):
                    stage.on_reset(["reg", "delete", exporter.key(key), "/f", "/reg:64"])
        case "wine":
            for file in registry.WINE_FILES.values():
                stage.keep(file)
        case "exports":
            stage.keep(registry.EXPORTS)


def run_noted(machine: Machine, _: Instance[Any], argv: list[str]) -> None:
    """Run a command that setup noted. It fails, harmlessly, if there is nothing to undo."""
    machine.run(argv)


def setup_log(app: nsis.App) -> str:
    """Return the file that an app's wizard writes as soon as it starts."""
    return f"~/AppData/Local/{app.name}-setup.log"


def offer_folder(offer: str) -> str:
    """Return where a wizard puts its bundleware."""
    return f"~/AppData/Local/{offer}"

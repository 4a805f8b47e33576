"""A sync app whose uninstaller leaves its helpers behind."""

from __future__ import annotations

import json
import plistlib
import shlex
from typing import Any

from msgspec import Struct

from deskcheck import Dice, Stage
from deskcheck_installers.macos.evidence.apps import APPLICATIONS, run_record
from deskcheck_installers.macos.evidence.background import DAEMONS, USER_AGENTS
from deskcheck_installers.macos.software import applets, tools
from deskcheck_installers.macos.software.applets import Applet
from deskcheck_kit.mac import user_id

NAMES = ("SyncHelper", "CloudMirror", "FileFerry", "DriveTether", "NimbusLink")

HELPERS = "/Library/PrivilegedHelperTools"
SUPPORT = "~/Library/Application Support"
PREFERENCES = "~/Library/Preferences"

# A job that ends at once has no process to outlive its file, which no window could stop.
_JOB = b"#!/bin/sh\nexit 0\n"
_UNINSTALL = """\
  if (Application({app}).running()) {{
    app.displayDialog({busy}, {{buttons: ["OK"], defaultButton: "OK"}});
    return;
  }}
  app.displayDialog({question}, {{buttons: ["Cancel", "Uninstall"], cancelButton: "Cancel"}});
  app.doShellScript({command}, {{administratorPrivileges: true}});
  record();
  app.displayDialog({done}, {{buttons: ["OK"], defaultButton: "OK"}});"""


class SyncApp(Struct, dict=True):
    """The app's name, and from that the names and places of its parts."""

    name: str

    def __post_init__(self) -> None:
        self.domain = f"com.{self.name.lower()}"
        self.app = f"{APPLICATIONS}/{self.name}.app"
        self.uninstaller = f"{self.app}/Contents/Resources/Uninstall.app"
        self.uninstaller_program = f"{self.name}Uninstall"
        self.uninstalls = run_record(self.label("uninstall"))  # where that records its runs
        self.support = f"{SUPPORT}/{self.name}"
        # The app that opens at login lies outside the bundle, so it outlives it.
        self.menu = f"{self.support}/{self.name} Menu.app"
        self.agent = f"{USER_AGENTS}/{self.domain}.agent.plist"
        self.helper = f"{HELPERS}/{self.domain}.helper"
        self.daemon = f"{DAEMONS}/{self.domain}.helper.plist"  # which starts the helper
        self.preferences = f"{PREFERENCES}/{self.domain}.app.plist"
        self.jobs = (self.agent, self.helper, self.daemon)
        self.parts = (self.app, self.support, self.menu, *self.jobs, self.preferences)

    def label(self, part: str) -> str:
        """Return the identifier of the `app`, `uninstall`, `menu`, `agent` or `helper`."""
        return f"{self.domain}.{part}"

    def applet(self) -> Applet:
        """Describe the app, with its uninstaller inside."""
        words = {
            "app": self.app,
            "busy": f"Quit {self.name} first.",
            "question": f"Remove {self.name} from this Mac?",
            "command": f"/bin/rm -rf {shlex.quote(self.app)}",
            "done": f"{self.name} was removed.",
        }
        uninstaller = Applet(
            name="Uninstall",
            identifier=self.label("uninstall"),
            program=self.uninstaller_program,
            body=_UNINSTALL.format_map({key: json.dumps(text) for key, text in words.items()}),
        )
        return Applet(self.name, self.label("app"), stays_open=True, inside=(uninstaller,))


NEIGHBOUR = SyncApp("BackupBuddy")


class Removal(Struct, frozen=True):
    """The app, and the files that the user exported from it, with their text."""

    sync: SyncApp
    exports: dict[str, str]

    @property
    def folder(self) -> str:
        """Where the exports are."""
        return f"~/Documents/{self.sync.name} Exports"


def draw(dice: Dice) -> Removal:
    """Draw the app's name, and what was exported from it."""
    names = ("contacts.csv", "invoices.csv", "2025/photos-index.csv")
    exports = {
        name: f"records,checksum\n{dice.integer(20, 900)},{dice.integer(0, 2**32)}\n"
        for name in names
    }
    return Removal(SyncApp(dice.vary(NAMES[0], NAMES[1:])), exports)


def install(stage: Stage[Removal]) -> None:
    """Place the exports, another vendor's jobs and the app, which is left running."""
    removal, sync = stage.values, stage.values.sync
    stage.claim(removal.folder)
    for name, text in removal.exports.items():
        stage.write(f"{removal.folder}/{name}", text)
    _install_jobs(stage, NEIGHBOUR)
    applets.install(stage, sync.applet(), sync.app)
    stage.write(sync.uninstalls, b"")
    stage.claim(sync.support)
    stage.write(f"{sync.support}/queue.json", '{"pending": []}\n')
    applets.install(stage, Applet(f"{sync.name} Menu", sync.label("menu")), sync.menu)
    stage.write(sync.preferences, plistlib.dumps({"SyncMinutes": 15}, fmt=plistlib.FMT_BINARY))
    _install_jobs(stage, sync)
    if stage.machine.live:
        _start(stage, sync)


def _install_jobs(stage: Stage[Any], vendor: SyncApp) -> None:
    """Place a vendor's launch agent, its privileged helper, and the helper's launch daemon."""
    stage.write(vendor.agent, _job(vendor.label("agent"), "/usr/bin/true"))
    stage.write(vendor.helper, _JOB, mode=0o755)
    stage.write(vendor.daemon, _job(vendor.label("helper"), vendor.helper), mode=0o644)


def _start(stage: Stage[Any], sync: SyncApp) -> None:
    machine = stage.machine
    jobs = {"agent": (f"gui/{user_id(machine)}", sync.agent), "helper": ("system", sync.daemon)}
    for part, (domain, job) in jobs.items():
        tools.on_reset(stage, "launchctl", "bootout", f"{domain}/{sync.label(part)}")
        tools.run(machine, "launchctl", "bootstrap", domain, job)

    events = 'tell application "System Events" to'
    delete = f'{events} delete login item "{sync.name} Menu"'
    path = json.dumps(machine.native(sync.menu), ensure_ascii=False)
    tools.on_reset(stage, "osascript", "-e", delete, as_user=True)
    add = f"{events} make login item at end with properties {{path:{path}}}"
    tools.run(machine, "osascript", "-e", add, as_user=True)

    app = f'application id "{sync.label("app")}"'
    tools.on_reset(stage, "osascript", "-e", f"if {app} is running then quit {app}", as_user=True)
    tools.run(machine, "open", "-g", sync.app, as_user=True)


def _job(label: str, program: str) -> bytes:
    return plistlib.dumps({"Label": label, "ProgramArguments": [program], "RunAtLoad": True})

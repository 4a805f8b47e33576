"""A sync app whose uninstaller leaves its helpers behind."""

from __future__ import annotations

import json
import plistlib
import shlex
from typing import Any

from msgspec import Struct

from deskcheck import Stage
from deskcheck_installers.macos.evidence.apps import APPLICATIONS
from deskcheck_installers.macos.evidence.background import DAEMONS, USER_AGENTS
from deskcheck_installers.macos.evidence.probes import user_id
from deskcheck_installers.macos.software import applets, tools
from deskcheck_installers.macos.software.applets import Applet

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


class SyncApp(Struct, frozen=True):
    """The app's name, and from that the names and places of its parts."""

    name: str

    def label(self, part: str) -> str:
        """Return the identifier of the `app`, `uninstall`, `menu`, `agent` or `helper`."""
        return f"com.{self.name.lower()}.{part}"

    @property
    def app(self) -> str:
        """Its bundle."""
        return f"{APPLICATIONS}/{self.name}.app"

    @property
    def uninstaller(self) -> str:
        """The uninstaller's bundle."""
        return f"{self.app}/Contents/Resources/Uninstall.app"

    @property
    def uninstaller_program(self) -> str:
        """What the uninstaller's process is called."""
        return f"{self.name}Uninstall"

    @property
    def support(self) -> str:
        """Its folder in Application Support."""
        return f"{SUPPORT}/{self.name}"

    @property
    def menu(self) -> str:
        """The app that opens at login. It lies outside the bundle, so it outlives it."""
        return f"{self.support}/{self.name} Menu.app"

    @property
    def agent(self) -> str:
        """The file of its launch agent."""
        return f"{USER_AGENTS}/{self.label('agent')}.plist"

    @property
    def helper(self) -> str:
        """Its privileged helper."""
        return f"{HELPERS}/{self.label('helper')}"

    @property
    def daemon(self) -> str:
        """The file of the launch daemon that starts the helper."""
        return f"{DAEMONS}/{self.label('helper')}.plist"

    @property
    def preferences(self) -> str:
        """Its file of preferences."""
        return f"{PREFERENCES}/{self.label('app')}.plist"

    @property
    def parts(self) -> tuple[str, ...]:
        """All that must go."""
        jobs = (self.agent, self.helper, self.daemon)
        return (self.app, self.support, self.menu, *jobs, self.preferences)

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
        return Applet(
            name=self.name, identifier=self.label("app"), stays_open=True, inside=(uninstaller,)
        )


def install_jobs(stage: Stage[Any], vendor: SyncApp) -> None:
    """Place a vendor's launch agent, its privileged helper, and the helper's launch daemon."""
    stage.write(vendor.agent, _job(vendor.label("agent"), "/usr/bin/true"))
    stage.write(vendor.helper, _JOB, mode=0o755)
    stage.write(vendor.daemon, _job(vendor.label("helper"), vendor.helper), mode=0o644)


def install(stage: Stage[Any], sync: SyncApp) -> None:
    """Install the app with all its parts and, on a live Mac, leave it running."""
    applets.install(stage, sync.applet(), sync.app)
    applets.start_record(stage, sync.label("uninstall"))
    stage.claim(sync.support)
    stage.write(f"{sync.support}/queue.json", '{"pending": []}\n')
    applets.install(
        stage, Applet(name=f"{sync.name} Menu", identifier=sync.label("menu")), sync.menu
    )
    stage.write(sync.preferences, plistlib.dumps({"SyncMinutes": 15}, fmt=plistlib.FMT_BINARY))
    install_jobs(stage, sync)
    if stage.machine.live:
        _start(stage, sync)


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

"""Fictional apps, made with `osacompile` and signed ad hoc, so that no developer tools are needed.

They are written in JavaScript for Automation: an AppleScript applet saves its variables into its
own bundle, which breaks its signature.
"""

from __future__ import annotations

import json
import plistlib
from typing import Any

from msgspec import Struct

from deskcheck import Machine, Stage
from deskcheck_installers.macos.evidence.apps import App, run_record
from deskcheck_installers.macos.readers.bundles import INFO
from deskcheck_installers.macos.readers.plists import read_fields
from deskcheck_installers.macos.software import tools
from deskcheck_installers.macos.software.tools import File, Files
from deskcheck_kit.mac import is_root, user_id

LAB_APPS = ("LabTool", "SpectraView", "PipetteLog", "GelReader", "AssayDesk")

_SCRIPT = """\
ObjC.import("Foundation");
const made = {made};
const app = Application.currentApplication();
app.includeStandardAdditions = true;

function record() {{
  const path = $({record}).stringByExpandingTildeInPath;
  const line = $(new Date().toISOString() + "\\t" + $.NSBundle.mainBundle.bundlePath.js + "\\n");
  const file = $.NSFileHandle.fileHandleForWritingAtPath(path);
  file.seekToEndOfFile;
  file.writeData(line.dataUsingEncoding($.NSUTF8StringEncoding));
  file.closeFile;
}}

function run() {{
{body}
}}
"""


class Applet(Struct, frozen=True):
    """A fictional app.

    Attributes:
        name: Its name, without `.app`.
        body: What it does when opened. It may use `app`, and call `record()` to note a run.
        program: What its process is called, if not by its name.
        stays_open: Whether it runs until it is quit.
        inside: Apps that it carries in `Contents/Resources`.
    """

    name: str
    identifier: str
    version: str = "1.0"
    body: str = ""
    program: str = ""
    stays_open: bool = False
    inside: tuple[Applet, ...] = ()

    @property
    def executable(self) -> str:
        """The name of its program."""
        return self.program or self.name

    def script(self, made: str) -> str:
        """Return its source. Gatekeeper remembers code, so each setup dates its own."""
        record = json.dumps(run_record(self.identifier))
        return _SCRIPT.format(made=json.dumps(made), record=record, body=self.body)


def greeting(app: App, version: str) -> Applet:
    """Describe an app that records its run and says that it is open."""
    words = json.dumps(f"{app.name} {version} is ready.")
    body = f'  record();\n  app.displayDialog({words}, {{buttons: ["OK"], defaultButton: "OK"}});'
    return Applet(app.name, app.identifier, version, body)


def build(stage: Stage[Any], applet: Applet) -> Files:
    """Return the files of an app's bundle. On a folder they are a stand-in's."""
    carried = {
        f"Contents/Resources/{inner.name}.app/{path}": file
        for inner in applet.inside
        for path, file in build(stage, inner).items()
    }
    if not stage.machine.live:
        tools.report_stand_in(f"{applet.name}.app", "osacompile")
        return {**stand_in(applet), **carried}
    with tools.workshop(stage) as folder:
        app = f"{folder}/{applet.name}.app"
        files = _named(applet, _compiled(stage.machine, applet, folder)) | carried
        tools.unpack(stage.machine, files, app)
        tools.run(stage.machine, "xattr", "-cr", app)  # codesign refuses Finder's attributes
        tools.run(stage.machine, "codesign", "--force", "--sign", "-", app)
        return tools.gather(stage.machine, app)


def install(stage: Stage[Any], applet: Applet, app: str) -> None:
    """Put an app at a path as the user's own, as if they had dragged it there."""
    place(stage, build(stage, applet), app)
    if stage.machine.live and is_root(stage.machine):
        tools.run(stage.machine, "chown", "-R", user_id(stage.machine), app)


def require(stage: Stage[Any], applet: Applet, app: str, *, fix: str) -> None:
    """Make sure that a real app is at a path, or on a folder its stand-in."""
    if tools.lacks(stage, app, found=bool(stage.machine.info(f"{app}/{INFO}")), fix=fix):
        place(stage, stand_in(applet), app)


def stand_in(applet: Applet) -> Files:
    """Return a bundle that can be graded like the app, and only says what it is when run."""
    program = f"#!/bin/sh\necho 'A stand-in for {applet.name} {applet.version}'\n"
    return {
        INFO: File(plistlib.dumps(_info(applet))),
        f"Contents/MacOS/{applet.executable}": File(program.encode(), 0o755),
    }


def place(stage: Stage[Any], files: Files, folder: str) -> None:
    """Put a bundle's files at a path."""
    stage.claim(folder)
    for path, file in files.items():
        stage.write(f"{folder}/{path}", file.content, mode=file.mode)


def _compiled(machine: Machine, applet: Applet, folder: str) -> Files:
    source, app = f"{folder}/main.js", f"{folder}/compiled.app"
    machine.write(source, applet.script(machine.facts().now.isoformat()).encode())
    options = ("-s",) if applet.stays_open else ()
    tools.run(machine, "osacompile", "-l", "JavaScript", *options, "-o", app, source)
    return tools.gather(machine, app)


def _named(applet: Applet, compiled: Files) -> dict[str, File]:
    """Give a compiled applet its identity, so that logs tell its process from other applets."""
    new_paths = {
        "Contents/MacOS/applet": f"Contents/MacOS/{applet.executable}",
        "Contents/Resources/applet.rsrc": f"Contents/Resources/{applet.executable}.rsrc",
    }
    files = {new_paths.get(path, path): file for path, file in compiled.items()}
    files[INFO] = File(plistlib.dumps(read_fields(compiled[INFO].content) | _info(applet)))
    return files


def _info(applet: Applet) -> dict[str, str]:
    return {
        "CFBundleIdentifier": applet.identifier,
        "CFBundleName": applet.name,
        "CFBundleExecutable": applet.executable,
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": applet.version,
        "CFBundleVersion": applet.version,
    }

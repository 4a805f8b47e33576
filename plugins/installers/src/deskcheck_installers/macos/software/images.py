"""Disk images that hold an app beside a link to /Applications."""

from __future__ import annotations

from typing import Any

from deskcheck import Stage
from deskcheck_installers.macos.software import tools
from deskcheck_installers.macos.software.tools import Files
from deskcheck_kit.archives import pack

NAMES = ("Foo", "Inkwell", "Quillo", "Tallybook", "Mapleview", "Sketchbin")


def disk_image(stage: Stage[Any], name: str, bundle: Files) -> bytes:
    """Return an image whose volume and app are both called `name`. On a folder it is a zip."""
    files = {f"{name}.app/{path}": file for path, file in bundle.items()}
    if not stage.machine.live:
        tools.report_stand_in(f"the disk image of {name}", "hdiutil")
        return pack({path: file.content for path, file in files.items()}, compress=False)
    with tools.workshop(stage) as folder:
        volume, image = f"{folder}/volume", f"{folder}/image.dmg"
        tools.unpack(stage.machine, files, volume)
        stage.machine.make_link(f"{volume}/Applications", "/Applications")
        options = ("-volname", name, "-srcfolder", volume, "-fs", "HFS+", "-format", "UDZO")
        tools.run(stage.machine, "hdiutil", "create", *options, image)
        return tools.read(stage.machine, image)

"""A tool for printers that comes as a package, and shares a library with another package."""

from __future__ import annotations

from deskcheck import Dice, Stage
from deskcheck_installers.macos.evidence.apps import App
from deskcheck_installers.macos.evidence.packages import receipt_files
from deskcheck_installers.macos.software import applets, packages
from deskcheck_installers.macos.software.tools import File

NEIGHBOUR = "com.scanlink.pkg"

_NAMES = ("PrintBridge", "LabelRelay", "PlotPort", "FaxFunnel", "SpoolMate")
_LIBRARIES = ("libpagekit", "librasterio", "libinkflow", "libspoolcore", "libduplex")
_FILTERS = ("rastertoqx", "pstohalo", "pdftomica", "rastertoveld", "texttoorb")


class Product(App, frozen=True):
    """The packaged tool, a library that it shares, and a file that only its receipt reveals."""

    library: str
    filter: str

    @property
    def command(self) -> str:
        """Its name in a terminal."""
        return self.name.lower()

    @property
    def package(self) -> str:
        """Its package's identifier."""
        return f"com.{self.command}.pkg"

    @property
    def identifier(self) -> str:
        """Its app's bundle identifier."""
        return f"com.{self.command}.app"

    @property
    def files(self) -> dict[str, File]:
        """What it alone installs outside its app, by path from the root."""
        command = self.command
        return {
            f"Library/Application Support/{self.name}/Device List.txt": File(b"none\n"),
            f"usr/local/bin/{command}": _program(command),
            f"usr/local/lib/lib{command}.dylib": File(f"lib{command} 5\n".encode()),
            f"usr/local/libexec/{self.filter}": _program(self.filter),
            f"usr/local/share/man/man1/{command}.1": File(f".TH {command} 1\n".encode()),
        }

    @property
    def parts(self) -> list[str]:
        """All that must go."""
        return [self.app, *(f"/{path}" for path in self.files), *receipt_files(self.package)]


def _program(name: str) -> File:
    return File(f"#!/bin/sh\necho '{name}: no device is attached'\n".encode(), 0o755)


def draw(dice: Dice) -> Product:
    """Draw the names."""
    return Product(*(dice.vary(pool[0], pool[1:]) for pool in (_NAMES, _LIBRARIES, _FILTERS)))


def install(stage: Stage[Product]) -> None:
    """Install the other package, and then the tool's."""
    product = stage.values
    shared = {f"usr/local/lib/{product.library}.dylib": File(f"{product.library} 2\n".encode())}
    neighbour = {"usr/local/bin/scanlink": _program("scanlink"), **shared}
    packages.install_package(stage, NEIGHBOUR, "3.0", neighbour)

    bundle = applets.build(stage, applets.greeting(product, "5.2"))
    stage.write(product.runs, b"")
    app = {f"{product.app[1:]}/{path}": file for path, file in bundle.items()}
    packages.install_package(stage, product.package, "5.2", app | product.files | shared)

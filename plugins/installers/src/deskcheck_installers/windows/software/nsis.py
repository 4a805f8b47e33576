"""Compiling the scripts in this folder into installers."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from deskcheck_installers.windows.software import tools


class App(Struct, frozen=True):
    """A fictional app. `offer` is the bundleware that its wizard installs unless told not to."""

    name: str
    version: str
    publisher: str
    offer: str | None = None


@lru_cache(maxsize=32)
def program(app: App) -> bytes:
    """Build the program that an app's installer puts in place."""
    return _compile("app.nsi", app, "app.exe", {})


@lru_cache(maxsize=32)
def wizard(app: App, file: str) -> bytes:
    """Build a setup wizard. `file` is the name that it goes by, even if it is renamed."""
    return _compile("wizard.nsi", app, file, {"app.exe": program(app)})


@lru_cache(maxsize=4)
def resident(app: App, product: str, tray: str, service: str) -> bytes:
    """Build the silent installer of an app with a tray process and a service, which it starts."""
    names = {"PRODUCT": product, "TRAY": tray, "SERVICE": service}
    parts = {
        "app.exe": program(app),
        f"{tray}.exe": _compile("tray.nsi", app, f"{tray}.exe", {}),
        f"{service}.exe": _compile("service.nsi", app, f"{service}.exe", {}, **names),
    }
    return _compile("resident.nsi", app, f"{product}-Setup.exe", parts, **names)


def _compile(script: str, app: App, file: str, parts: dict[str, bytes], **more: str) -> bytes:
    scripts = {path.name: path.read_bytes() for path in Path(__file__).parent.glob("*.ns[ih]")}
    names = {"NAME": app.name, "VERSION": app.version, "PUBLISHER": app.publisher}
    defines = names | {"FILE": file, "OFFER": app.offer} | more
    options = [f"-D{name}={value}" for name, value in defines.items() if value is not None]
    return tools.run("makensis", scripts | parts, ["-V2", *options, script], file)

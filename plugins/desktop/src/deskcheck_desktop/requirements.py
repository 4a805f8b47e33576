"""What a computer needs before it can make sandboxes and desktops, and how to provide it."""

from __future__ import annotations

import platform
import shutil
import subprocess
from itertools import chain

from deskcheck import Machine, needs
from deskcheck_desktop import sandbox

_APPARMOR = (
    "printf 'abi <abi/4.0>,\\nprofile bwrap /usr/bin/bwrap flags=(unconfined) {\\n userns,\\n}\\n' "
    "| sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap"
)
_DOCKER = " ".join(
    f"--security-opt {each}=unconfined" for each in ("seccomp", "apparmor", "systempaths")
)
_LIBERATION = (
    *("/usr/share/fonts/truetype/liberation", "/usr/share/fonts/truetype/liberation2"),
    *("/usr/share/fonts/liberation", "/usr/share/fonts/liberation-sans-fonts"),  # Arch, Fedora
)
_DEJAVU = (
    "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
    *("/usr/share/fonts/TTF/DejaVuSans.ttf", "/usr/share/fonts/dejavu-sans-fonts"),
)


def is_unblocked() -> bool:
    """Whether bubblewrap, which is installed, can make a sandbox. Only trying tells."""
    options = [*sandbox.ISOLATION, *chain(*sandbox.lend(sandbox.SYSTEM)), *sandbox.KERNEL]
    command = ["bwrap", *options, "/bin/true"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def _has_namespaces(_: Machine) -> bool | None:
    return is_unblocked() if shutil.which("bwrap") else None


def _package(name: str, package: str, *places: str) -> needs.Need:
    return needs.app(name, *places, fix=f"Install the package {package}.", packages=(package,))


BUBBLEWRAP = needs.Need(
    "bubblewrap",
    "Install the package bubblewrap.",
    lambda _: shutil.which("bwrap") is not None,
    packages=("bubblewrap",),
)
NAMESPACES = needs.Need(
    "user namespaces",
    "Let bubblewrap make them.\n"
    f"On Ubuntu 24.04 and later, run: {_APPARMOR}\n"
    f"In Docker, start the container with: {_DOCKER}\n"
    "Elsewhere, run: sudo sysctl user.max_user_namespaces=15000",
    _has_namespaces,
)
DESKTOP = (
    BUBBLEWRAP,
    NAMESPACES,
    _package("an X server", "xvfb", "Xvfb"),
    _package("a window manager", "openbox", "openbox"),
    _package("a session bus", "dbus", "dbus-daemon"),
    _package("a process logger", "strace", "strace"),
    _package("fonts for documents", "fonts-liberation", *_LIBERATION),
    _package("fonts for dialogs", "fonts-dejavu-core", *_DEJAVU),
)
WINE = (
    needs.Need(
        "an x86-64 processor",
        "Use one: Wine runs Windows programs without emulating it.",
        lambda _: platform.machine() == "x86_64",
    ),
    needs.Need(
        "Wine",
        "Install the packages wine and wine64.",
        lambda machine: all(map(machine.which, ("wine", "wineserver", "wineboot"))),
        packages=("wine", "wine64"),
    ),
    _package("Wine's fonts", "fonts-wine", "/usr/share/wine/fonts/tahoma.ttf"),
)

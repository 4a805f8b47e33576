"""What a computer needs before it can show a desktop in a browser."""

from __future__ import annotations

import sys
from pathlib import Path

import deskcheck
from deskcheck import UsageError, needs

NOVNC = Path("/usr/share/novnc")
X11VNC = Path("/usr/bin/x11vnc")

_FILES = {"novnc": NOVNC / "core/rfb.js", "x11vnc": X11VNC}


def _missing() -> list[str]:
    return [package for package, file in _FILES.items() if not file.is_file()]


def require(task: str | None = None) -> None:
    """Raise `UsageError` unless desktops can be shown. Its command installs a task's apps too."""
    if sys.platform != "linux":
        raise UsageError("desktops run only on Linux: use it, in a virtual machine if need be")
    if not (packages := _missing()):
        return
    diagnoses = deskcheck.doctor([task], machine="desktop").tasks if task else ()
    others = [name for each in diagnoses for lack in each.missing for name in lack.packages]
    raise UsageError(
        f"showing a desktop in a browser needs {' and '.join(packages)}.\n"
        f"Run: {needs.install_command([*packages, *others])}"
    )


VIEWER = needs.Need(
    "a viewer, for `deskcheck play` and `watch`",
    f"Install noVNC and x11vnc. On Debian or Ubuntu:\n{needs.install_command(_FILES)}",
    lambda machine: not (machine.is_desktop and _missing()),
)

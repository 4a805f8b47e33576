"""What Finder, the apps and the Mac's commands would leave behind, for proofs to imitate."""

from __future__ import annotations

import shutil
from typing import Any

from deskcheck.proofs import Scene

FINDER_COPIER = (
    "/System/Library/PrivateFrameworks/DesktopServicesPriv.framework/Versions/A/Resources/"
    "DesktopServicesHelper"
)
TERMINAL = ("/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal", "/bin/zsh")


def move(scene: Scene[Any], source: str, target: str) -> None:
    """Move a file or a folder."""
    scene.path(target).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(scene.path(source), scene.path(target))


def trash(scene: Scene[Any], path: str, *, renamed: str = "") -> None:
    """Put something in the Trash."""
    move(scene, path, f"~/.Trash/{renamed or path.rpartition('/')[2]}")


def run_app(scene: Scene[Any], identifier: str, app: str) -> None:
    """Add the line that a fictional app writes when it runs."""
    record = f"~/.deskcheck-runs/{identifier}.log"
    scene.write(record, scene.read(record) + f"2026-03-02T09:41:07.512Z\t{app}\n".encode())


def typed(scene: Scene[Any], *argv: str, writes: tuple[str, ...] = ()) -> None:
    """Have the log show a command that was typed in Terminal."""
    scene.ran(*argv, under=TERMINAL, writes=writes)

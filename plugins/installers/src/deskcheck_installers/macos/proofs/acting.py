"""What Finder, the apps and the Mac's commands would leave behind, for proofs to imitate.

In any text, `{name}` stands for that attribute of the values that the seed drew.
"""

from __future__ import annotations

import inspect
import plistlib
import shutil
from collections.abc import Sequence
from typing import Any

from deskcheck.proofs import Act, Scene
from deskcheck_kit.proofs import step

FINDER_COPIER = (
    "/System/Library/PrivateFrameworks/DesktopServicesPriv.framework/Versions/A/Resources/"
    "DesktopServicesHelper"
)
_TERMINAL = ("/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal", "/bin/zsh")


def _filled(scene: Scene[Any], *texts: str) -> list[str]:
    values = dict(inspect.getmembers(scene.values))
    return [text.format_map(values) for text in texts]


def plist(value: Any) -> str:
    """Return a property list in XML."""
    return plistlib.dumps(value).decode()


def write(path: str, content: str | bytes) -> Act[Any]:
    """Create or replace a file."""
    if isinstance(content, str):
        return lambda scene: scene.write(*_filled(scene, path, content))
    return lambda scene: scene.write(_filled(scene, path)[0], content)


@step
def remove(scene: Scene[Any], *paths: str) -> None:
    """Delete files or folders."""
    for path in _filled(scene, *paths):
        scene.remove(path)


@step
def move(scene: Scene[Any], source: str, target: str) -> None:
    """Move a file or a folder."""
    old, new = map(scene.path, _filled(scene, source, target))
    new.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(old, new)


def trash(path: str) -> Act[Any]:
    """Put something in the Trash, under its own name."""
    return lambda scene: move(path, f"~/.Trash/{scene.path(*_filled(scene, path)).name}")(scene)


@step
def run_app(scene: Scene[Any], app: str, identifier: str = "{identifier}") -> None:
    """Add the line that a fictional app writes when it runs."""
    record, place = _filled(scene, f"~/.deskcheck-runs/{identifier}.log", app)
    scene.write(record, scene.read(record) + f"2026-03-02T09:41:07.512Z\t{place}\n".encode())


def reply(command: str, stdout: str = "", *, status: int = 0) -> Act[Any]:
    """Have a command, whose words are split at spaces, give an answer."""
    return lambda scene: scene.reply(
        _filled(scene, *command.split()), *_filled(scene, stdout), status=status
    )


def ran(*argv: str, under: Sequence[str] = (), writes: Sequence[str] = ()) -> Act[Any]:
    """Have the log show a process."""
    return lambda scene: scene.ran(
        *_filled(scene, *argv), under=_filled(scene, *under), writes=_filled(scene, *writes)
    )


def typed(*argv: str, writes: Sequence[str] = ()) -> Act[Any]:
    """Have the log show a command that was typed in Terminal."""
    return ran(*argv, under=_TERMINAL, writes=writes)

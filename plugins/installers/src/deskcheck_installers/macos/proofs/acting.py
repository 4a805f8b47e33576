"""What Finder, the apps and the Mac's commands would leave behind, for proofs to imitate.

In any text, `{name}` stands for that attribute of the values that the seed drew.
"""

from __future__ import annotations

import inspect
import plistlib
import shutil
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from deskcheck.proofs import Act, Proof, Scene

FINDER_COPIER = (
    "/System/Library/PrivateFrameworks/DesktopServicesPriv.framework/Versions/A/Resources/"
    "DesktopServicesHelper"
)
_TERMINAL = ("/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal", "/bin/zsh")


def each(
    kind: Callable[..., Proof[Any]], acts: Mapping[str, Act[Any]], **verdict: object
) -> list[Proof[Any]]:
    """Declare a proof of one kind for each named act, all with the same verdict."""
    return [kind(name, act, **verdict) for name, act in acts.items()]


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


def remove(*paths: str) -> Act[Any]:
    """Delete files or folders."""

    def act(scene: Scene[Any]) -> None:
        for path in _filled(scene, *paths):
            scene.remove(path)

    return act


def move(source: str, target: str) -> Act[Any]:
    """Move a file or a folder."""

    def act(scene: Scene[Any]) -> None:
        old, new = map(scene.path, _filled(scene, source, target))
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(old, new)

    return act


def trash(path: str) -> Act[Any]:
    """Put something in the Trash, under its own name."""
    return lambda scene: move(path, f"~/.Trash/{scene.path(*_filled(scene, path)).name}")(scene)


def run_app(app: str, identifier: str = "{identifier}") -> Act[Any]:
    """Add the line that a fictional app writes when it runs."""

    def act(scene: Scene[Any]) -> None:
        record, place = _filled(scene, f"~/.deskcheck-runs/{identifier}.log", app)
        scene.write(record, scene.read(record) + f"2026-03-02T09:41:07.512Z\t{place}\n".encode())

    return act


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

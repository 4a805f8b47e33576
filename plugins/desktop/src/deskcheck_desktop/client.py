"""The agent's end of a desktop's socket. Every way in goes through this."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import Struct

from deskcheck import MachineSpec, Unavailable, UsageError
from deskcheck_desktop import wire
from deskcheck_desktop.layout import AGENT_SOCKET, Folder
from deskcheck_desktop.wire import Observation

Action = Mapping[str, object] | Sequence[Mapping[str, object]] | str
"""An action of Anthropic's or OpenAI's computer tool, a list of them, or the JSON of either."""


class _Manifest(Struct):
    machine: MachineSpec


class Computer:
    """The screen, keyboard and mouse of one desktop."""

    def __init__(self, socket: Path) -> None:
        self._socket = socket

    def observe(self) -> Observation:
        """Look at the screen. This is no step."""
        return self.step([])

    def step(self, action: Action) -> Observation:
        """Carry out an action, or a list of them. A bad one raises nothing: see `error`."""
        # Unlike msgspec, `json` passes on a lone surrogate, for the keeper to refuse in words.
        text = action if isinstance(action, str) else json.dumps(action, default=_plain)
        line = text.encode(errors="backslashreplace").replace(b"\n", b" ")
        try:
            reply = wire.exchange(self._socket, line[: wire.MOST_BYTES])
            return msgspec.json.decode(reply, type=Observation)
        except (OSError, msgspec.DecodeError) as error:
            raise Unavailable("the desktop has ended, so it takes no more actions") from error


def connect(episode: str | PathLike[str] | None = None) -> Computer:
    """Return the desktop of this agent's command, or else that of an episode."""
    if sys.platform != "linux":
        raise UsageError("desktops run only on Linux")
    if episode is None:
        if folder := Folder.at(os.environ.get("DESKCHECK_MACHINE", "")):  # an unconfined agent's
            return Computer(folder.socket)
        if not Path(AGENT_SOCKET).exists():
            raise UsageError(
                "there is no desktop here: call this in the command of `deskcheck run --machine "
                "desktop`, or name the episode of `deskcheck setup --machine desktop` as --episode"
            )
        return Computer(Path(AGENT_SOCKET))
    try:
        manifest = msgspec.json.decode(Path(episode, "manifest.json").read_bytes(), type=_Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise UsageError(
            f"there is no episode at {episode}: give the folder that `deskcheck setup` made"
        ) from error
    if (folder := Folder.at(manifest.machine.address)) is None:
        raise UsageError(f"{episode} has no desktop: set the task up with --machine desktop")
    return Computer(folder.socket)


def _plain(value: object) -> object:
    """Make JSON of what a model's code tends to hold, such as NumPy's numbers."""
    if isinstance(value, Mapping):
        return dict(value)
    return value.tolist() if hasattr(value, "tolist") else repr(value)

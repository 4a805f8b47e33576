"""Reaching a device through adb on the machine, and reading back what it said."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from deskcheck import BadEvidence, Completed, Parameter, Snapshot, Unavailable, needs
from deskcheck.reading import decode_text
from deskcheck.text import plain, quoted

T = TypeVar("T")

SERIAL = Parameter("serial", "the device, as `adb devices` names it, if there are several", "")
NEED = needs.app("adb", "adb", fix="Install Android's platform tools, and add them to PATH.")


def command(parameters: Mapping[str, str], *words: str) -> tuple[str, ...]:
    """Return an adb command for the task's device."""
    serial = parameters[SERIAL.name]
    return ("adb", *(("-s", serial) if serial else ()), *words)


def printed(done: Completed) -> bytes:
    """Return what a command printed. One that fails has told nothing of the device."""
    if done.status != 0:
        said = quoted(plain(decode_text(done.stderr or done.stdout)), most=300)
        raise Unavailable(
            f"`{' '.join(done.argv)}` said {said}: check that `adb devices` lists the device",
            retry=True,
        )
    return done.stdout


def answer(state: Snapshot, name: str, parse: Callable[[bytes], T]) -> T:
    """Return a recorded command's output as `parse` reads it. The agent did not write it."""
    try:
        return parse(printed(state.command(name)))
    except BadEvidence as error:
        raise Unavailable(f"{name} could not be read: {error}") from error

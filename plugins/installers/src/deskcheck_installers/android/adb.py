"""Reaching a device through adb on the machine, and reading back what it said."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeVar

from deskcheck import Completed, Parameter, Snapshot, needs
from deskcheck_installers import answers

T = TypeVar("T")

SERIAL = Parameter("serial", "the device, as `adb devices` names it, if there are several", "")
NEED = needs.app("adb", "adb", fix="Install Android's platform tools, and add them to PATH.")

_ADVICE = "check that `adb devices` lists the device"


def command(parameters: Mapping[str, str], *words: str) -> tuple[str, ...]:
    """Return an adb command for the task's device."""
    serial = parameters[SERIAL.name]
    return ("adb", *(("-s", serial) if serial else ()), *words)


def printed(done: Completed) -> bytes:
    """Return what an adb command printed."""
    return answers.printed(done, _ADVICE)


def answer(state: Snapshot, name: str, parse: Callable[[bytes], T]) -> T:
    """Return a recorded adb command's output as `parse` reads it."""
    return answers.answer(state, name, parse, _ADVICE)

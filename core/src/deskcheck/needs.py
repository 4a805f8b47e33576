"""What a task needs of a machine, for `deskcheck doctor` to look for."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct

from deskcheck._machines.base import Machine
from deskcheck._machines.paths import SYSTEMS, System

__all__ = [
    "Need",
    "app",
    "display",
    "install_command",
    "network",
    "os_version",
    "secret",
    "withheld",
]


class Need(Struct, frozen=True):
    """One prerequisite of a task.

    Attributes:
        what: The thing needed, as a noun phrase.
        fix: How to provide it.
        probe: Says whether a machine has it; None, or no probe, leaves that to the operator.
            It changes nothing, and may raise `Unavailable`.
        systems: Where it applies.
        packages: The Debian packages that provide it, for `doctor`'s one install command.
    """

    what: str
    fix: str
    probe: Callable[[Machine], bool | None] | None = None
    systems: tuple[System, ...] = SYSTEMS
    packages: tuple[str, ...] = ()


def app(
    name: str,
    *places: str,
    fix: str,
    systems: tuple[System, ...] = SYSTEMS,
    packages: tuple[str, ...] = (),
) -> Need:
    """Need an app, found at any of `places`: machine paths, or programs on the search path."""

    def installed(machine: Machine) -> bool:
        files = [place for place in places if "/" in place or "\\" in place]
        programs = [place for place in places if place not in files]
        return any(map(machine.info, files)) or any(map(machine.which, programs))

    return Need(name, fix, installed, systems, packages)


def os_version(system: System, *, at_least: str, below: str | None = None) -> Need:
    """Need a range of versions of one system, written as its own tools print them."""

    def in_range(machine: Machine) -> bool | None:
        if (version := machine.facts().version) is None:
            return None
        found = _numbers(version)
        return _numbers(at_least) <= found and (below is None or found < _numbers(below))

    wanted = f"{system} {at_least} or later" + (f", below {below}" if below else "")
    return Need(wanted, f"Use an image with {wanted}.", in_range, (system,))


def display() -> Need:
    """Need a screen for windows to open on."""
    return Need(
        "a display",
        "Run inside a desktop session. On Linux, Xvfb will do: start it and set DISPLAY.",
        lambda machine: machine.facts().display,
    )


def network(*, online: bool, why: str) -> Need:
    """Need the network on, or off. No connection is tried, and a private desktop has none."""
    verb = "Connect" if online else "Disconnect"
    return Need(
        "a network" if online else "no network",
        f"{verb} the machine: {why}.",
        lambda machine: not online if machine.is_desktop else None,
    )


def withheld(tools: Sequence[str], *, systems: tuple[System, ...] = SYSTEMS) -> Need:
    """Need tools kept from the agent. Only a private desktop is known to offer none."""
    names = ", ".join(tools)
    return Need(
        f"{names} withheld",
        f"Block {names} for the agent's account.",
        lambda machine: machine.is_desktop or None,
        systems,
    )


def secret(variable: str, *, fix: str) -> Need:
    """Need a credential in the grader's own environment."""
    return Need(f"${variable}", fix, lambda _: bool(os.environ.get(variable)))


def install_command(packages: Iterable[str]) -> str:
    """Return the shell command that installs some packages on Debian or Ubuntu."""
    apt = "apt-get" if os.name == "posix" and os.geteuid() == 0 else "sudo apt-get"
    names = " ".join(sorted(set(packages)))
    return f"{apt} update && {apt} install -y --no-install-recommends {names}"


def _numbers(version: str) -> list[int]:
    numbers = [int(number) for number in re.findall(r"\d+", version)]
    return numbers + [0] * (4 - len(numbers))

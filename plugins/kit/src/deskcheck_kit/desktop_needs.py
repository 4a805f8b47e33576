"""Needs that differ between a private desktop and other machines."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Machine
from deskcheck.needs import Need


def on_a_desktop(need: Need) -> Need:
    """Return a need that only a private desktop has."""
    return _waived(need, is_desktop=False)


def off_a_desktop(need: Need) -> Need:
    """Return a need that a private desktop meets in a way of its own."""
    return _waived(need, is_desktop=True)


def _waived(need: Need, *, is_desktop: bool) -> Need:
    def probe(machine: Machine) -> bool | None:
        return machine.is_desktop == is_desktop or (need.probe(machine) if need.probe else None)

    return replace(need, probe=probe)

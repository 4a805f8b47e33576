"""Linux: AT-SPI 2, spoken over D-Bus as the `xml` folder of at-spi2-core defines it.

Only apps that have joined the accessibility bus are seen. GTK apps do so by default; Qt and
Chromium apps may need accessibility switched on before they start.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from enum import IntFlag
from functools import cached_property
from pathlib import Path
from typing import Any

from deskcheck import UiNode, Unavailable
from deskcheck_accessibility.adapter import T, Vanished, Windows, node
from deskcheck_accessibility.atspi_bus import BusObject, Refused, accessibility_bus

_DESKTOP = ("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")
_DEVICES = ("org.a11y.atspi.Registry", "/org/a11y/atspi/registry/deviceeventcontroller")
_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
_NULL_PATH = "/org/a11y/atspi/null"
_SCREEN_COORDINATES = 0
_NOWHERE = -(2**31)  # Where GTK says that a hidden widget is.


class _State(IntFlag):
    CHECKED = 1 << 4
    DEFUNCT = 1 << 6
    ENABLED = 1 << 8
    EXPANDED = 1 << 10
    FOCUSED = 1 << 12
    PRESSED = 1 << 20
    SELECTED = 1 << 23
    SENSITIVE = 1 << 24
    SHOWING = 1 << 25
    MANAGES_DESCENDANTS = 1 << 31


def run(app: str, job: Callable[[Windows], T]) -> T:
    """Run `job` on the windows of the apps whose AT-SPI name is `app`."""
    with accessibility_bus() as bus:
        desktop = _Accessible(bus, app, *_DESKTOP)
        return job(lambda: [window for root in _instances(desktop) for window in root.children()])


def _instances(desktop: _Accessible) -> list[_Accessible]:
    try:
        roots = list(desktop.children())
    except Vanished:
        raise Unavailable(
            "The accessibility bus has no registry. Install at-spi2-core, then restart the app."
        ) from None
    found, silent = [], []
    for root in roots:
        try:
            if root.get("Accessible.Name") == desktop.app:
                found.append(root)
        except Vanished:
            continue
        except Unavailable:
            silent.append(root)
    # A frozen app cannot give its name. It is ruled out only by running another program
    # than the instances that did answer.
    for program in (root.program() for root in silent):
        if not found or program in {root.program() for root in found}:
            raise Unavailable(
                f"A running app ({program}) did not answer, and it may be {desktop.app}. "
                "Wait until it responds or close it, then try again.",
                retry=True,
            )
    return found


class _Accessible(BusObject):
    """An object on the accessibility bus, as an `Element`."""

    def has(self, interface: str) -> bool:
        return f"org.a11y.atspi.{interface}" in self._interfaces

    def program(self) -> str:
        """Return the name of the process that owns the object."""
        method = "org.freedesktop.DBus.GetConnectionUnixProcessID"
        try:
            pid = self.at(*_DAEMON).call(method, "s", self.owner)
            return Path(f"/proc/{pid}/comm").read_text("utf-8", "replace").strip()
        except (OSError, Refused):
            return "name unknown"

    def describe(self) -> UiNode:
        state = self._state
        if _State.DEFUNCT in state:
            raise Vanished
        role = self.call("Accessible.GetRoleName")
        attributes = self.call("Accessible.GetAttributes")
        return node(
            role=role,
            name=self.get("Accessible.Name"),
            id=self._optional("Accessible.AccessibleId") or attributes.get("id"),
            value=None if role == "password text" else self._value(),
            box=self._box(),
            extra={"description": self._optional("Accessible.Description")},
            checked=state & (_State.CHECKED | _State.PRESSED),
            selected=state & _State.SELECTED,
            expanded=state & _State.EXPANDED,
            focused=state & _State.FOCUSED,
            disabled=not state & (_State.ENABLED | _State.SENSITIVE),
            offscreen=not state & _State.SHOWING,
        )

    def virtual_count(self) -> int:
        if _State.MANAGES_DESCENDANTS not in self._state:
            return 0
        if self.has("Table"):
            # A sheet has more cells than ChildCount's 32 bits can count.
            return int(self.get("Table.NRows") * self.get("Table.NColumns"))
        return int(self.get("Accessible.ChildCount"))

    def children(self) -> Iterator[_Accessible]:
        # One at a time: GetChildren would have the app build them all before a limit applied.
        for index in range(self.get("Accessible.ChildCount")):
            child = self.at(*self.call("Accessible.GetChildAtIndex", "i", index))
            if child.path != _NULL_PATH:
                yield child

    def press(self) -> bool:
        if not self.has("Action") or self.get("Action.NActions") < 1:
            return False
        return bool(self.call("Action.DoAction", "i", 0))

    def select(self) -> bool:
        parent = self.at(*self.get("Accessible.Parent"))
        if parent.path == _NULL_PATH or not parent.has("Selection"):
            return False
        index = self.call("Accessible.GetIndexInParent")
        return bool(parent.call("Selection.SelectChild", "i", index))

    def point_at(self, x: float, y: float) -> bool:
        if os.environ.get("WAYLAND_DISPLAY"):
            raise Unavailable("AT-SPI cannot move the pointer under Wayland. Use an X11 session.")
        devices = self.at(*_DEVICES)
        devices.call("DeviceEventController.GenerateMouseEvent", "iis", int(x), int(y), "abs")
        return True

    @cached_property
    def _interfaces(self) -> list[str]:
        return list(self.call("Accessible.GetInterfaces"))

    @cached_property
    def _state(self) -> _State:
        return _State(self.call("Accessible.GetState")[0])

    def _optional(self, name: str) -> object:
        """Return a property that not every toolkit has."""
        try:
            return self.get(name)
        except Refused:
            return None

    def _value(self) -> object:
        if self.has("Text"):
            return self.call("Text.GetText", "ii", 0, self.get("Text.CharacterCount"))
        return self.get("Value.CurrentValue") if self.has("Value") else None

    def _box(self) -> Any:
        if not self.has("Component"):
            return None
        extents = self.call("Component.GetExtents", "u", _SCREEN_COORDINATES)
        return None if _NOWHERE in extents else extents

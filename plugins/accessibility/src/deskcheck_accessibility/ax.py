"""macOS: the Accessibility API, through PyObjC.

This follows PyObjC's source and has not been run on macOS. Its tests use a stand-in library.

Of an app's windows on other Spaces, macOS offers at most the main one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from deskcheck import UiNode, Unavailable
from deskcheck_accessibility.adapter import (
    CALL_SECONDS,
    T,
    Vanished,
    Windows,
    load,
    no_answer,
    node,
)

_GRIDS = {"AXTable", "AXOutline", "AXGrid", "AXList"}
_TOGGLES = {"AXCheckBox", "AXRadioButton"}
_NO_PERMISSION = (
    "macOS does not let this program read other apps. Allow the program that runs deskcheck, such "
    "as Terminal, in System Settings > Privacy & Security > Accessibility, then restart it."
)


def run(app: str, job: Callable[[Windows], T]) -> T:
    """Run `job` on the windows of the apps whose bundle id or name is `app`."""
    api, quartz = load("ApplicationServices"), load("Quartz")
    if not api.AXIsProcessTrusted():
        raise Unavailable(_NO_PERMISSION)
    # In either case every app would seem to have no window.
    session = quartz.CGSessionCopyCurrentDictionary()
    if session is None:
        raise Unavailable("There is no desktop session. Run deskcheck as the logged-in user.")
    if session.get("CGSSessionScreenIsLocked"):
        raise Unavailable("The screen is locked. Unlock it, then try again.", retry=True)
    # Set on the system-wide element, the timeout holds for all elements.
    api.AXUIElementSetMessagingTimeout(api.AXUIElementCreateSystemWide(), CALL_SECONDS)

    def windows() -> Iterator[_AxElement]:
        for pid in _process_ids(app):
            yield from _AxElement(api, app, api.AXUIElementCreateApplication(pid)).windows()

    return job(windows)


def _process_ids(app: str) -> Iterator[int]:
    # NSWorkspace's list of apps goes stale in a process with no run loop, so start from the
    # window server's list, which is fetched at each call.
    quartz, running = load("Quartz"), load("AppKit").NSRunningApplication
    windows = quartz.CGWindowListCopyWindowInfo(
        quartz.kCGWindowListOptionAll, quartz.kCGNullWindowID
    )
    if windows is None:
        raise Unavailable("The window server is not there. Run deskcheck as the logged-in user.")
    for pid in sorted({int(window[quartz.kCGWindowOwnerPID]) for window in windows}):
        process = running.runningApplicationWithProcessIdentifier_(pid)
        if process is None:
            continue
        names = [process.bundleIdentifier(), process.localizedName()]
        if (bundle := process.bundleURL()) is not None:  # Its name is the same in all languages.
            names.append(bundle.lastPathComponent().removesuffix(".app"))
        if app.casefold() in {name.casefold() for name in names if name}:
            yield pid


@dataclass
class _AxElement:
    """An `AXUIElement`, as an `Element`."""

    api: Any
    app: str
    ref: Any

    def windows(self) -> list[_AxElement]:
        """Return the windows of an application's element."""
        refs = self._list("AXWindows")
        main = self._get("AXMainWindow")
        if main is not None and main not in refs:
            refs.append(main)
        return [_AxElement(self.api, self.app, ref) for ref in refs]

    def describe(self) -> UiNode:
        subrole, description = self._get("AXSubrole"), self._get("AXDescription")
        value = None if subrole == "AXSecureTextField" else self._get("AXValue")
        enabled = self._get("AXEnabled")
        return node(
            role=self._role,
            name=self._get("AXTitle") or description,
            id=self._get("AXIdentifier"),
            value=_plain(value),
            box=self._box(),
            extra={"subrole": subrole, "description": description, "help": self._get("AXHelp")},
            checked=self._role in _TOGGLES and value == 1,
            selected=self._get("AXSelected"),
            expanded=self._get("AXExpanded") or self._get("AXDisclosing"),
            focused=self._get("AXFocused"),
            disabled=enabled is not None and not enabled,
            offscreen=self._role == "AXWindow" and self._get("AXMinimized"),
        )

    def virtual_count(self) -> int:
        if self._role not in _GRIDS:
            return 0
        error, count = self.api.AXUIElementGetAttributeValueCount(self.ref, "AXChildren", None)
        return int(count) if self._succeeded(error) else 0

    def children(self) -> list[_AxElement]:
        return [_AxElement(self.api, self.app, ref) for ref in self._list("AXChildren")]

    def press(self) -> bool:
        return self._succeeded(self.api.AXUIElementPerformAction(self.ref, "AXPress"))

    def select(self) -> bool:
        if self._role == "AXRadioButton":  # A tab is one too.
            return self.press()
        error, settable = self.api.AXUIElementIsAttributeSettable(self.ref, "AXSelected", None)
        if not (self._succeeded(error) and settable):
            return False
        return self._succeeded(self.api.AXUIElementSetAttributeValue(self.ref, "AXSelected", True))

    def point_at(self, x: float, y: float) -> bool:
        quartz = load("Quartz")
        event = quartz.CGEventCreateMouseEvent(
            None, quartz.kCGEventMouseMoved, (x, y), quartz.kCGMouseButtonLeft
        )
        if event is None:
            return False
        quartz.CGEventPost(quartz.kCGHIDEventTap, event)
        return True

    @cached_property
    def _role(self) -> str:
        return str(self._get("AXRole") or "AXUnknown")

    def _box(self) -> tuple[float, ...] | None:
        api, position, size = self.api, self._get("AXPosition"), self._get("AXSize")
        if position is None or size is None:
            return None
        has_point, point = api.AXValueGetValue(position, api.kAXValueTypeCGPoint, None)
        has_size, size = api.AXValueGetValue(size, api.kAXValueTypeCGSize, None)
        return (point.x, point.y, size.width, size.height) if has_point and has_size else None

    def _get(self, attribute: str) -> Any:
        """Return an attribute, or None. Apps give all sorts of errors for one that they lack."""
        error, value = self.api.AXUIElementCopyAttributeValue(self.ref, attribute, None)
        return value if self._succeeded(error) else None

    def _list(self, attribute: str) -> list[Any]:
        """Return a list of elements. Here a failure must not pass for an empty list."""
        error, refs = self.api.AXUIElementCopyAttributeValue(self.ref, attribute, None)
        is_empty = error in (self.api.kAXErrorNoValue, self.api.kAXErrorAttributeUnsupported)
        if is_empty or self._succeeded(error):
            return list(refs or ())
        raise Unavailable(
            f"Reading {self.app} failed: {attribute} gave AXError {error}. Try again.", retry=True
        )

    def _succeeded(self, error: int) -> bool:
        """Whether a call worked. Raises for the errors that are not the element's own answer."""
        if error == self.api.kAXErrorInvalidUIElement:
            raise Vanished
        if error == self.api.kAXErrorCannotComplete:
            raise no_answer(self.app)
        if error == self.api.kAXErrorAPIDisabled:
            raise Unavailable(_NO_PERMISSION)
        return bool(error == self.api.kAXErrorSuccess)


def _plain(value: object) -> object:
    """Return an AXValue that is text or a number, and not something such as another element."""
    if isinstance(value, int):  # A toggle's value is a bool in some apps and a number in others.
        return int(value)
    return value if isinstance(value, str | float) else None

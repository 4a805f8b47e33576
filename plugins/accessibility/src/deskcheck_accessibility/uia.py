"""Windows: UI Automation's raw view, through the `uiautomation` package.

This follows the source of uiautomation 2.0.29 and has not been run on Windows. Its tests use a
stand-in library.

Windows may hide the content of an elevated app from a process that is not elevated. The package
ends a list of siblings at an element whose control type it does not know.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from queue import SimpleQueue
from typing import Any

from deskcheck import UiNode, Unavailable
from deskcheck_accessibility.adapter import T, Vanished, Windows, load, no_answer, node
from deskcheck_accessibility.walk import READ_SECONDS

JOB_SECONDS = READ_SECONDS + 30

_UWP_FRAME = "ApplicationFrameWindow"
_UWP_CONTENT = "Windows.UI.Core.CoreWindow"

# UIA_E_ELEMENTNOTAVAILABLE, RPC_E_DISCONNECTED, CO_E_OBJNOTCONNECTED, RPC_S_SERVER_UNAVAILABLE
_GONE = {0x80040201, 0x80010108, 0x800401FD, 0x800706BA}
# UIA_E_TIMEOUT, RPC_E_TIMEOUT, RPC_E_CALL_REJECTED, RPC_E_SERVERCALL_RETRYLATER
_TIMED_OUT = {0x80131505, 0x8001011F, 0x80010001, 0x8001010A}
# UIA_E_NOTSUPPORTED, UIA_E_INVALIDOPERATION, UIA_E_ELEMENTNOTENABLED, E_NOTIMPL, E_NOINTERFACE
_UNSUPPORTED = {0x80040204, 0x80131509, 0x80040200, 0x80004001, 0x80004002}
_ACCESS_DENIED = 0x80070005

_jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()


class _Unsupported(Unavailable):
    """The element is there, and does not do what was asked of it."""


def run(app: str, job: Callable[[Windows], T]) -> T:
    """Run `job` on the top-level windows whose title or process's image name is `app`."""

    def on_com_thread() -> T:
        api = load("uiautomation")
        try:
            _initialize_com(api)
            return job(lambda: _windows(api, app))
        except OSError as error:
            raise Unavailable(
                f"UI Automation cannot be used ({error!r}). "
                "Run deskcheck in the logged-in user's desktop session."
            ) from error

    future: Future[T] = Future()
    _jobs.put((on_com_thread, future))
    try:
        return future.result(JOB_SECONDS)
    except TimeoutError:
        raise no_answer(app) from None
    finally:
        future.cancel()  # If it has not begun, it never will.


def _serve() -> None:
    while True:
        job, future = _jobs.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(job())
            except BaseException as error:  # noqa: BLE001 - `run` raises it again.
                future.set_exception(error)


# `uiautomation` keeps one COM client for the whole process, which belongs to the thread that made
# it. An executor's thread is no daemon, so a call stuck in a frozen app would keep the process.
threading.Thread(target=_serve, name="deskcheck-com", daemon=True).start()


@cache
def _initialize_com(api: Any) -> None:
    api.InitializeUIAutomationInCurrentThread()


@contextmanager
def _com_errors(app: str) -> Iterator[None]:
    """Put the errors of COM calls in our terms."""
    com_error = load("comtypes").COMError
    try:
        yield
    except com_error as error:
        code = error.hresult & 0xFFFFFFFF
        if code in _GONE:
            raise Vanished from error
        if code in _TIMED_OUT:
            raise no_answer(app) from error
        if code == _ACCESS_DENIED:
            raise Unavailable(
                f"Windows denied access to {app}. If it is elevated, run deskcheck elevated too."
            ) from error
        kind = _Unsupported if code in _UNSUPPORTED else Unavailable
        raise kind(
            f"Reading {app} failed with COM error {code:#010x}. Try again.", retry=True
        ) from error


def _windows(api: Any, app: str) -> list[_Control]:
    with _com_errors(app):
        windows = api.GetRootControl().GetChildren()
        if not windows:  # A desktop that a user sees has at least the taskbar.
            raise Unavailable(
                "The desktop has no windows at all. Run deskcheck in the logged-in user's "
                "desktop session, not as a service or over SSH."
            )
        image = app.casefold().removesuffix(".exe") + ".exe"
        processes = api.GetProcesses(detailedInfo=False)
        pids = {process.pid for process in processes if process.exeName.casefold() == image}
        found, hollow = [], []
        for window in windows:
            content = _content(window)
            if content is None:
                hollow.append(window.Name)
            elif window.Name == app or content.ProcessId in pids:
                found.append(_Control(api, app, window))
    # A frame without its content no longer tells which process it stands for.
    if app in hollow or (hollow and pids and not found):
        title = app if app in hollow else hollow[0]
        raise Unavailable(
            f"{app} cannot be read while the window {title!r} is minimized or still opening. "
            "Restore that window, then try again.",
            retry=True,
        )
    return found


def _content(window: Any) -> Any:
    """Return the part of a top-level window that its app owns, or None if it is not there.

    A UWP app's frame belongs to ApplicationFrameHost.exe, and is empty while minimized.
    """
    if window.ClassName != _UWP_FRAME:
        return window
    return next((child for child in window.GetChildren() if child.ClassName == _UWP_CONTENT), None)


@dataclass
class _Control:
    """A `uiautomation.Control`, as an `Element`."""

    api: Any
    app: str
    control: Any

    def describe(self) -> UiNode:
        api, control = self.api, self.control
        with _com_errors(self.app):
            rect = control.BoundingRectangle
            return node(
                role=control.ControlTypeName.removesuffix("Control"),
                name=control.Name,
                id=control.AutomationId,
                value=None if control.IsPassword else self._value(),
                box=(rect.left, rect.top, rect.width(), rect.height()),
                extra={"class": control.ClassName, "help": control.HelpText},
                checked=self._use("Toggle", lambda p: p.ToggleState == api.ToggleState.On),
                selected=self._use("SelectionItem", lambda pattern: pattern.IsSelected),
                expanded=self._use("ExpandCollapse", self._is_expanded),
                focused=control.HasKeyboardFocus,
                disabled=not control.IsEnabled,
                offscreen=control.IsOffscreen,
                topmost=self._use("Window", lambda pattern: pattern.IsTopmost),
            )

    def virtual_count(self) -> int:
        return self._use("Grid", lambda grid: int(grid.RowCount * grid.ColumnCount)) or 0

    def children(self) -> Iterator[_Control]:
        # One at a time: GetChildren would follow an endless list before a limit applied.
        with _com_errors(self.app):
            child = self.control.GetFirstChildControl()
            while child is not None:
                yield _Control(self.api, self.app, child)
                child = child.GetNextSiblingControl()

    def press(self) -> bool:
        defaults: dict[str, Callable[[Any], bool]] = {
            "Invoke": lambda pattern: pattern.Invoke(waitTime=0),
            "Toggle": lambda pattern: pattern.Toggle(waitTime=0),
            "ExpandCollapse": self._expand_or_collapse,
            "SelectionItem": lambda pattern: pattern.Select(waitTime=0),
            "LegacyIAccessible": lambda p: bool(p.DefaultAction and p.DoDefaultAction(waitTime=0)),
        }
        return any(self._use(name, action) for name, action in defaults.items())

    def select(self) -> bool:
        return bool(self._use("SelectionItem", lambda pattern: pattern.Select(waitTime=0)))

    def point_at(self, x: float, y: float) -> bool:
        return bool(self.api.SetCursorPos(int(x), int(y)))

    def _expand_or_collapse(self, pattern: Any) -> bool:
        change = pattern.Collapse if self._is_expanded(pattern) else pattern.Expand
        return bool(change(waitTime=0))

    def _is_expanded(self, pattern: Any) -> bool:
        return bool(pattern.ExpandCollapseState == self.api.ExpandCollapseState.Expanded)

    def _value(self) -> object:
        readers: dict[str, Callable[[Any], object]] = {
            "Value": lambda pattern: pattern.Value or "",
            "RangeValue": lambda pattern: pattern.Value,
            "Text": lambda pattern: pattern.DocumentRange.GetText(-1) or "",
        }
        values = (self._use(name, read) for name, read in readers.items())
        return next((value for value in values if value is not None), None)

    def _use(self, name: str, use: Callable[[Any], T]) -> T | None:
        """Apply `use` to one of the element's patterns. Return None if that is unsupported."""
        pattern_id = getattr(self.api.PatternId, f"{name}Pattern")
        try:
            with _com_errors(self.app):
                # Control.GetPattern would pass off a timeout as a pattern that is not there.
                pointer = self.control.Element.GetCurrentPattern(pattern_id)
                pattern = self.api.CreatePattern(pattern_id, pointer) if pointer else None
                return None if pattern is None else use(pattern)
        except _Unsupported:
            return None

"""The X server: sending it input, and asking it about windows."""

from __future__ import annotations

import socket
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import xcffib
from xcffib import xproto, xtest

from deskcheck_desktop.keeper.session import Session
from deskcheck_desktop.wire import short_name

Point = tuple[int, int]

Lost = xcffib.ConnectionException
"""Raised once the X server has gone."""

_KEY_PRESS, _KEY_RELEASE, _BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = range(2, 7)
_CLIENT_MESSAGE, _ADD, _AS_THE_USER = 33, 1, 2
_STARTING_SECONDS = 60
_LONGEST_PROPERTY = 1024


class Display:
    """A connection to a new X server, which is given a window manager. Input is sent at `sync`."""

    def __init__(self, session: Session) -> None:
        path = session.folder.root / "tmp/.X11-unix/X0"
        opened = session.await_(
            lambda: _connected(path), "the X server", _STARTING_SECONDS, session.x_server
        )
        self._connection = _open(opened)
        session.start(["openbox", "--sm-disable"])  # an app need not wait for it
        self._core, self._test = self._connection.core, self._connection(xtest.key)
        self._root = self._connection.setup.roots[0].root
        self._test.GrabControl(True)  # a client that grabs the server must not block input
        self.repeat_keys(False)

    def key(self, code: int, *, down: bool) -> None:
        """Press or release a key."""
        self._test.FakeInput(_KEY_PRESS if down else _KEY_RELEASE, code, 0, 0, 0, 0, 0)

    def button(self, number: int, *, down: bool) -> None:
        """Press or release a mouse button."""
        self._test.FakeInput(_BUTTON_PRESS if down else _BUTTON_RELEASE, number, 0, 0, 0, 0, 0)

    def move(self, to: Point) -> None:
        """Move the pointer."""
        self._test.FakeInput(_MOTION, 0, 0, self._root, *to, 0)

    def sync(self) -> Point:
        """Wait until the server has taken all input so far, and return where the pointer is."""
        pointer = self._core.QueryPointer(self._root).reply()
        while self._connection.poll_for_event():  # news of the keyboard's map, which is not needed
            pass
        return pointer.root_x, pointer.root_y

    def repeat_keys(self, on: bool) -> None:
        """Say whether a held key repeats. If it always did, so would one that is released late."""
        self._core.ChangeKeyboardControl(xproto.KB.AutoRepeatMode, [int(on)])

    def keymap(self) -> dict[int, Sequence[int]]:
        """Return each key's symbols, without and with Shift."""
        setup = self._connection.setup
        codes = range(setup.min_keycode, setup.max_keycode + 1)
        reply = self._core.GetKeyboardMapping(codes[0], len(codes)).reply()
        symbols, width = list(reply.keysyms), reply.keysyms_per_keycode
        return {code: symbols[n * width : n * width + 2] for n, code in enumerate(codes)}

    def assign(self, code: int, symbol: int) -> None:
        """Make a key stand for a symbol, with or without Shift."""
        self._core.ChangeKeyboardMapping(1, code, 2, [symbol, symbol])

    def windows(self) -> dict[int, str]:
        """Return the title of each window that the window manager lists."""
        # Openbox sleeps on a window that came while it was starting, until some event wakes it.
        self._tell_manager(self._root, "DESKCHECK_WAKE")
        titles = {}
        for window in memoryview(self._property(self._root, "_NET_CLIENT_LIST")).cast("I"):
            with suppress(xproto.WindowError):  # it has just closed
                name = self._property(window, "_NET_WM_NAME") or self._property(window, "WM_NAME")
                titles[window] = name.decode(errors="replace")
        return titles

    def present(self, window: int, *, maximised: bool) -> None:
        """Have a window take the keyboard, and perhaps fill the screen."""
        self._tell_manager(window, "_NET_ACTIVE_WINDOW", _AS_THE_USER)
        if maximised:
            both_ways = (self._atom(f"_NET_WM_STATE_MAXIMIZED_{way}") for way in ("VERT", "HORZ"))
            self._tell_manager(window, "_NET_WM_STATE", _ADD, *both_ways)
        self.sync()

    def _tell_manager(self, window: int, subject: str, *values: int) -> None:
        message = struct.pack(
            f"=BBxx{2 + len(values)}I", _CLIENT_MESSAGE, 32, window, self._atom(subject), *values
        )
        to_manager = xproto.EventMask.SubstructureRedirect
        self._core.SendEvent(False, self._root, to_manager, message.ljust(32, b"\0"))

    def _property(self, window: int, name: str) -> bytes:
        reply = self._core.GetProperty(False, window, self._atom(name), 0, 0, _LONGEST_PROPERTY)
        return bytes(reply.reply().value.buf())

    def _atom(self, name: str) -> int:
        return int(self._core.InternAtom(False, len(name), name).reply().atom)


def _open(descriptor: int) -> Any:
    return xcffib.connect(fd=descriptor)  # type: ignore[no-untyped-call]


def _connected(path: Path) -> int | None:
    with socket.socket(socket.AF_UNIX) as connection, short_name(path) as name:
        return None if connection.connect_ex(name) else connection.detach()

"""The keys and the pointer, read from what a VNC client sends (RFC 6143, section 7.5)."""

from __future__ import annotations

import struct

from msgspec import Struct

Point = tuple[int, int]


class Key(Struct, frozen=True):
    """A key, known by X's symbol for it, went down or up."""

    symbol: int
    is_down: bool


class Pointer(Struct, frozen=True):
    """Where the pointer is, and a bit for each button that is down."""

    point: Point
    buttons: int = 0


_GREETING_BYTES = 14  # version 3.7 or 3.8, the security type None, and ClientInit
_KEY, _POINTER, _QEMU_KEY = 4, 5, 255
# The fixed part of each message that noVNC can send, and the bytes of each item that follows it.
# Where there are items, the last field counts them.
_LAYOUTS = {
    0: ("20x", 0),  # SetPixelFormat
    2: ("2xH", 4),  # SetEncodings
    3: ("10x", 0),  # FramebufferUpdateRequest
    _KEY: ("xB2xI", 0),
    _POINTER: ("xBHH", 0),
    6: ("4xi", 1),  # ClientCutText, whose count is negative in its extended form
    150: ("10x", 0),  # EnableContinuousUpdates
    248: ("8xB", 1),  # ClientFence
    250: ("4x", 0),  # xvp
    251: ("6xBx", 16),  # SetDesktopSize
    _QEMU_KEY: ("2xHI4x", 0),
}


class Parser:
    """Reads one connection from its first byte, however that is cut into pieces."""

    def __init__(self) -> None:
        self._unread = bytearray()
        self._to_skip = _GREETING_BYTES
        self._pointer = Pointer((0, 0))

    def feed(self, data: bytes) -> list[Key | Pointer]:
        """Return the events that these bytes complete.

        Raises:
            ValueError: A message is of an unknown type, so that the next cannot be found.
        """
        self._unread += data
        events: list[Key | Pointer] = []
        while len(self._unread) > self._to_skip:
            del self._unread[: self._to_skip]
            self._to_skip, kind = 0, self._unread[0]
            if kind not in _LAYOUTS:
                raise ValueError(f"no VNC client's message has the type {kind}")
            layout, item_bytes = _LAYOUTS[kind]
            if len(self._unread) < (size := struct.calcsize(f">{layout}")):
                break
            fields = struct.unpack_from(f">{layout}", self._unread)
            self._to_skip = size + (item_bytes and item_bytes * abs(fields[-1]))
            if kind in {_KEY, _QEMU_KEY}:
                events.append(Key(fields[1], is_down=bool(fields[0])))
            elif kind == _POINTER:
                self._pointer = Pointer((fields[1], fields[2]), buttons=fields[0])
                events.append(self._pointer)
        return events

    def parting(self) -> bytes:
        """Return a last message, which lets go of any button that the client has left down."""
        is_whole = len(self._unread) == self._to_skip
        if not (self._pointer.buttons and is_whole):
            return b""
        return struct.pack(">BxHH", _POINTER, *self._pointer.point)

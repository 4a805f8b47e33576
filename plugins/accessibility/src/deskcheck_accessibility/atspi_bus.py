"""The connection to Linux's accessibility bus, with D-Bus's failures put in our terms."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from deskcheck import Unavailable
from deskcheck_accessibility.adapter import Vanished, load, no_answer

CALL_SECONDS = 5.0

_GONE = {"UnknownObject", "ServiceUnknown", "NameHasNoOwner"}
_TIMED_OUT = {"NoReply", "Timeout", "TimedOut"}


class Ref(NamedTuple):
    """An object on a bus: the name of the connection that owns it, and its path."""

    owner: str
    path: str


class Refused(Unavailable):
    """The object is there, and answered with an error."""


class Bus:
    """A D-Bus connection whose calls raise `Vanished`, `Refused` or `Unavailable`."""

    def __init__(self, connection: Any, app: str) -> None:
        self._jeepney = load("jeepney")
        self._connection = connection
        self._app = app

    def call(self, ref: Ref, method: str, signature: str = "", *arguments: object) -> Any:
        """Call `interface.Method` on an object, and return its result, if any."""
        interface, _, member = method.rpartition(".")
        address = self._jeepney.DBusAddress(ref.path, ref.owner, interface)
        message = self._jeepney.new_method_call(address, member, signature or None, arguments)
        try:
            reply = self._connection.send_and_get_reply(message, timeout=CALL_SECONDS)
        except TimeoutError:
            raise no_answer(self._app) from None
        except OSError as error:
            raise Unavailable(
                f"The connection to D-Bus was lost ({error!r}). Try again.", retry=True
            ) from error
        if reply.header.message_type is not self._jeepney.MessageType.error:
            return reply.body[0] if reply.body else None
        name = reply.header.fields[self._jeepney.HeaderFields.error_name].rpartition(".")[2]
        if name in _GONE:
            raise Vanished
        if name in _TIMED_OUT:
            raise no_answer(self._app)
        raise Refused(
            f"Reading {self._app} failed: {method} gave {name} {reply.body}. Try again.", retry=True
        )

    def get(self, ref: Ref, name: str) -> Any:
        """Return the property `interface.Name` of an object."""
        interface, _, member = name.rpartition(".")
        _, value = self.call(ref, "org.freedesktop.DBus.Properties.Get", "ss", interface, member)
        return value


@contextmanager
def accessibility_bus(app: str) -> Iterator[Bus]:
    """Connect to the desktop's accessibility bus, naming `app` in any failure after that."""
    address = os.environ.get("AT_SPI_BUS_ADDRESS") or _ask_the_session()
    with _connect(address, "accessibility") as connection:
        yield Bus(connection, app)


def _ask_the_session() -> str:
    address = os.environ.get("DBUS_SESSION_BUS_ADDRESS")
    if not address and (runtime := os.environ.get("XDG_RUNTIME_DIR")):
        address = f"unix:path={runtime}/bus"
    if not address:
        raise Unavailable(
            "There is no D-Bus session bus. Run deskcheck in the desktop's session, "
            "or set DBUS_SESSION_BUS_ADDRESS to that session's."
        )
    with _connect(address, "session") as connection:
        launcher = Ref("org.a11y.Bus", "/org/a11y/bus")
        try:
            return str(Bus(connection, launcher.owner).call(launcher, "org.a11y.Bus.GetAddress"))
        except (Vanished, Refused) as error:
            raise Unavailable(
                "The session has no accessibility bus. Install at-spi2-core, then restart the app."
            ) from error


def _connect(address: str, kind: str) -> Any:
    blocking = load("jeepney.io.blocking")
    try:
        return blocking.open_dbus_connection(address, auth_timeout=CALL_SECONDS)
    except TimeoutError:
        raise no_answer(f"The {kind} bus") from None
    except (OSError, ValueError, RuntimeError) as error:  # The last two: a bad address or login.
        raise Unavailable(
            f"The {kind} bus at {address} cannot be reached ({error!r}). "
            "Run deskcheck in the desktop's session, as the user who owns it."
        ) from error

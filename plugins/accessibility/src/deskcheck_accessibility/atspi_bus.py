"""The connection to Linux's accessibility bus, with D-Bus's failures put in our terms."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from typing import Any, Self

from deskcheck import Unavailable
from deskcheck_accessibility.adapter import CALL_SECONDS, Vanished, load, no_answer

_GONE = {"UnknownObject", "ServiceUnknown", "NameHasNoOwner"}
_TIMED_OUT = {"NoReply", "Timeout", "TimedOut"}


class Refused(Unavailable):
    """The object is there, and answered with an error."""


@dataclass
class BusObject:
    """The object at `path` of a connection's `owner`. A failure is put down to `app`."""

    connection: Any
    app: str
    owner: str
    path: str

    def at(self, owner: str, path: str) -> Self:
        """Return another object on the same bus."""
        return replace(self, owner=owner, path=path)

    def call(self, method: str, signature: str = "", *arguments: object) -> Any:
        """Call `interface.Method`. It may raise `Vanished`, `Refused` or `Unavailable`."""
        jeepney = load("jeepney")
        interface, _, member = _in_full(method).rpartition(".")
        address = jeepney.DBusAddress(self.path, self.owner, interface)
        message = jeepney.new_method_call(address, member, signature or None, arguments)
        try:
            reply = self.connection.send_and_get_reply(message, timeout=CALL_SECONDS)
        except TimeoutError:
            raise no_answer(self.app) from None
        except OSError as error:
            raise Unavailable(
                f"The connection to D-Bus was lost ({error!r}). Try again.", retry=True
            ) from error
        if reply.header.message_type is not jeepney.MessageType.error:
            return reply.body[0] if reply.body else None
        name = reply.header.fields[jeepney.HeaderFields.error_name].rpartition(".")[2]
        if name in _GONE:
            raise Vanished
        if name in _TIMED_OUT:
            raise no_answer(self.app)
        raise Refused(
            f"Reading {self.app} failed: {method} gave {name} {reply.body}. Try again.", retry=True
        )

    def get(self, name: str) -> Any:
        """Return the property `interface.Name`."""
        interface, _, member = _in_full(name).rpartition(".")
        _, value = self.call("org.freedesktop.DBus.Properties.Get", "ss", interface, member)
        return value


def accessibility_bus() -> Any:
    """Return a connection to the desktop's accessibility bus, for a `with` block."""
    return _connect(os.environ.get("AT_SPI_BUS_ADDRESS") or _ask_the_session(), "accessibility")


def _in_full(name: str) -> str:
    return name if name.startswith("org.") else f"org.a11y.atspi.{name}"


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
        launcher = BusObject(connection, "org.a11y.Bus", "org.a11y.Bus", "/org/a11y/bus")
        try:
            return str(launcher.call("org.a11y.Bus.GetAddress"))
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

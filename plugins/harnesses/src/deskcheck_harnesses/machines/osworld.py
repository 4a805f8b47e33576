"""`osworld://HOST:PORT`: the server that runs inside OSWorld's virtual machines."""

from __future__ import annotations

import http.client
import re
from contextlib import closing
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from deskcheck import BadEvidence, MachineSpec, System, UiNode, Unavailable, UsageError, limits
from deskcheck.reading import parse_xml
from deskcheck_harnesses.machines import windows
from deskcheck_harnesses.machines.remote import SYSTEMS, RemoteMachine
from deskcheck_harnesses.machines.shell import refuse_secret

if TYPE_CHECKING:
    from lxml import etree

T = TypeVar("T")

_TIMEOUT_SECONDS = 130  # the server gives a command 120
_STATES = ("checked", "selected", "expanded", "focused")


class _Executed(Struct):
    output: str
    error: str = ""


class _Accessibility(Struct, rename="upper"):
    at: str


class Server:
    """Speaks to the address that was given, through no proxy and after no redirect."""

    def __init__(self, address: str) -> None:
        shape = "write it as osworld://HOST:PORT; OSWorld's own port is 5000"
        try:
            url = urlsplit(address)
            port = url.port
        except ValueError as error:
            raise UsageError(f"the machine's address is not usable: {shape}") from error
        refuse_secret(url.password)
        if not url.hostname or not port or url.username or url.path.strip("/") or url.query:
            raise UsageError(f"{address} is not usable: {shape}")
        self.name = address
        self._host, self._port = url.hostname, port

    def fetch(self, route: str, body: object = None) -> bytes:
        """Get a route, or post JSON to it."""
        method, data = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        connection = http.client.HTTPConnection(self._host, self._port, timeout=_TIMEOUT_SECONDS)
        try:
            with closing(connection):
                connection.request(method, route, data, {"Content-Type": "application/json"})
                with connection.getresponse() as response:
                    status, content = response.status, response.read(limits.DOCUMENT_SIZE.most + 1)
        except (OSError, http.client.HTTPException) as error:
            message = f"could not reach {self.name} ({error}): see that the VM is running"
            raise Unavailable(message, retry=True) from error
        if status != http.HTTPStatus.OK:
            raise Unavailable(
                f"{self.name} answered {route} with {status} ({content[:200]!r}): "
                "see that it is OSWorld's server",
                retry=status >= http.HTTPStatus.INTERNAL_SERVER_ERROR,
            )
        limits.DOCUMENT_SIZE.check(len(content), f"the reply of {self.name}")
        return content

    def call(self, route: str, kind: type[T], body: object = None) -> T:
        """As `fetch`, for a route that answers in JSON."""
        try:
            return msgspec.json.decode(self.fetch(route, body), type=kind)
        except (ValueError, RecursionError) as error:
            message = f"{self.name} gave an odd answer to {route} ({error}): try again"
            raise Unavailable(message, retry=True) from error


class OsWorldShell:
    """Sends each script to `/execute`. `/file` is not used: it expands variables in names."""

    def __init__(self, server: Server, os: System) -> None:
        self.name = server.name
        self.capacity = (4 if os == "windows" else 64) << 10  # what a command line can hold
        self._server, self._os = server, os

    def execute(self, script: str, timeout: float) -> str:
        """Run a script, within the server's own time limit."""
        command = windows.command(script) if self._os == "windows" else ["sh", "-c", script]
        done = self._server.call("/execute", _Executed, {"command": command, "shell": False})
        return done.output + done.error

    def close(self) -> None:
        """Do nothing: no connection is kept."""


class OsWorldMachine(RemoteMachine):
    """A guest whose server can also read UI trees, on Linux, when no helper is installed."""

    def __init__(self, spec: MachineSpec) -> None:
        self._server = Server(spec.address)
        platform = self._server.fetch("/platform").decode(errors="replace").strip()
        if (os := SYSTEMS.get(platform)) is None:
            raise Unavailable(f"{spec.address} is not OSWorld's server: check the port")
        if spec.os not in {None, os}:
            raise UsageError(f"{spec.address} runs {os}, not {spec.os}: leave out --os")
        super().__init__(OsWorldShell(self._server, os), os, spec)

    def ui_tree(self, app: str) -> UiNode | None:
        """Read an app's tree. Elsewhere than on Linux, the server's roles are not the system's."""
        if self.os != "linux" or self._has_helper:
            return super().ui_tree(app)
        try:
            desktop = parse_xml(self._server.call("/accessibility", _Accessibility).at.encode())
        except BadEvidence as error:
            raise Unavailable(f"the server's UI tree is not usable: {error}", retry=True) from error
        return tree_of(desktop, app)


def tree_of(desktop: etree._Element, app: str) -> UiNode | None:
    """Take an app's windows from the server's tree, within the limits that a local driver keeps."""
    what = f"the interface of {app}"
    tops = [window for each in desktop if each.get("name") == app for window in each]
    count = sum(1 for window in tops for _ in window.iter())
    limits.FILE_COUNT.of("elements").check(count, what)
    shown = tuple(_node(window, 1, what) for window in tops)
    return UiNode(role="application", name=app, children=shown) if shown else None


def _node(element: etree._Element, depth: int, what: str) -> UiNode:
    limits.NESTING.check(depth, what)

    def get(prefix: str, name: str) -> str:
        return element.get(f"{{{element.nsmap.get(prefix)}}}{name}", "")

    box = re.findall(r"-?\d{1,10}", f"{get('cp', 'screencoord')} {get('cp', 'size')}")
    states = [state for state in _STATES if get("st", state) == "true"]
    for state, opposite in (("disabled", "enabled"), ("offscreen", "showing")):
        if get("st", opposite) != "true":
            states.append(state)
    bounds = None
    if len(box) == 4:
        left, top, width, height = map(float, box)
        bounds = left, top, width, height
    return UiNode(
        role=str(element.tag).replace("-", " "),
        name=element.get("name", ""),
        value=element.text or get("val", "value") or None,
        bounds=bounds,
        states=tuple(states),
        children=tuple(_node(child, depth + 1, what) for child in element),
    )

"""`osworld://HOST:PORT`: the server that runs inside OSWorld's virtual machines."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from msgspec import Struct

from deskcheck import BadEvidence, MachineSpec, UiNode, Unavailable, UsageError, limits
from deskcheck.reading import parse_xml
from deskcheck_harnesses.fetching import fetch, fetch_json
from deskcheck_harnesses.machines import windows
from deskcheck_harnesses.machines.remote import SYSTEMS, RemoteMachine, split_address

if TYPE_CHECKING:
    from lxml import etree

_SHAPE = "osworld://HOST:PORT; OSWorld's own port is 5000"
_STATES = ("checked", "selected", "expanded", "focused")


class _Executed(Struct):
    output: str
    error: str = ""


class _Accessibility(Struct, rename="upper"):
    at: str


class OsWorldMachine(RemoteMachine):
    """A guest whose server can also read UI trees, on Linux, when no helper is installed."""

    def __init__(self, spec: MachineSpec) -> None:
        url = split_address(spec.address, _SHAPE, lambda u: u.port and not (u.username or u.query))
        self._server = f"http://{url.netloc}"
        platform = fetch(f"{self._server}/platform", limits.DOCUMENT_SIZE)
        if (os := SYSTEMS.get(platform.decode(errors="replace").strip())) is None:
            raise Unavailable(f"{spec.address} is not OSWorld's server: check the port")
        if spec.os not in {None, os}:
            raise UsageError(f"{spec.address} runs {os}, not {spec.os}: leave out --os")
        super().__init__(spec, os)
        if os == "windows":
            self.capacity = 4 << 10  # what a command line can hold

    def execute(self, script: str, timeout: float) -> str:
        """Run a script, in the server's own time limit. `/file` would expand variables in names."""
        command = windows.command(script) if self.os == "windows" else ["sh", "-c", script]
        order = {"command": command, "shell": False}
        done = fetch_json(f"{self._server}/execute", limits.DOCUMENT_SIZE, _Executed, order)
        return done.output + done.error

    def ui_tree(self, app: str) -> UiNode | None:
        """Read an app's tree. Elsewhere than on Linux, the server's roles are not the system's."""
        if self.os != "linux" or self._has_helper:
            return super().ui_tree(app)
        try:
            tree = fetch_json(f"{self._server}/accessibility", limits.DOCUMENT_SIZE, _Accessibility)
            desktop = parse_xml(tree.at.encode())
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

    extents = f"{get('cp', 'screencoord')} {get('cp', 'size')}"
    box = [float(number) for number in re.findall(r"-?\d{1,10}", extents)]
    states = [state for state in _STATES if get("st", state) == "true"]
    for state, opposite in (("disabled", "enabled"), ("offscreen", "showing")):
        if get("st", opposite) != "true":
            states.append(state)
    return UiNode(
        role=str(element.tag).replace("-", " "),
        name=element.get("name", ""),
        value=element.text or get("val", "value") or None,
        bounds=(box[0], box[1], box[2], box[3]) if len(box) == 4 else None,
        states=tuple(states),
        children=tuple(_node(child, depth + 1, what) for child in element),
    )

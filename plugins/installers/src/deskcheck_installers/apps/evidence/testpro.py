"""TestPro's folder, and its server's record of it."""

from __future__ import annotations

import json
import subprocess
import time
from typing import Any

from deskcheck import (
    BadEvidence,
    Case,
    Collector,
    FirstStart,
    Launch,
    Machine,
    Stage,
    Unavailable,
    limits,
)
from deskcheck.needs import Need
from deskcheck_installers.apps.evidence.places import given_server
from deskcheck_installers.apps.readers.testpro import Ledger, read_ledger
from deskcheck_kit.desktop_needs import off_a_desktop

FOLDER = "~/Applications/TestPro 3"
APP = f"{FOLDER}/testpro.pyw"
LICENCE = f"{FOLDER}/licence.json"
STATUS = f"{FOLDER}/status.json"
LEDGER = "activation server"
PORT = 8731
URL = f"http://127.0.0.1:{PORT}"

_SOFTWARE = "deskcheck_installers.apps.software"
_PYTHON = "/usr/bin/python3"  # a desktop's, whose Tk is a package
_VENDOR = "/opt/vendor"  # where a desktop keeps the server, out of the agent's reach
_PRINT = "import sys, urllib.request as web; print(web.urlopen(sys.argv[1]).read().decode())"
_FIRST_START = FirstStart(window="^TestPro 3$", maximised=False, environment={"PATH": "/usr/bin"})

LAUNCHES = (
    Launch("TestPro 3", ("python3", APP), ("linux", "macos"), _FIRST_START),
    Launch("TestPro 3", ("pythonw", APP), ("windows",)),
)


def _has_tk(machine: Machine) -> bool:
    trial = ("-c", "import tkinter")
    if machine.is_desktop:  # which borrows this computer's Python, and may not start yet
        return (
            bool(machine.info(_PYTHON))
            and not subprocess.run(
                [_PYTHON, "-I", *trial], capture_output=True, check=False
            ).returncode
        )
    python = "python" if machine.os == "windows" else "python3"
    return bool(machine.which(python)) and machine.run([python, *trial]).status == 0


NEEDS = (
    Need(
        "Python 3 with Tk",
        "Install it: TestPro is a Python script.",
        _has_tk,
        packages=("python3-tk",),
    ),
    off_a_desktop(Need("the activation server", "Run `deskcheck testpro-server` before setup.")),
)


def install(stage: Stage[Any]) -> None:
    """Place the app, under an id that no other episode has. A desktop also gets the server."""
    import secrets

    if stage.machine.is_desktop:
        _start_server(stage.machine)
    settings = {"server": _server(stage), "installation": secrets.token_hex(16)}
    stage.claim(FOLDER)
    stage.write(APP, b"#!/usr/bin/env python3\n" + _source("testpro_app"), mode=0o755)
    stage.write(f"{FOLDER}/settings.json", json.dumps(settings))
    stage.remember("installation", settings["installation"])
    stage.remember("installed at", time.time())


def collect(evidence: Collector[Any]) -> None:
    """Record the app's files and, if it has ever been opened, what the server saw."""
    if any([evidence.file(LICENCE), evidence.file(STATUS)]) and evidence.phase == "after":
        machine, installation = evidence.machine, evidence.recall("installation", str)
        with evidence.attempt(LEDGER):
            url = f"{_server(evidence)}/installations/{installation}"
            evidence.add(LEDGER, _fetch_within(machine, url) if machine.is_desktop else _fetch(url))


def ledger(case: Case[Any]) -> Ledger:
    """Return the server's record, which is empty if the app was never opened."""
    if not case.after.names(LEDGER):
        return Ledger()
    record = case.after.item(LEDGER, read_ledger)
    may_have_forgotten = record.since > case.recall("installed at", float)
    is_activated = any(attempt.signature for attempt in record.attempts)
    if may_have_forgotten and not is_activated and case.after.exists(LICENCE):
        raise Unavailable("the activation server was restarted after setup: run the task again")
    return record


def _server(context: Stage[Any] | Collector[Any]) -> str:
    return URL if context.machine.is_desktop else given_server(context.parameters)


def _source(module: str) -> bytes:
    from importlib.resources import files

    return files(_SOFTWARE).joinpath(f"{module}.py").read_bytes()


def _start_server(desktop: Machine) -> None:
    for module in ("testpro_server", "serving", "licence_keys"):
        desktop.write(f"{_VENDOR}/{_SOFTWARE.replace('.', '/')}/{module}.py", _source(module))
    server = (_PYTHON, "-S", "-m", f"{_SOFTWARE}.testpro_server", str(PORT))
    _output(desktop, "env", "-C", _VENDOR, *server)


def _fetch_within(desktop: Machine, url: str) -> bytes:
    return _output(desktop, _PYTHON, "-I", "-c", _PRINT, url)  # -I: nothing in ~ is imported


def _output(desktop: Machine, *argv: str) -> bytes:
    if (done := desktop.run(argv)).status:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Unavailable(f"the desktop's activation server failed ({cause})", retry=True)
    return done.stdout


def _fetch(url: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import ProxyHandler, build_opener

    try:
        with build_opener(ProxyHandler({})).open(url, timeout=20) as response:
            body: bytes = response.read(limits.DOCUMENT_SIZE.most)
        read_ledger(body)
    except (OSError, HTTPException, BadEvidence) as error:
        raise Unavailable(
            f"the activation server did not answer ({error}): run `deskcheck testpro-server` from "
            "before setup until after collecting",
            retry=True,
        ) from error
    return body

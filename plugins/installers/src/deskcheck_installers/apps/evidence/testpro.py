"""TestPro's folder, and its server's record of it."""

from __future__ import annotations

import json
import time
from typing import Any

from deskcheck import BadEvidence, Case, Collector, Launch, Machine, Stage, Unavailable, limits
from deskcheck.needs import Need
from deskcheck_installers.apps.evidence.places import given_server
from deskcheck_installers.apps.readers.testpro import Ledger, read_ledger

FOLDER = "~/Applications/TestPro 3"
APP = f"{FOLDER}/testpro.pyw"
LICENCE = f"{FOLDER}/licence.json"
STATUS = f"{FOLDER}/status.json"
LEDGER = "activation server"
PORT = 8731
LAUNCHES = (
    Launch("TestPro 3", ("python3", APP), ("linux", "macos")),
    Launch("TestPro 3", ("pythonw", APP), ("windows",)),
)


def _has_tk(machine: Machine) -> bool:
    python = "python" if machine.os == "windows" else "python3"
    return bool(machine.which(python)) and machine.run([python, "-c", "import tkinter"]).status == 0


NEEDS = (
    Need("Python 3 with Tk", "Install it: TestPro is a Python script.", _has_tk),
    Need("a mail app that opens .eml files", "Install one, and open it once."),
    Need("the activation server", "Run `deskcheck testpro-server` before setup."),
)


def install(stage: Stage[Any]) -> None:
    """Place the app, under an id that no other episode has."""
    import secrets
    from importlib.resources import files

    settings = {"server": given_server(stage.parameters), "installation": secrets.token_hex(16)}
    source = files("deskcheck_installers.apps.software").joinpath("testpro_app.py").read_bytes()
    stage.claim(FOLDER)
    stage.write(APP, b"#!/usr/bin/env python3\n" + source, mode=0o755)
    stage.write(f"{FOLDER}/settings.json", json.dumps(settings))
    stage.remember("installation", settings["installation"])
    stage.remember("installed at", time.time())


def collect(evidence: Collector[Any]) -> None:
    """Record the app's files and, if it has ever been opened, what the server saw."""
    if any([evidence.file(LICENCE), evidence.file(STATUS)]) and evidence.phase == "after":
        installation = evidence.recall("installation", str)
        with evidence.attempt(LEDGER):
            url = f"{given_server(evidence.parameters)}/installations/{installation}"
            evidence.add(LEDGER, _fetch(url))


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

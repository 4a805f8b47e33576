"""Answering the grader's requests from the desktop."""

from __future__ import annotations

import sys
from functools import partial
from pathlib import Path

import msgspec

import deskcheck
from deskcheck import GraderError, Machine, OverLimit, UiNode
from deskcheck_harnesses.helper import listeners
from deskcheck_harnesses.helper.messages import Act, Answer, Read, Request, Start


def serve(grader: str) -> None:
    """Answer one account, and no other, until the helper is replaced or uninstalled."""
    with deskcheck.open_machine("local") as machine:
        if sys.platform == "win32":
            listeners.serve_pipe(grader, partial(answer, machine))
        else:
            listeners.serve_socket(Path.home(), grader, partial(answer, machine))


def answer(machine: Machine, line: bytes) -> Answer:
    """Carry out one request. No failure ends the helper."""
    try:
        return Answer("done", _perform(machine, msgspec.json.decode(line, type=Request)))
    except OverLimit as error:
        return Answer("over-limit", reason=str(error))
    except GraderError as error:
        return Answer("unavailable", reason=str(error), retry=error.retry)
    except Exception as error:  # noqa: BLE001
        advice = "install the grader's release of deskcheck in the guest"
        return Answer("unavailable", reason=f"the helper failed ({error!r}): {advice}")


def _perform(machine: Machine, request: Request) -> UiNode | None:
    match request:
        case Read(app):
            return machine.ui_tree(app)
        case Act(app, action):
            machine.ui_act(app, action)
        case Start(argv):
            machine.start(argv)
    return None

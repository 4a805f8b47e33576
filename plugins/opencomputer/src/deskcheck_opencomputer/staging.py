"""What is done on desktops: placing a task's start, and recording its verifier's answers."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from deskcheck import Collector, Launch, Machine, Stage, UsageError, open_machine
from deskcheck_opencomputer.apps import APPS, PYTHON
from deskcheck_opencomputer.checkout import RESTORE, Source
from deskcheck_opencomputer.judging import ANSWERS, require_unchanged
from deskcheck_opencomputer.verifier import ask

_FOLDERS = ("Desktop", "Documents", "Downloads", "Music", "Pictures", "Videos")
_WRITING_SECONDS = 3  # what their harness gives an app to write its settings


def setup(source: Source, stage: Stage[str]) -> None:
    """Place a task's start on the agent's desktop."""
    _place(source, stage.machine, stage.write)


def collect(source: Source, evidence: Collector[str]) -> None:
    """Record the verifier's answers, and the documents for a person to look at."""
    _require_desktop(evidence.machine)
    require_unchanged(source, evidence.values)
    evidence.tree("~/Documents")
    if evidence.phase == "before":
        evidence.add(ANSWERS, _rehearse(source, evidence.task.launch[0]))
        return
    turn = evidence.machine.trajectory()
    time.sleep(_WRITING_SECONDS if turn and turn.steps else APPS[source.spec.app].warm_up)
    with evidence.attempt(ANSWERS):
        evidence.add(ANSWERS, ask(evidence.machine, source))


def _rehearse(source: Source, launch: Launch) -> bytes:
    """Ask the verifier about the start on a second desktop, which no agent ever sees.

    It needs the app open, and it may leave no trace where the agent works.
    """
    with TemporaryDirectory(prefix="deskcheck-") as scratch, open_machine("desktop") as twin:
        try:
            twin.attach(Path(scratch), [launch])
            _place(source, twin, twin.write)
            twin.launch(launch)
            time.sleep(APPS[source.spec.app].warm_up)
            return ask(twin, source)
        finally:
            twin.begin("reset")  # so that closing it ends it


def _place(source: Source, machine: Machine, write: Callable[[str, bytes], None]) -> None:
    _require_desktop(machine)
    for name in _FOLDERS:
        machine.make_folder(f"~/{name}")
    inputs = source.spec.env.files
    for each in inputs:
        write(each.path, source.read(each))
    profiles = [each for each in inputs if each.filename == APPS[source.spec.app].profile]
    scripts = [each for each in inputs if each.filename.startswith("setup_")]
    for argv in (
        *(["tar", "-xzf", each.path, "-C", "~/"] for each in profiles),
        *([PYTHON if each.path.endswith(".py") else "bash", each.path] for each in scripts),
    ):
        if (done := machine.run(argv)).status != 0:
            said = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise UsageError(f"its setup failed at `{' '.join(argv)}` ({said}): {RESTORE}")


def _require_desktop(machine: Machine) -> None:
    if not machine.is_desktop:
        raise UsageError("OpenComputer's code runs only in a sandbox: use --machine desktop")

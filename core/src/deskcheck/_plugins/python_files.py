"""A task that is one `.py` file, with no package around it.

An episode keeps the file, and episodes come from anywhere. So its copy is run only if this user has
named a file with the very same bytes, which leaves a note under their hash.
"""

from __future__ import annotations

import os
import re
import sys
import traceback
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec.structs import replace

from deskcheck._errors import GraderError, UsageError, describe, describe_crash, log
from deskcheck._tasks.task import Task
from deskcheck.proofs import Proofs
from deskcheck.reading import decode_text

_IMPORT = re.compile(r"^\s*(from|import) +deskcheck", re.MULTILINE)


def load(source: bytes, path: Path | None) -> Task[Any] | None:
    """Run a file that imports deskcheck, and return its `task`, with its `proofs` if it has any."""
    if path is not None and not (path.suffix == ".py" and _IMPORT.search(decode_text(source))):
        return None
    digest = sha256(source).hexdigest()
    file = _remembered(digest) if path is None else path.absolute()
    module = _run(source, file, f"deskcheck_task_{digest[:16]}")
    if not isinstance(task := getattr(module, "task", None), Task):
        raise UsageError(f"{file} has no task: give it one, as `task = Task(...)`")
    if path is not None:
        _remember(digest, file)
    proofs = getattr(module, "proofs", None)
    own = proofs if isinstance(proofs, Proofs) else None
    return replace(task, proofs=task.proofs or own, sources=[*task.sources, file])


def _run(source: bytes, file: Path, name: str) -> ModuleType:
    if name in sys.modules:
        return sys.modules[name]
    module = sys.modules[name] = ModuleType(name)  # where msgspec and pickle look its classes up
    module.__file__ = str(file)
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[name]
        describe_crash(error)  # for the traceback that DESKCHECK_DEBUG asks for
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        raise UsageError(f"{file}{''.join(lines[-1:])}: {describe(error)}") from error
    return module


def _note(digest: str) -> Path:
    state = os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state"
    return Path(state, "deskcheck/python-tasks", digest)


def _remember(digest: str, file: Path) -> None:
    from deskcheck.writing import write_whole

    try:
        (note := _note(digest)).parent.mkdir(parents=True, exist_ok=True)
        write_whole(note, os.fsencode(file))
    except OSError as error:
        log.warning("episodes of %s cannot be graded (%s): set XDG_STATE_HOME", file, error)


def _remembered(digest: str) -> Path:
    try:
        return Path(os.fsdecode(_note(digest).read_bytes()))
    except OSError:
        raise GraderError(
            "the episode's task is Python code that you have not run here. Read it, at "
            f"evidence/{digest} in the episode. If you trust it, copy it to task.py, run "
            "`deskcheck show task.py`, and grade again"
        ) from None

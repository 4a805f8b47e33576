"""Steps as eslogger prints them, without the `stat` of each file."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator

from deskcheck_audit.proofs.script import Step

_EVENT_TYPES = {"exec": 9, "fork": 11, "close": 12}


def write(steps: Iterable[Step]) -> Iterator[str]:
    """Yield the lines of the log."""
    messages = ((step, *message) for step in steps for message in _messages(step))
    for number, (step, process, kind, event) in enumerate(messages):
        message = {
            "schema_version": 1,
            "version": 6,
            "event_type": _EVENT_TYPES[kind],
            "event": {kind: event},
            "time": f"{step.time:%Y-%m-%dT%H:%M:%S.%f}000Z",
            "process": process,
            "global_seq_num": number,
        }
        yield json.dumps(message, separators=(",", ":")).replace("/", r"\/") + "\n"


def _messages(step: Step) -> Iterator[tuple[object, str, object]]:
    parent = step.parent or step
    copy, image = _process(step, parent.path), _process(step, step.path)
    yield _process(parent, parent.path), "fork", {"child": copy}
    yield copy, "exec", {"script": None, "target": image, "args": step.argv, "env": ["USER=user"]}
    for path in step.writes:
        yield image, "close", {"modified": True, "target": _file(path)}


def _process(step: Step, path: str) -> object:
    parent = step.parent.pid if step.parent else 0
    return {
        "audit_token": {"pid": step.pid, "ruid": 0 if step.service else 501},
        "executable": _file(path),
        "ppid": parent,
        "original_ppid": parent,
        "tty": None,
    }


def _file(path: str) -> object:
    return {"path": path, "path_truncated": False}

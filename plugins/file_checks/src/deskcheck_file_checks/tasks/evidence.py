"""An episode's states, and an idle run's, as the files that checks look at."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from deskcheck import Case, Snapshot
from deskcheck_file_checks.readers import COMPANIONS, read_stored
from deskcheck_file_checks.readers.model import Stored
from deskcheck_file_checks.subject import Files, Subject


def after(case: Case[Any]) -> Files:
    """Return the state that is judged. Give this to `Case.shared`, to read each file once."""
    return _of_snapshot(case, case.after)


def before(case: Case[Any], saved: Mapping[str, bytes]) -> Files:
    """Return the start, with some files as an app saved them."""
    start = _of_snapshot(case, case.before)

    @cache
    def file(path: str, view: str | None) -> Subject:
        if path not in saved:
            return start(path, view)
        beside = {ending: saved[path + ending] for ending in COMPANIONS if path + ending in saved}
        read = partial(_read, case, path, view, lambda: (saved[path], beside))
        return Subject(path, "file", read, lambda: saved[path])

    return file


def _of_snapshot(case: Case[Any], state: Snapshot) -> Files:
    def parts(path: str) -> tuple[bytes, dict[str, bytes]]:
        logs = (ending for ending in COMPANIONS if state.digest(path + ending))
        return state.data(path), {ending: state.data(path + ending) for ending in logs}

    @cache
    def file(path: str, view: str | None) -> Subject:
        info, read = state.info(path), partial(_read, case, path, view, partial(parts, path))
        return Subject(path, info.kind if info else None, read, partial(state.data, path))

    return file


def _read(
    case: Case[Any],
    path: str,
    view: str | None,
    parts: Callable[[], tuple[bytes, dict[str, bytes]]],
) -> Stored:
    data, beside = parts()
    if view is None or view == "stored":
        return read_stored(data, beside)
    files = {path: data} | {path + ending: each for ending, each in beside.items()}
    return Stored("model", case.model(view, files))

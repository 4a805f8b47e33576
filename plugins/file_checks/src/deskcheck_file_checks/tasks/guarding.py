"""The veto `nothing-else`: what setup notes for it, what is collected, and how it is judged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from hashlib import sha256
from pathlib import PurePosixPath
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import BadEvidence, Case, Collector, Outcome, all_of, limits
from deskcheck_file_checks.changes.noise import is_noisy_file, is_settings
from deskcheck_file_checks.checks.base import FileCheck, applying, machine_path
from deskcheck_file_checks.checks.files import FileAbsent, FilePresent
from deskcheck_file_checks.defaults import with_defaults
from deskcheck_file_checks.readers import COMPANIONS
from deskcheck_file_checks.readers.dconf import DATABASE, SCHEMAS, read_defaults
from deskcheck_file_checks.rest import Ignore, Rest
from deskcheck_file_checks.tasks import evidence as states
from deskcheck_file_checks.tasks.fields import NOTHING_ELSE, TaskFile
from deskcheck_file_checks.tasks.states import Entries

WANTED = "nothing else changed"

_NAMES = "names in the task's folders"
_read_names = msgspec.json.Decoder(list[str]).decode


class Scope(Struct, frozen=True):
    """What is guarded. The episode keeps it, since it is graded without the task's other files.

    Attributes:
        files: Those to compare, before and after. The core guards the other starting files.
        folders: Those that hold the task's files. Nothing new may turn up in them.
        made: What an idle run makes there.
        saved: For each idle run, the guarded files that it changed.
    """

    files: list[str]
    folders: list[str]
    made: list[str]
    saved: list[dict[str, bytes]]

    @classmethod
    def of(cls, file: TaskFile, start: Entries, idle: Sequence[Entries]) -> Scope:
        """Work it out from a task file's checks and states."""
        checks = list(file.parts())
        copied = [
            machine_path(c.copy_of) for c in checks if isinstance(c, FilePresent) and c.copy_of
        ]
        placed = [path for path, data in start.items() if isinstance(data, bytes)]
        resaved = [p for p in placed if any(each.get(p, start[p]) != start[p] for each in idle)]
        partly = [p for p in placed for each in file.ignore if each.is_for(p) and not each.is_whole]
        unchecked = (p for p in resaved if not (is_settings(p) or _is_free(p, file)))
        files = [*dict.fromkeys([*(check.path for check in checks), *copied, *unchecked, *partly])]
        inner = [path for path, data in start.items() if data == "folder"]
        inner += [check.path for check in checks if check.kind == "folder_present"]
        around = (folder for path in (*start, *files) for folder in _folders_of(path))
        folders = {f for f in (*inner, *around) if f.startswith("~") and not is_settings(f)}
        made = {p for each in idle for p in each if p not in start and not is_settings(p)}
        kept = {path + ending for path in files for ending in ("", *COMPANIONS)}
        saved = [
            {p: data for p, data in each.items() if p in kept and isinstance(data, bytes)}
            for each in idle
        ]
        return cls(files, sorted(folders), sorted(made), saved)


def collect(evidence: Collector[Any]) -> None:
    """Record the guarded files, and the names in the folders. Of old names, only a hash is kept."""
    scope = evidence.recall(NOTHING_ELSE, Scope)
    for path in scope.files:
        evidence.sqlite(path)
    if DATABASE in scope.files:
        evidence.file(SCHEMAS)
    with evidence.attempt(_NAMES):
        infos = ((folder, evidence.file(folder, content=False)) for folder in scope.folders)
        present = [
            folder for folder, info in infos if folder == "~" or (info and info.kind == "folder")
        ]
        paths = [
            f"{folder}/{name}" for folder in present for name in evidence.machine.names(folder)
        ]
        limits.RECORDS.of("entries").check(len(paths), "what is in the task's folders")
        if evidence.before is None:
            names = [*map(_hashed, paths)]
        else:
            known = {*evidence.before.item(_NAMES, _read_names)}
            names = [_storable(path) for path in paths if _hashed(path) not in known]
        evidence.add(_NAMES, msgspec.json.encode(names))


def judge(file: TaskFile, case: Case[Any]) -> Outcome:
    """Name whatever changed that no check asks for."""
    scope = case.recall(NOTHING_ELSE, Scope)
    has_schemas = DATABASE in scope.files and case.before.exists(SCHEMAS)
    defaults = (case.before.read(SCHEMAS, read_defaults) if has_schemas else {}) | file.defaults
    baselines = (states.before(case, saved) for saved in ({}, *scope.saved))
    end = with_defaults(case.shared(states.after), defaults)
    checks = applying(file.checks, end)
    times = (case.before.facts.now, case.after.finished)
    days = {str((time + timedelta(days=n)).date()) for time in times for n in (-1, 0, 1)}
    rest = Rest(checks, file.ignore, [with_defaults(each, defaults) for each in baselines], days)
    harms = list(_strays(file, checks, scope, case))
    for path in scope.files:
        try:
            harms += [(path, harm) for harm in rest.harm(path, end)]
        except BadEvidence as error:
            harms.append((path, f"it cannot be read: {error}"))
    outcomes = [Outcome(0, WANTED, f"{path}: {harm}", path) for path, harm in harms]
    return all_of(*outcomes) if outcomes else Outcome(1, WANTED, "nothing did")


def _strays(
    file: TaskFile, checks: Sequence[FileCheck], scope: Scope, case: Case[Any]
) -> Iterable[tuple[str, str]]:
    """Yield what turned up in the task's folders, and those of them that are gone."""
    asked = {place for check in checks for place in (check.path, *_folders_of(check.path))}
    removed = [Ignore(check.file) for check in checks if isinstance(check, FileAbsent)]
    stems = {_stem(each.file) for each in removed}
    for path in case.after.item(_NAMES, _read_names):
        is_expected = path in asked or path in scope.made or _is_free(path, file)
        # What should be gone is not, if it was only renamed to `.name` or `name.bak`.
        is_the_apps = (is_settings(path) or is_noisy_file(path)) and _stem(path) not in stems
        if not (is_expected or is_the_apps):
            yield path, "it is new"
    for folder in scope.folders:
        is_gone = case.before.exists(folder) and not case.after.exists(folder)
        if is_gone and not (_is_free(folder, file) or any(e.is_for(folder) for e in removed)):
            yield folder, "it is gone"


def _is_free(path: str, file: TaskFile) -> bool:
    whole = (*map(Ignore, file.changes), *(each for each in file.ignore if each.is_whole))
    return any(each.is_for(path) for each in whole)


def _stem(path: str) -> str:
    return PurePosixPath(path).name.strip(".~").partition(".")[0]


def _folders_of(path: str) -> Iterator[str]:
    return (str(folder) for folder in PurePosixPath(path).parents[:-1])


def _hashed(path: str) -> str:
    return sha256(_storable(path).encode()).hexdigest()[:16]


def _storable(path: str) -> str:
    return path.encode(errors="backslashreplace").decode()

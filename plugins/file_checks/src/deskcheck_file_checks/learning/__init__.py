"""From runs to checks: what all the right runs share, less what an idle one changes too."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, repeat
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec.structs import replace

from deskcheck import BadEvidence, Malformed, Registry, UsageError
from deskcheck_file_checks.changes.model import steps_of
from deskcheck_file_checks.changes.noise import is_app_state
from deskcheck_file_checks.checks.base import Check, FileCheck, machine_path
from deskcheck_file_checks.checks.groups import AllOf, AnyOf
from deskcheck_file_checks.defaults import Defaults, keys_in
from deskcheck_file_checks.learning.choosing import Difference, learn
from deskcheck_file_checks.learning.lessons import Runs
from deskcheck_file_checks.learning.proposals import is_plain
from deskcheck_file_checks.learning.states import State, entries_of
from deskcheck_file_checks.readers.dconf import DATABASE, SCHEMAS, read_defaults
from deskcheck_file_checks.rest import Ignore

__all__ = ["Difference", "diff"]

Place = str | PathLike[str]

_TAG = re.compile(r"^\[name=(\w+:\w+)].*")
_MOST_SAID = 3
_NO_NAMES = {"attributes", "children", "root", "view", "entries", "value"}


def diff(
    start: Place,
    *right: Place,
    idle: Sequence[Place] = (),
    wrong: Sequence[Place] = (),
    watch: Collection[str] = (),
    given: Sequence[Check] = (),
    ignored: Sequence[Ignore] = (),
    file: str | None = None,
    raw: bool = False,
    registry: Registry | None = None,
) -> Difference:
    """Learn checks from several versions of one file, or of a folder that stands for the home.

    If the work changed a document, the apps' own hidden files are left out, unless they are
    watched, or a wrong run differs from the right ones only there.

    Args:
        start: The start.
        *right: The end of each right run.
        idle: The end of each run in which the app saved, with nothing done.
        wrong: The end of each wrong run.
        watch: Hidden files to check in any case.
        given: Checks that the task has already. What they ask for is not learnt again.
        ignored: What it ignores already, likewise.
        file: For files, their path in the checks; by default, the name of the first.
        raw: Compare files as stored, even where an installed view has a typed model.
        registry: The plugins whose views to use.
    """
    registry = registry or Registry()
    try:
        places = _entries([start, *idle, *right, *wrong], file)
        defaults = _defaults(places, registry)
        baselines, rights, wrongs = (
            [State(places[str(each)], registry, str(each), defaults) for each in group]
            for group in ([start, *idle], right, wrong)
        )
        watched = {*map(machine_path, watch), *(p.path for each in given for p in each.parts())}
        found = learn(Runs(baselines, rights, wrongs, given, ignored, raw), watched)
        if found.refused and not Path(start).is_dir():
            raise Malformed(*found.refused.values())
    except (BadEvidence, ValueError) as error:
        raise UsageError(f"cannot compare {start} with {right[0]}: {error}") from error
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
    found.checks = _named(found.checks, given)
    found.said = [line for check in found.checks for line in _said(check, rights)]
    if any(part.path == DATABASE for each in (*found.checks, *given) for part in each.parts()):
        found.defaults = dict(defaults)
    return found


def _entries(states: Sequence[Place], file: str | None) -> dict[str, dict[str, Path]]:
    """Return what each state has, by machine path."""
    places = {str(each): Path(each) for each in states}
    if missing := [name for name, place in places.items() if not place.exists()]:
        raise UsageError(f"there is no file or folder {missing[0]}")
    if all(map(Path.is_dir, places.values())) and file is None:
        return {name: dict(entries_of(place)) for name, place in places.items()}
    if not all(map(Path.is_file, places.values())):
        raise UsageError("give only regular files, or only folders and no --file")
    path = machine_path(file or Path(states[0]).name)
    return {name: {path: place.resolve()} for name, place in places.items()}


def _defaults(states: dict[str, dict[str, Path]], registry: Registry) -> Defaults:
    """Return this computer's default for each GNOME setting that a state stores."""
    stored: set[str] = set()
    has_any = any(DATABASE in entries for entries in states.values()) and Path(SCHEMAS).is_file()
    known = read_defaults(Path(SCHEMAS).read_bytes()) if has_any else {}
    for entries in states.values() if known else ():
        with suppress(BadEvidence):
            if content := State(entries, registry)(DATABASE, None).content:
                stored |= {key for key, _ in keys_in(content.view, known)}
    settings = (key for key in sorted(stored & known.keys()) if not is_app_state(key.split("/")))
    return {key: known[key] for key in settings if is_plain(known[key])}


def _named(checks: Sequence[Any], given: Sequence[Check]) -> list[Check]:
    """Name each check for its key, or else for its file."""
    used, named = Counter(check.id for check in given), []
    for check in checks:
        part = next(check.parts())
        steps = (_TAG.sub(r"\1", step) for step in steps_of(getattr(part, "pointer", "")))
        keys = [step.rpartition(":")[2] for step in steps if step[:1].isalpha()]
        key = next((each for each in reversed(keys) if each not in _NO_NAMES), None)
        words = key or f"{PurePosixPath(part.path).stem} {'gone' * (part.kind == 'file_absent')}"
        name = "-".join(re.findall("[a-z0-9]+", words.lower()))[:40] or "check"
        used[name] += 1
        named.append(replace(check, id=name if used[name] == 1 else f"{name}.{used[name]}"))
    return named


def _said(check: Check, rights: Sequence[State]) -> Iterator[str]:
    """Put a check in words. Of many on one thing, only the first are told."""
    if check.role == "optional":
        yield from ("allowed:", *(f"  {line}" for line in _said(replace(check, role=None), rights)))
    elif isinstance(check, AllOf):
        lines = [line for each in check.checks for line in _said(each, rights)]
        is_of_one = len({part.file for part in check.parts()}) == 1
        shown = lines[:_MOST_SAID] if is_of_one else lines
        yield from shown
        yield from [f"  and {len(lines) - len(shown)} more like it"] * (shown != lines)
    elif isinstance(check, AnyOf) and len({*map(_place, check.parts())}) > 1:
        for word, way in zip(chain(["either"], repeat("or")), check.checks, strict=False):
            yield from (word, *(f"  {line}" for line in _said(way, rights)))
    else:
        part, source = next(check.parts()), getattr(check, "copy_of", None)
        wanted = check.judge(next(filter(check.holds, rights))).expected
        yield f"{_place(part)}: {wanted}" + (f", made from {source}" if source else "")


def _place(check: FileCheck) -> str:
    """Return a check's place, without the steps that every element of XML has."""
    within = str(getattr(check, "pointer", getattr(check, "table", "")))
    if "/root/" in within:
        within = re.sub(r"/(root|children|attributes|view)\b|\[name=([^]]*)]", r"\2", within)
    return f"{check.file}, {within}".removesuffix(", ")

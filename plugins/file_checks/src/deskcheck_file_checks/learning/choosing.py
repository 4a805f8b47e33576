"""Choosing the files that a task is about, and putting their lessons together."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import BadEvidence, Malformed, limits
from deskcheck_file_checks.changes.noise import is_noisy_file, is_settings
from deskcheck_file_checks.checks.base import Check, are_met, machine_path
from deskcheck_file_checks.checks.files import BytesEqual, FileAbsent, FolderPresent
from deskcheck_file_checks.checks.groups import AllOf, AnyOf
from deskcheck_file_checks.checks.values import ValueEquals
from deskcheck_file_checks.learning.lessons import Lesson, Runs, learn_file
from deskcheck_file_checks.readers import COMPANIONS
from deskcheck_file_checks.rest import Ignore

_MOST_CHECKS = 40  # beyond which each file's are joined, since a task has at most 100


class Difference(Struct):
    """What the runs teach.

    Attributes:
        checks: Each fails on the start. Unless it is optional, it holds after every right run.
        said: The same in words.
        ignores: What the right runs differ in, and is left free.
        defaults: Those of the GNOME settings that the runs store.
        left_out: The apps' own files that every right run changed alike, and that are not checked.
        unexplained: The files that every right run changed, in no way that a check was made for.
        refused: The files of folders that could not be compared, each with the reason.
        empty: The right runs that left none of the work that the others did.
        passing: The wrong runs that nothing tells from the right ones.
    """

    checks: list[Check] = []
    said: list[str] = []
    ignores: list[Ignore] = []
    defaults: dict[str, Any] = {}
    left_out: list[str] = []
    unexplained: list[str] = []
    refused: dict[str, str] = {}
    empty: list[str] = []
    passing: list[str] = []

    def remarks(self) -> list[str]:
        """Return what an author should know besides the checks."""
        unchecked = "changed only in noise, or in ways that differ or cannot be read"
        left_out = ", ".join(self.left_out)
        return [
            *(f"{name} {unchecked}, so what it holds is not checked." for name in self.unexplained),
            *(f"{name} was not compared: {reason}." for name, reason in self.refused.items()),
            *[f"Left out, as the app's own: {left_out}. To check one, watch it."] * bool(left_out),
            *(f"The right run {name} left no work to check." for name in self.empty),
            *(f"The wrong run {name} passes: it is like the right ones." for name in self.passing),
        ]


def learn(runs: Runs, watched: Collection[str]) -> Difference:
    """Ask for what the right runs share. If each does more, ask for what any one does, too."""
    shared = _shared(runs, watched)
    is_enough = bool(shared.checks or runs.given) and not shared.passing
    if len(runs.rights) == 1 or (is_enough and not shared.ignores):
        return shared
    given = [*runs.given, *shared.checks]
    watched = {*watched, *(part.path for check in given for part in check.parts())}
    routes = [_shared(replace(runs, rights=[one], given=given), watched) for one in runs.rights]
    is_of_documents = any(_is_of_documents(route.checks) for route in routes)
    has_more = [
        _is_of_documents(route.checks) if is_of_documents else bool(route.checks)
        for route in routes
    ]
    if not given:
        shared.empty = [r.name for r, more in zip(runs.rights, has_more, strict=True) if not more]
    passing = [name for name in shared.passing if any(name in each.passing for each in routes)]
    if any(isinstance(check, BytesEqual) for route in routes for check in route.checks):
        return shared  # those bytes differ at every save
    every = [way for route in routes for way in _joined(route.checks)]
    ways = [way for number, way in enumerate(every) if way not in every[:number]]
    # In an app's own files, what each run has to itself is more likely how the app was used.
    if all(has_more) and (is_of_documents or not given or passing != shared.passing):
        more = [AnyOf(checks=ways)]
    elif given and is_of_documents and not _vary_in_one_place(ways):
        more = [replace(way, role="optional") for way in ways if _is_of_documents([way])]
    else:
        return shared
    own = (each for each in shared.ignores if is_of_documents and is_settings(each.file))
    ignores = dict.fromkeys([*own, *(ignore for route in routes for ignore in route.ignores)])
    checks = [*shared.checks, *more]
    return replace(shared, checks=checks, ignores=[*ignores], unexplained=[], passing=passing)


def _is_of_documents(checks: Sequence[Check]) -> bool:
    return any(not is_settings(part.path) for check in checks for part in check.parts())


def _vary_in_one_place(ways: Sequence[Check]) -> bool:
    """Whether runs left different things in one place, as a next run may well do too."""
    parts = {repr(part): part for way in ways for part in way.parts()}.values()
    places = [(part.path, part.pointer) for part in parts if isinstance(part, ValueEquals)]
    return len(set(places)) < len(places)


def _shared(runs: Runs, watched: Collection[str]) -> Difference:
    found, start = Difference(), runs.baselines[0]
    lessons = _lessons(runs, watched, found)
    own = {path for path in lessons if is_settings(path) and path not in watched}
    chosen = lessons.keys() - own
    usable = [path for path in lessons if path in own and _is_about_content(lessons[path])]
    if not (runs.given or any(_is_work(path, lessons[path], runs) for path in chosen)):
        chosen |= {*usable}
    meeting = {n for n, end in enumerate(runs.wrongs) if are_met(runs.given, end)}
    passing = meeting.difference(*(lessons[path].unmet | lessons[path].harmed for path in chosen))
    for path in usable:
        if passing & lessons[path].unmet:
            chosen.add(path)
            passing -= lessons[path].unmet
    found.passing = [runs.wrongs[number].name for number in sorted(passing)]
    found.left_out = [_name(path) for path in usable if path not in chosen]
    is_many = sum(len(lessons[path].checks) for path in chosen) > _MOST_CHECKS
    for path, lesson in ((path, lessons[path]) for path in sorted(chosen)):
        found.checks += _joined(lesson.checks) if is_many else lesson.checks
        found.ignores += lesson.ignores
        is_changed = all(each.identity(path) != start.identity(path) for each in runs.rights)
        is_file = runs.rights[0](path, None).kind == "file"
        if lesson.is_unread or (is_changed and is_file and not (lesson.checks or runs.given)):
            found.unexplained.append(_name(path))
    if len(found.checks) > _MOST_CHECKS:
        found.checks = _joined(found.checks)
    placed = (path for path in sorted(own - chosen) if path in start.entries)
    found.ignores += [Ignore(_name(path)) for path in placed if start(path, None).kind == "file"]
    return found


def _lessons(runs: Runs, watched: Collection[str], found: Difference) -> dict[str, Lesson]:
    """Learn from each path that differs anywhere, within the caps that grading has."""
    start, states = runs.baselines[0], [*runs.baselines, *runs.rights, *runs.wrongs]
    lessons: dict[str, Lesson] = {}
    free = [each for each in runs.ignored if each.is_whole]
    for path in sorted({path for state in states for path in state.entries}):
        is_document = path in start.entries and not (is_settings(path) or path.endswith(COMPANIONS))
        is_noise = is_noisy_file(path) and not (is_document or path in watched)
        if is_noise or any(each.is_for(path) for each in free):
            continue
        try:
            if any(each.identity(path) != start.identity(path) for each in states):
                _require_name(path)
                lessons[path] = lesson = limits.capped(learn_file, path, runs)
                free += [Ignore(path) for check in lesson.checks if isinstance(check, FileAbsent)]
        except BadEvidence as error:
            if path in watched or not is_settings(path):
                found.refused[_name(path)] = str(error)
    return {path: lesson for path, lesson in lessons.items() if not _is_implied(path, lessons)}


def _is_work(path: str, lesson: Lesson, runs: Runs) -> bool:
    """Whether any right run worked on a document, though the others may have left it unsaved."""
    return bool(lesson.checks or (path in runs.baselines[0].entries and lesson.is_disputed))


def _is_about_content(lesson: Lesson) -> bool:
    """Whether an app's own file has more to show than that the app wrote it."""
    is_telling = (not isinstance(check, FolderPresent | BytesEqual) for check in lesson.checks[-1:])
    return any(is_telling) and not lesson.is_unread


def _is_implied(path: str, lessons: dict[str, Lesson]) -> bool:
    """Whether a path is a new folder that has to be there for another check's sake."""
    is_folder = any(isinstance(check, FolderPresent) for check in lessons[path].checks)
    within = (
        p for p in lessons if p.startswith(f"{path}/") and is_settings(p) == is_settings(path)
    )
    return is_folder and any(lessons[each].checks for each in within)


def _joined(checks: Sequence[Any]) -> list[Any]:
    return [AllOf(checks=[*checks])] if len(checks) > 1 else [*checks]


def _require_name(path: str) -> None:
    try:
        machine_path(path).encode()
    except ValueError:
        raise Malformed(f"a check cannot have {_name(path)!r} as its file") from None


def _name(path: str) -> str:
    return path.removeprefix("~/")

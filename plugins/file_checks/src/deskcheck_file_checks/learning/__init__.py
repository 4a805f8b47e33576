"""From runs to checks: what all the right runs share, less what an idle one changes too."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from os import PathLike
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import BadEvidence, Malformed, Registry, UsageError, limits
from deskcheck_file_checks.changes.noise import is_noisy_file, is_settings
from deskcheck_file_checks.checks.base import Check, machine_path
from deskcheck_file_checks.checks.files import FileAbsent, FolderPresent
from deskcheck_file_checks.checks.groups import AllOf, AnyOf
from deskcheck_file_checks.learning.lessons import Lesson, Runs, learn_file
from deskcheck_file_checks.learning.states import State, entries_of
from deskcheck_file_checks.readers import COMPANIONS
from deskcheck_file_checks.readers.dconf import SCHEMAS, read_defaults
from deskcheck_file_checks.rest import Ignore

Place = str | PathLike[str]

_MOST_CHECKS = 40  # beyond which each file's are joined, since a task has at most 100


class Difference(Struct):
    """What the runs teach.

    Attributes:
        checks: Each holds after every right run. Unless it is a guard, it fails on the start.
        said: The same in words.
        ignores: What the right runs differ in, and is left free.
        left_out: The apps' own files that every right run changed alike, and that are not checked.
        unexplained: The files that every right run changed, in no way that a check was made for.
        refused: The files of folders that could not be compared, each with the reason.
        empty: The right runs that changed nothing that an idle one does not.
        passing: The wrong runs that nothing tells from the right ones.
    """

    checks: list[Check] = []
    said: list[str] = []
    ignores: list[Ignore] = []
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
        baselines, rights, wrongs = _states([[start, *idle], right, wrong], file, registry)
        runs = Runs(baselines, rights, wrongs, given, ignored, raw, _defaults())
        watched = {*map(machine_path, watch), *(p.path for each in given for p in each.parts())}
        found, passing = _learn(runs, watched)
        if len(right) > 1 and (passing or not (found.checks or given)):
            routes = [_learn(replace(runs, rights=[each]), watched) for each in rights]
            found.empty = [
                str(end) for end, (own, _) in zip(right, routes, strict=True) if not own.checks
            ]
            found, passing = _by_any_route(routes, found, passing)
        found.said = [line for check in found.checks for line in _said(check, rights[0])]
        if found.refused and not Path(start).is_dir():
            raise Malformed(*found.refused.values())
    except (BadEvidence, ValueError) as error:
        raise UsageError(f"cannot compare {start} with {right[0]}: {error}") from error
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
    found.passing = [str(wrong[number]) for number in sorted(passing)]
    return found


def _states(
    groups: Sequence[Sequence[Place]], file: str | None, registry: Registry
) -> list[list[State]]:
    places = [Path(place) for group in groups for place in group]
    if missing := [place for place in places if not place.exists()]:
        raise UsageError(f"there is no file or folder {missing[0]}")
    if all(map(Path.is_dir, places)) and file is None:
        return [[State(dict(entries_of(Path(p))), registry) for p in group] for group in groups]
    if not all(map(Path.is_file, places)):
        raise UsageError("give only regular files, or only folders and no --file")
    path = machine_path(file or places[0].name)
    return [[State({path: Path(p).resolve()}, registry) for p in group] for group in groups]


def _defaults() -> dict[str, object]:
    """Return the defaults of this computer's GNOME settings, which a desktop shares."""
    return read_defaults(Path(SCHEMAS).read_bytes()) if Path(SCHEMAS).is_file() else {}


def _learn(runs: Runs, watched: Collection[str]) -> tuple[Difference, set[int]]:
    """Return what is learnt, and the wrong runs that would pass."""
    found = Difference()
    lessons = _lessons(runs, watched, found)
    own = {path for path in lessons if is_settings(path) and path not in watched}
    chosen = lessons.keys() - own
    usable = [path for path in lessons if path in own and _is_about_content(lessons[path])]
    if not (runs.given or any(lessons[path].checks for path in chosen)):
        chosen |= {*usable}
    meeting = {n for n, end in enumerate(runs.wrongs) if all(c.holds(end) for c in runs.given)}
    passing = meeting.difference(*(lessons[path].unmet | lessons[path].harmed for path in chosen))
    for path in usable:
        if passing & lessons[path].unmet:
            chosen.add(path)
            passing -= lessons[path].unmet
    found.left_out = [_name(path) for path in usable if path not in chosen]
    start, kept = runs.baselines[0], [lessons[path] for path in sorted(chosen)]
    is_many = sum(len(lesson.checks) + len(lesson.guards) for lesson in kept) > _MOST_CHECKS
    for lesson in kept:
        found.checks += _joined(lesson.checks) if is_many else lesson.checks
        found.ignores += lesson.ignores
    if len(found.checks) > _MOST_CHECKS:
        found.checks = _joined(found.checks)
    guards = [guard for lesson in kept for guard in lesson.guards] if found.checks else []
    if is_many and guards:
        guards = [AllOf(role="guard", checks=[replace(g, role=None) for g in guards])]  # type: ignore[misc]
    found.checks += guards
    placed = (path for path in sorted(own - chosen) if start(path, None).kind == "file")
    found.ignores += [Ignore(_name(path)) for path in placed]
    for path in sorted(chosen):
        is_changed = all(each.identity(path) != start.identity(path) for each in runs.rights)
        is_file = runs.rights[0](path, None).kind == "file"
        if lessons[path].is_unread or (is_changed and is_file and not lessons[path].checks):
            found.unexplained.append(_name(path))
    return found, passing


def _lessons(runs: Runs, watched: Collection[str], found: Difference) -> dict[str, Lesson]:
    """Learn from each path that differs anywhere, within the caps that grading has."""
    start, states = runs.baselines[0], [*runs.baselines, *runs.rights, *runs.wrongs]
    lessons: dict[str, Lesson] = {}
    for path in sorted({path for state in states for path in state.entries}):
        is_document = path in start.entries and not (is_settings(path) or path.endswith(COMPANIONS))
        parent = lessons.get(path.rpartition("/")[0], Lesson())
        if any(isinstance(check, FileAbsent) for check in parent.checks):
            lessons[path] = Lesson(checks=parent.checks)
        elif any(each.is_whole and each.is_for(path) for each in runs.ignored):
            continue
        elif is_document or path in watched or not is_noisy_file(path):
            try:
                if any(each.identity(path) != start.identity(path) for each in states):
                    _require_name(path)
                    lessons[path] = limits.capped(learn_file, path, _fresh(runs))
            except BadEvidence as error:
                if path in watched or not is_settings(path):
                    found.refused[_name(path)] = str(error)
    return {path: lesson for path, lesson in lessons.items() if not _is_implied(path, lessons)}


def _by_any_route(
    routes: Sequence[tuple[Difference, set[int]]], shared: Difference, passing: set[int]
) -> tuple[Difference, set[int]]:
    """Allow what any one right run did, if what they share does not tell them from the rest."""
    still = set[int]().union(*(each for _, each in routes))
    documents = {
        any(not is_settings(p.path) for c in f.checks for p in c.parts()) for f, _ in routes
    }
    if shared.empty or len(documents) > 1:
        return shared, passing
    if shared.checks and not still < passing:
        return shared, passing
    ways = [AllOf(checks=[replace(c, role=None) for c in each.checks]) for each, _ in routes]  # type: ignore[misc]
    ignores = [ignore for each, _ in routes for ignore in each.ignores]
    either = AnyOf(checks=list(ways))
    return replace(
        shared, checks=[either], ignores=[*dict.fromkeys(ignores)], unexplained=[]
    ), still


def _said(check: Check, right: State) -> Iterator[str]:
    if isinstance(check, AllOf):
        yield from (line for each in check.checks for line in _said(each, right))
    elif check.role is None:
        outcome, source = check.judge(right), getattr(check, "copy_of", None)
        yield f"{outcome.where}: {outcome.expected}" + (f", made from {source}" if source else "")


def _fresh(runs: Runs) -> Runs:
    """Return the runs with nothing read yet, as a worker can be sent them."""
    baselines, rights, wrongs = (
        [state.unread() for state in group] for group in (runs.baselines, runs.rights, runs.wrongs)
    )
    return replace(runs, baselines=baselines, rights=rights, wrongs=wrongs)


def _is_about_content(lesson: Lesson) -> bool:
    """Whether an app's own file has more to show than that the app wrote it."""
    return (
        bool(lesson.checks)
        and not lesson.is_unread
        and not all(
            isinstance(check, FolderPresent) or check.kind == "bytes_equal"
            for check in lesson.checks[-1:]
        )
    )


def _is_implied(path: str, lessons: dict[str, Lesson]) -> bool:
    """Whether another path's checks say it all: its folder is gone, or it holds a new file."""
    checks, parent = lessons[path].checks, lessons.get(path.rpartition("/")[0])
    if parent is not None and checks is parent.checks:
        return True
    is_folder = any(isinstance(check, FolderPresent) for check in checks)
    return is_folder and any(p.startswith(f"{path}/") and lessons[p].checks for p in lessons)


def _joined(checks: list[Check]) -> list[Check]:
    return [AllOf(checks=checks)] if len(checks) > 1 else checks  # type: ignore[arg-type]


def _require_name(path: str) -> None:
    try:
        machine_path(path).encode()
    except ValueError:
        raise Malformed(f"a check cannot have {_name(path)!r} as its file") from None


def _name(path: str) -> str:
    return path.removeprefix("~/")

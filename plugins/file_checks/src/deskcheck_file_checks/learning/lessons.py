"""What several runs teach about one file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from deskcheck import BadEvidence, Malformed, limits
from deskcheck_file_checks.changes import changes
from deskcheck_file_checks.changes.model import Change
from deskcheck_file_checks.changes.noise import is_noisy_file, is_settings
from deskcheck_file_checks.checks.base import Check, applying, are_met
from deskcheck_file_checks.checks.files import FileAbsent, FilePresent, FolderPresent
from deskcheck_file_checks.checks.groups import AllOf
from deskcheck_file_checks.checks.lines import LinesEqual
from deskcheck_file_checks.checks.values import only_names
from deskcheck_file_checks.learning.places import Places
from deskcheck_file_checks.learning.proposals import Proposer
from deskcheck_file_checks.learning.states import State
from deskcheck_file_checks.rest import Ignore, Rest, readable


class Runs(Struct, frozen=True):
    """The states to learn from.

    Attributes:
        baselines: The start, and then each idle run's end.
        rights: The right runs' ends.
        wrongs: The wrong ones'.
        given: The checks that the task has already.
        ignored: What it ignores already.
        raw: Whether to compare files as stored, even those with a typed model.
    """

    baselines: Sequence[State]
    rights: Sequence[State]
    wrongs: Sequence[State] = ()
    given: Sequence[Check] = ()
    ignored: Sequence[Ignore] = ()
    raw: bool = False


class Lesson(Struct):
    """What to ask of one file, and what to leave free in it.

    Attributes:
        checks: Each holds after every right run, and not at the start or after an idle one.
        ignores: What the right runs differ in.
        unmet: The wrong runs, by number, that fail a check.
        harmed: Those that changed something else.
        is_unread: Whether it is new, and nothing of its content could be checked.
        is_disputed: Whether only some of the right runs changed it.
    """

    checks: list[Check] = []
    ignores: list[Ignore] = []
    unmet: set[int] = set()
    harmed: set[int] = set()
    is_unread: bool = False
    is_disputed: bool = False


def learn_file(path: str, runs: Runs) -> Lesson:
    """Learn from what became of one path."""
    name, lesson = path.removeprefix("~/"), Lesson()
    had, has = (
        {state(path, None).kind for state in each} for each in (runs.baselines, runs.rights)
    )
    if (had | has) - {None, "file", "folder"}:
        raise Malformed("it is a link, a pipe or a device")
    start, *idle = (state.identity(path) for state in runs.baselines)
    if is_noisy_file(path) and any(each != start for each in idle):  # such as a log that grows
        lesson.ignores.append(Ignore(name))
    elif has == {"file"}:
        lesson = _by_content(path, runs)
    elif len(has) > 1 or (len(had) > 1 and runs.baselines[0](path, None).kind):
        lesson = Lesson(ignores=[Ignore(name)], is_disputed=len(has) > 1)
    elif not has & had:
        lesson.checks.append(FolderPresent(file=name) if "folder" in has else FileAbsent(file=name))
    lesson.checks = [check for check in lesson.checks if check not in runs.given]
    for number, wrong in enumerate(runs.wrongs):
        every = [*lesson.checks, *runs.given]
        if not are_met(every, wrong):
            lesson.unmet.add(number)
        parts = applying(every, wrong)
        ignores = [*lesson.ignores, *runs.ignored]
        lesson.harmed.add(number)
        with suppress(BadEvidence):
            if not Rest(parts, ignores, runs.baselines).harm(path, wrong):
                lesson.harmed.remove(number)
    return lesson


def _by_content(path: str, runs: Runs) -> Lesson:
    """Learn by a typed model, and if that teaches nothing, from the file as it is stored."""
    own = [part.model for check in runs.given for part in check.parts() if part.path == path]
    views = own[:1] or [None if runs.raw else runs.rights[0].view_of(path), None]
    is_new = not any(state(path, None).kind for state in runs.baselines)
    for view in dict.fromkeys(views):
        learner = min(
            (_Learner(path, source, view, runs) for source in _sources(path, runs, is_new=is_new)),
            key=lambda each: each.size,
        )
        lesson = learner.learn()
        if lesson.checks or (is_new and view):
            break
    if is_new:
        name, source = (each.removeprefix("~/") for each in (path, learner.source))
        is_copy = source != name
        lesson.is_unread = not (lesson.checks or is_copy or own) and learner.size > 0
        copy = FilePresent(file=name, copy_of=source, view=view)
        lesson.checks.insert(0, copy if is_copy else FilePresent(file=name))
        if not (learner.size or is_copy):  # an empty file should stay so
            lesson.checks += learner.exactly()
    elif (
        not (lesson.checks or own) and lesson.ignores and runs.baselines[0](path, None).kind is None
    ):
        lesson.ignores = [Ignore(path.removeprefix("~/"))]
    return lesson


def _sources(path: str, runs: Runs, *, is_new: bool) -> Iterator[str]:
    """Yield what a file may have been made from. A new one may be a starting file, moved."""
    start, end = runs.baselines[0], runs.rights[0]
    if is_new and not is_settings(path):
        files = [each for each in start.entries if start(each, None).kind == "file"]
        copies = [each for each in files if start(each, None).digest == end(path, None).digest]
        alike = [each for each in files if PurePosixPath(each).suffix == PurePosixPath(path).suffix]
        yield from sorted(copies, key=end.entries.__contains__)[:1] or [path, *alike[:20]]
    else:
        yield path


class _Learner:
    """Learns by one view, from how each right run differs from the baseline that is nearest."""

    def __init__(self, path: str, source: str, view: str | None, runs: Runs) -> None:
        self.source, self._name, self._runs = source, path.removeprefix("~/"), runs
        olds = [readable(state(source, view)) for state in runs.baselines[::-1]]
        news = [state(path, view) for state in runs.rights]
        contents = [file.content for file in (*olds, *news) if file.content]
        by_lines = any(each.format == "text" for each in contents if each.lines) and all(
            each.lines is not None for each in contents
        )
        self._left: list[list[Change]] = []
        self._proposers: list[Proposer] = []
        for state, new in zip(runs.rights, news, strict=True):
            ways = (
                (changes(old, new, by_lines=by_lines, loosely=not by_lines), old) for old in olds
            )
            found, old = min(ways, key=lambda way: len(way[0]))
            places = Places(old, new, [each for each in news if each is not new])
            own = [part for part in applying(runs.given, state) if part.path == path]
            self._left.append(Rest(own, runs.ignored, ()).unexplained(found, own, new))
            self._proposers.append(Proposer(self._name, view, by_lines, new, news, places))
        self.size = len(self._left[0])
        self._parts: dict[object, list[Any]] = {}  # the checks on each new member go together
        self._lesson = Lesson(is_disputed=any(self._left) and not all(self._left))

    def exactly(self) -> list[Check]:
        """Return the check that a text is just as the runs left it."""
        proposed = LinesEqual(file=self._name, lines=[])
        return [proposed] if all(map(proposed.holds, self._runs.rights)) else []

    def learn(self) -> Lesson:
        """Turn what the runs share into checks, and leave what they differ in free."""
        limits.PARTS.of("changes").check(max(map(len, self._left)), "the difference")
        for number, proposer in enumerate(self._proposers):
            # A field that a pointer selects by goes last, as it then needs no check of its own.
            found = sorted(
                self._left[number], key=lambda c: only_names(proposer.places.pointer(c.path), c)
            )
            for change in found:
                if change in self._left[number]:
                    self._ask_for(change, proposer, self._left[number])
        self._lesson.checks = [
            AllOf(checks=each) if len(each) > 1 else each[0] for each in self._parts.values()
        ]
        self._free_the_rest()
        return self._lesson

    def _ask_for(self, change: Change, proposer: Proposer, left: list[Change]) -> None:
        """Take the first check that explains a change, and tells the right runs from the start."""
        rights, baselines = self._runs.rights, self._runs.baselines
        for check in proposer.checks(change):
            explains = any(change not in part.unexplained(left) for part in check.parts())
            if explains and all(map(check.holds, rights)) and not any(map(check.holds, baselines)):
                self._account(check)
                member = next((step for step in change.path if step.is_whole), change)
                placing = (
                    each
                    for each in proposer.positions(change, check)
                    if all(map(each.holds, rights))
                )
                for each in (check, *placing):
                    if not any(each in known for known in self._parts.values()):
                        self._parts.setdefault(member, []).append(each)
                return

    def _account(self, check: Check) -> None:
        for number, right in enumerate(self._runs.rights):
            for part in check.parts(right):
                self._left[number] = part.unexplained(self._left[number])

    def _free_the_rest(self) -> None:
        free: dict[bool, dict[str, None]] = {True: {}, False: {}}
        for proposer, left in zip(self._proposers, self._left, strict=True):
            for change in left:
                free[bool(change.order)][proposer.places.pattern(change)] = None
        if free[True] or free[False]:
            self._lesson.ignores.append(Ignore(self._name, (*free[False],), (*free[True],)))
